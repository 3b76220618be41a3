// Labels that all give one sense, or that bring a new one, are corrections and no fair sample. They show where their
// own sense stands, and are no reason to read the form otherwise anywhere else.
import type { DraftSense, SenseWeights } from "../../../language/model/draft.ts";
import { ABSENT } from "../../../language/text/int-table.ts";
import { isPlain } from "../draft-lexicon.ts";
import type { Restraint } from "../labelled-weights.ts";
import { applyWeights } from "../profile.ts";
import type { LabelLesson, LabelledForm } from "./label-lessons.ts";
import { asTheyRead, correctOnly, leadIn, lower, RARE, startLocal, type Taught, usualShares } from "./local-sense.ts";
import { LEAST_PATIENTS } from "./patients.ts";
import type { Observation, PrivateReader } from "./private-reader.ts";
import type { Rehearsal } from "./rehearsal.ts";
import type { Topics } from "./topics.ts";

/** Labels of a single sense are one-sided when the others had this much of the prior. */
const LEAST_NEGLECT = 0.3;
/** A topic that is this near to a usual sense is that sense's own, and would tell the two apart nowhere. */
const SAME_TOPIC = 0.75;
/** So many labels mean to replace a usual sense, if they are this near to it or its weights give them this on average. */
const REPLACING = { labels: 15, likeness: 0.55, score: 2.5 };
/** What each label, and all the made-up mentions of each kind together, count for. */
const WEIGHT = { label: 2, rehearsed: 16 };
/** A local sense starts to win between the leads that it reaches in each kind of mention: the share, and its weight. */
const BETWEEN = { anywhere: [0.1, 0.3], usual: [0.05, 0.3], labels: [0.5, 0.4] };

export interface OneSided extends Taught {
  taught: number[];
  /** Those of the taught senses that were given a topic. */
  local: number[];
}

function meanScore(sense: DraftSense, seen: readonly Observation[]): number {
  return seen.reduce((sum, { context }) => sum + applyWeights(sense, context), 0) / (seen.length || 1);
}

/** Nothing, if the labels are a fair sample or mean to replace a usual sense. `earlier` has the model before them. */
export function startOneSided(
  { form, labels, senses, priors }: LabelledForm,
  topics: Topics,
  earlier: PrivateReader,
): OneSided | undefined {
  const rows = form.senses.map((_, sense) => labels.flatMap(({ row }, n) => (senses[n] === sense ? row : [])));
  const taught = [...rows.keys()].filter((sense) => rows[sense].length > 0);
  const isOneSided = taught.length === 1 && 1 - priors[taught[0]] >= LEAST_NEGLECT;
  const rare = taught.filter((sense) => priors[sense] < RARE && (isOneSided || form.senses[sense].samples === 0));
  const usual = usualShares(
    priors.map((prior, n) => (rare.includes(n) || (isOneSided && n === taught[0]) ? 0 : prior)),
  );
  const rivals = form.senses.filter((_, n) => usual[n] > 0);
  if (rivals.length === 0) return undefined;
  const weights = new Map<number, SenseWeights>();
  for (const sense of rare) {
    const samples = rows[sense].map((row) => ({ ...row, section: ABSENT, weight: 1 }));
    const patients = [...Map.groupBy(samples, ({ patient }) => patient).values()];
    if (patients.length < LEAST_PATIENTS) continue;
    const shared = topics.sharedBy(patients);
    const likeness = Math.max(...rivals.map((rival) => topics.likeness(shared, rival)));
    if (samples.length >= REPLACING.labels) {
      const seen = rows[sense].flatMap((row) => earlier.inNote(form.key, row) ?? []);
      const score = Math.max(...rivals.map((rival) => meanScore(rival, seen)));
      if (likeness >= REPLACING.likeness || score >= REPLACING.score) return undefined;
    }
    if (likeness < SAME_TOPIC && !isPlain(form.senses[sense]))
      weights.set(sense, topics.weightsFor(form.senses[sense].expansion, shared));
  }
  if (!isOneSided && weights.size === 0) return undefined;
  const writings = [...new Set(labels.map(({ abbreviation }) => abbreviation))].sort();
  startLocal({ form, writings, usual }, weights, () => ({ topic: 1, against: 1 }));
  return { form, writings, usual, taught, local: [...weights.keys()] };
}

/** Fits the labels' lessons together with made-up mentions. */
export function fitOneSided(
  plan: OneSided,
  lessons: readonly LabelLesson[],
  rehearsal: Rehearsal,
  restraint: Restraint,
): void {
  const { form, taught, local } = plan;
  const [anywhere, usual] = [rehearsal.anywhere(plan), rehearsal.amongUsual(plan)];
  for (const sense of local) {
    const kinds = { anywhere, usual, labels: lessons.filter(({ label, isCloseUp }) => label === sense && !isCloseUp) };
    const lead = (kind: keyof typeof kinds): number => BETWEEN[kind][1] * leadIn(kinds[kind], sense, BETWEEN[kind][0]);
    lower(form, sense, lead("anywhere") + lead("usual") + lead("labels"), [...anywhere, ...usual, ...lessons]);
  }
  const weighed = lessons.map((lesson) => ({ ...lesson, weight: WEIGHT.label * lesson.weight }));
  const rehearsed = [anywhere, usual].flatMap((mentions) => asTheyRead(mentions, local, WEIGHT.rehearsed));
  correctOnly(form, taught, [...weighed, ...rehearsed], restraint);
}
