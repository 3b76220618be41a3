// A local sense must win in its own company and leave the rest alone. So its score is how near a context is to its
// topic, less what the context says for the form's usual senses, whose weights never change.
import { BAG, SLOT_SHIFT, slotOf, WRITING } from "../../../language/annotate/score/context.ts";
import { leadOf, softmax } from "../../../language/annotate/score/scorer.ts";
import { addWeights, type DraftForm, noWeights, type SenseWeights } from "../../../language/model/draft.ts";
import { DIMENSIONS } from "../../../language/model/model.ts";
import { LOWER, TITLE } from "../../../language/text/token-ids.ts";
import { isPlain } from "../draft-lexicon.ts";
import { correctForm, type Lesson, type Restraint } from "../labelled-weights.ts";
import type { Observation } from "./private-reader.ts";

/** A sense that had less than this of a form's prior is local where a site teaches it. */
export const RARE = 0.15;
/** A rarer sense has too few mentions for its company to be kept free. */
const LEAST_USUAL = 0.04;
/** The most that a model file stores for one feature. */
export const FULL_WEIGHT = 23;
const TOPIC_WEIGHT = 75;
/** How many times over each kind of evidence for a usual sense counts against a local one. */
const AGAINST = { vector: 5, words: 6, neighbours: 1 };
/** A new rival makes the decision a little less sure of the usual senses, and this gives it back. */
const USUAL_BIAS = 0.7;
/** The site has said what else the form means, so this much is left of the prior of a sense that is not listed. */
const UNLISTED = { share: 0.06, least: 0.001 };
/** Made-up mentions are less varied than real ones, so a local sense must lose in them by this much more. */
const MARGIN = 1;
const MOST_STEPS = 40;

/** A form, and what a site teaches of it. */
export interface Taught {
  form: DraftForm;
  /** The ways in which the site writes it. */
  writings: readonly string[];
  /** By sense, what it counts for among the usual ones. */
  usual: readonly number[];
}

type Scored = Pick<Observation, "scores">;

export const usualShares = (priors: readonly number[]): number[] =>
  priors.map((prior) => (prior >= LEAST_USUAL ? Math.sqrt(prior) : 0));

function evidenceFor({ form, usual }: Taught): SenseWeights {
  const total = usual.reduce((sum, share) => sum + share, 0);
  const evidence = noWeights();
  for (const [n, { weights, vector }] of form.senses.entries()) {
    if (!usual[n]) continue;
    for (let d = 0; d < DIMENSIONS; d++) evidence.vector[d] += (AGAINST.vector * usual[n] * vector[d]) / total;
    for (const [feature, weight] of weights) {
      const weighed = weight * (slotOf(feature) === BAG ? AGAINST.words : AGAINST.neighbours);
      evidence.weights.set(feature, Math.max(weighed, evidence.weights.get(feature) ?? -Infinity));
    }
  }
  return evidence;
}

/** The letter cases in which the form is an everyday word, and not the site's abbreviation. */
function everydayCases({ form, writings }: Taught): number[] {
  const plain = form.senses.findIndex(isPlain);
  return form.variants
    .filter(({ written, priors }) => priors[plain] > 0.5 && /^.\p{Ll}+$/u.test(written) && !writings.includes(written))
    .flatMap(({ written }) => (written === form.key ? [LOWER, TITLE] : TITLE));
}

/** Gives local senses their first weights. `strength` is how far the topic, and the usual senses' evidence, count. */
export function startLocal(
  taught: Taught,
  topics: ReadonlyMap<number, SenseWeights>,
  strength: (sense: number) => { topic: number; against: number },
): void {
  const { form } = taught;
  const { senses } = form;
  const evidence = evidenceFor(taught);
  for (const [n, { vector, weights }] of topics) {
    const { topic, against } = strength(n);
    addWeights(senses[n], { ...noWeights(), vector }, topic * TOPIC_WEIGHT);
    addWeights(senses[n], { ...noWeights(), weights }, topic * FULL_WEIGHT);
    addWeights(senses[n], evidence, -against);
    for (const kind of everydayCases(taught)) senses[n].weights.set((WRITING << SLOT_SHIFT) | kind, -FULL_WEIGHT);
  }
  if (topics.size === 0) return;
  for (const [n, share] of taught.usual.entries()) if (share > 0) senses[n].bias += USUAL_BIAS;
  form.unlisted = Math.min(form.unlisted, Math.max(UNLISTED.least, UNLISTED.share * form.unlisted));
}

/** The lead over all other candidates that a sense reaches in this share of some mentions. */
export function leadIn(mentions: readonly Scored[], sense: number, share: number): number {
  const leads = Float64Array.from(mentions, ({ scores }) => leadOf(scores, sense)).sort();
  return leads[Math.floor((1 - share) * leads.length)] ?? 0;
}

/** Changes a sense's bias, and its score in the mentions that have been read. */
export function lower(form: DraftForm, sense: number, by: number, read: readonly Scored[]): void {
  form.senses[sense].bias -= by;
  for (const { scores } of read) scores[sense] -= by;
}

/** Lessons, of this weight together, that the mentions read as they do now, but never as one of the `local` senses. */
export function asTheyRead(mentions: readonly Observation[], local: readonly number[], weight: number): Lesson[] {
  return mentions.map(({ context, scores }) => ({
    context,
    scores: scores.map((score, n) => (local.includes(n) ? score + MARGIN : score)),
    label: softmax(scores.map((score, n) => (local.includes(n) ? -Infinity : score))),
    weight: weight / mentions.length,
  }));
}

/** Corrects these senses alone. All the other candidates stand as one. */
export function correctOnly(
  form: DraftForm,
  senses: readonly number[],
  lessons: readonly Lesson[],
  restraint: Restraint,
): void {
  const merged = (values: readonly number[]): number[] => [
    ...senses.map((sense) => values[sense]),
    values.reduce((sum, value, n) => (senses.includes(n) ? sum : sum + value), 0),
  ];
  const narrowed = lessons.map(({ scores, label, ...lesson }) => ({
    ...lesson,
    scores: merged(scores.map(Math.exp)).map(Math.log),
    label: typeof label === "number" ? senses.indexOf(label) : merged(label),
  }));
  correctForm({ ...form, senses: senses.map((sense) => form.senses[sense]) }, narrowed, restraint, MOST_STEPS);
}
