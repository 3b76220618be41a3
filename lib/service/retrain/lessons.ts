// For each thing that a site has taught: does it now read so, and if not, what should a person do?
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import type { SiteRule } from "../../language/lexicon/site-rule.ts";
import { interpretSense } from "../../learning/training/sense-labels.ts";
import type { ListedSense } from "../../learning/training/site/harvest.ts";
import type { SiteLabels } from "./candidate.ts";
import type { Examiner, Question } from "./examiner.ts";

/** It names only forms and senses that a stored model has, so no correction's own wording. */
export interface Lesson {
  shortForm: string;
  sense: string;
  source: "lexicon" | "labels" | "corrections";
  /** The labelled mentions that were tried. For a lexicon's row, the form's mentions in the site's notes. */
  mentions: number;
  /** Those of them that are resolved to the sense. */
  right: number;
  learned: boolean;
  advice?: string;
}

export interface Outcome {
  /** The candidate that was built from everything. */
  whole: Examiner;
  /** The model that the run leaves in use, or offers for promotion, with the site's rules. */
  serving: Examiner;
  rules: readonly SiteRule[];
  setAside: readonly string[];
  isRefused: boolean;
}

const UNNAMED = { form: "(a form that the model lacks)", sense: "(a wording of its own)" };
const NO_ABBREVIATION = "(not an abbreviation)";
const LEARNED_SHARE = 0.8;
const MOST_TRIED = 50;
const MOST_LESSONS = 200;

const ADVICE = {
  ownWording:
    "It holds for its own note. To use it everywhere, add the sense to the lexicon, or correct it for five patients.",
  unlisted: "The model lacks this sense. Label it for more patients, or add it to the lexicon.",
  rule: "A site rule decides this form. Withdraw the rule if it is no longer wanted.",
  dismiss:
    "It holds where it was marked. If the form is never an abbreviation at your site, add a not-an-abbreviation rule.",
  setAside:
    "It made the form read worse elsewhere, so it was set aside. Withdraw it if it is wrong; if it is right, add the sense to the lexicon with its cues.",
  refused: "The candidate was refused. Mend what the verdict names, and retrain.",
  weak: "The evidence is too weak. Label it for more patients, or add the sense to the lexicon with its cues. Pin it if the form means nothing else.",
  unused:
    "No mention in your notes reads so. If one should, give the row the words near it as cues, or label a few such mentions.",
};

function judged(lesson: Omit<Lesson, "advice">, { rules, setAside, isRefused }: Outcome): Lesson {
  if (lesson.learned) return lesson;
  const isIt = (form: string): boolean => shortFormKey(form) === shortFormKey(lesson.shortForm);
  const causes: [boolean, string][] = [
    [lesson.sense === UNNAMED.sense, lesson.source === "corrections" ? ADVICE.ownWording : ADVICE.unlisted],
    [rules.some(({ action, abbreviation }) => action !== "forbid" && isIt(abbreviation)), ADVICE.rule],
    [lesson.sense === NO_ABBREVIATION, ADVICE.dismiss],
    [setAside.some(isIt), ADVICE.setAside],
    [isRefused, ADVICE.refused],
    [lesson.source === "lexicon", ADVICE.unused],
  ];
  return { ...lesson, advice: causes.find(([holds]) => holds)?.[1] ?? ADVICE.weak };
}

function nameOf(label: Question, whole: Examiner): Pick<Lesson, "shortForm" | "sense"> {
  const written = label.text.slice(label.start, label.end);
  const meant = interpretSense(label.sense, label.verbatim);
  const sense =
    meant.kind !== "wording" || meant.wording === PLAIN_WORD
      ? NO_ABBREVIATION
      : whole.wordingOf(whole.formKeyOf(written), [meant.wording, ...(label.wordings ?? [])], label.cuis?.[0]);
  return { shortForm: whole.spellingOf(written) ?? UNNAMED.form, sense: sense ?? UNNAMED.sense };
}

function ofLabels(source: Lesson["source"], labels: readonly Question[], outcome: Outcome): Lesson[] {
  const named = labels.map((label) => ({ label, name: nameOf(label, outcome.whole) }));
  return [...Map.groupBy(named, ({ name }) => JSON.stringify(name)).values()].map((group) => {
    const answers = group.slice(0, MOST_TRIED).map(({ label }) => outcome.serving.answer(label));
    const right = answers.filter((one) => one.isRight && (one.isResolved || one.expansion === PLAIN_WORD)).length;
    const learned = right >= LEARNED_SHARE * answers.length;
    return judged({ ...group[0].name, source, mentions: answers.length, right, learned }, outcome);
  });
}

function ofLexicon(listed: readonly ListedSense[], notes: readonly { text: string }[], outcome: Outcome): Lesson[] {
  const { serving } = outcome;
  const rows = listed.filter(({ isBulk }) => !isBulk);
  const mentions = rows.length > 0 ? notes.flatMap(({ text }) => serving.annotator.annotate(text)) : [];
  const byForm = Map.groupBy(mentions, ({ text }) => serving.formKeyOf(text));
  return rows.map(({ abbreviation: shortForm, expansion: sense, cui }) => {
    const key = shortFormKey(shortForm);
    const [wording, found] = [serving.wordingOf(key, [sense], cui), byForm.get(key) ?? []];
    const right = found.filter(({ status, expansion }) => status === "resolved" && expansion === wording).length;
    const learned = wording !== undefined && (right > 0 || found.length === 0);
    return judged({ shortForm, sense, source: "lexicon", mentions: found.length, right, learned }, outcome);
  });
}

/** What was not learned comes first, so that a long list loses only good news. */
export function findLessons(
  { taught, heldBack, corrections }: SiteLabels,
  listed: readonly ListedSense[],
  notes: readonly { text: string }[],
  outcome: Outcome,
): { lessons: Lesson[]; taught: { all: number; learned: number } } {
  const all = [
    ...ofLabels("corrections", corrections, outcome),
    ...ofLabels("labels", [...heldBack, ...taught], outcome),
    ...ofLexicon(listed, notes, outcome),
  ].sort((a, b) => Number(a.learned) - Number(b.learned));
  const learned = all.filter((lesson) => lesson.learned).length;
  return { lessons: all.slice(0, MOST_LESSONS), taught: { all: all.length, learned } };
}
