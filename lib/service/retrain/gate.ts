// Decides whether a candidate may replace the live model. docs/teaching.md explains each check.

import { packageFile } from "../../io/package-root.ts";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import { readLabelledSamples } from "../../learning/training/labelled-samples.ts";
import type { ListedSense } from "../../learning/training/site/harvest.ts";
import type { SiteLabels } from "./candidate.ts";
import { accuracyOn, belief, firstChoice, isWorse, type Standard, type Tolerance } from "./comparison.ts";
import { type Examiner, keyOf, type Question } from "./examiner.ts";

interface Examiners {
  current: Examiner;
  candidate: Examiner;
  base: Examiner;
  /** The base model with the site's lexicons, before it has learned from any note or label. */
  untrained: Examiner;
}

export interface Check {
  name: string;
  size: number;
  /** The share of first choices that are right. */
  current: number;
  candidate: number;
  passed: boolean;
  /** The abbreviations on which the candidate is worse. */
  worseOn: string[];
}

const BUILT_IN: Standard = {
  credit: belief,
  overall: { mentions: 1, share: 0.02, spreads: 1.65 },
  eachForm: { mentions: 1, share: 0.1, spreads: 1 },
};
/** A site has many abbreviations, so more is asked of each before chance is ruled out. */
const SITE_LABELS: Standard = {
  credit: firstChoice,
  overall: { mentions: 1, share: 0, spreads: 1.65 },
  eachForm: { mentions: 1, share: 0, spreads: 2 },
};
/** Labels are there to overturn some sure readings. Overturning most of a form's takes a person's word. */
const SURE_READINGS: Standard = { credit: belief, eachForm: { mentions: 4, share: 0.4, spreads: 1 } };
const SURE = 0.95;
const MOST_SURE_READINGS = 100;
/** Corrections are chosen for being the model's errors, so they count only when this many new ones share a form. */
const LEAST_CORRECTIONS = 15;
/** Smaller than any tolerance, and larger than rounding. */
const ANY_LOSS: Tolerance = { mentions: 0.25, share: 0, spreads: 0 };
const LEAST_LEXICON_EFFECT = 0.1;
/** A lexicon that disowns more of the built-in forms than this is a mistake, such as one column sorted alone. */
const MOST_DISOWNED = 0.5;

/** By short form key, the senses of the site's own lists in the candidate's words. */
type SiteSenses = Map<string, (string | undefined)[]>;

function siteSenses(listed: readonly ListedSense[], candidate: Examiner): SiteSenses {
  const forms = Map.groupBy(
    listed.filter(({ isBulk }) => !isBulk),
    ({ abbreviation }) => shortFormKey(abbreviation),
  );
  return new Map(
    [...forms].map(([key, senses]) => [
      key,
      senses.map(({ expansion, cui }) => candidate.wordingOf(key, [expansion], cui)),
    ]),
  );
}

/** The site lists the form, and not this sense of it. */
const isDisowned = (question: Question, site: SiteSenses, candidate: Examiner): boolean =>
  site.get(keyOf(question))?.some((sense) => candidate.isLabelled(question, sense)) === false;

/** Whether what the candidate loses on a mention is what the site's own lexicon asks for. */
function isExcused(question: Question, site: SiteSenses, { base, untrained, candidate }: Examiners): boolean {
  const senses = site.get(keyOf(question));
  const { isRight, expansion } = candidate.answer(question);
  if (!senses || !(isRight || senses.includes(expansion))) return false;
  const lexiconEffect = belief(base.answer(question)) - belief(untrained.answer(question));
  return lexiconEffect >= LEAST_LEXICON_EFFECT || isDisowned(question, site, candidate);
}

/** The labelled mentions that the live model is sure of, with its reading in place of the label. */
function sureReadings(labels: readonly Question[], { current, untrained }: Examiners): Question[] {
  const sample = [...Map.groupBy(labels, keyOf).values()].flatMap((rows) => rows.slice(0, MOST_SURE_READINGS));
  return sample.flatMap((label) => {
    const { expansion = PLAIN_WORD, confidence, isRight } = current.answer(label);
    if (confidence < SURE || expansion === PLAIN_WORD) return [];
    const senses = current.formOf(keyOf(label))?.senses ?? [];
    const teachesSense = !senses.some((sense) => current.isLabelled(label, sense.expansion));
    const mendsTraining = untrained.answer(label).isRight && untrained.answer(label).confidence >= SURE;
    if (!isRight && (teachesSense || mendsTraining)) return [];
    return [{ ...label, sense: expansion, wordings: undefined, cuis: undefined }];
  });
}

function check(
  name: string,
  questions: readonly Question[],
  { credit, overall, eachForm }: Standard,
  { current, candidate }: Examiners,
  floor?: Examiner,
): Check {
  // Against the floor too, or losses that are each within the tolerance would add up over many runs.
  const fails = (group: readonly Question[], tolerance: Tolerance): boolean =>
    isWorse(group, current, candidate, credit, tolerance) ||
    (floor !== undefined &&
      isWorse(group, floor, candidate, credit, tolerance) &&
      isWorse(group, current, candidate, credit, ANY_LOSS));
  const worseOn = [...Map.groupBy(questions, keyOf)].flatMap(([key, group]) => {
    // Only a form that a model lists is named: any other is a note's text.
    const form = current.formOf(key) ?? candidate.formOf(key);
    return form && fails(group, eachForm) ? [form.variants[0].written] : [];
  });
  return {
    name,
    size: questions.length,
    current: accuracyOn(questions, current),
    candidate: accuracyOn(questions, candidate),
    passed: worseOn.length === 0 && !(overall && fails(questions, overall)),
    worseOn,
  };
}

/** One check for each set that has any mention. `listed` are the senses of the site's lexicons. */
export async function runGate(
  examiners: Examiners,
  labels: SiteLabels,
  listed: readonly ListedSense[],
): Promise<Check[]> {
  const { current, candidate, untrained } = examiners;
  const site = siteSenses(listed, candidate);
  const counts = (question: Question): boolean => !isExcused(question, site, examiners);
  const checkSet = await Array.fromAsync(readLabelledSamples(packageFile("models/check-set.jsonl")));
  const forms = [...Map.groupBy(checkSet, keyOf).values()];
  const disowned = forms.filter((group) => group.every((question) => isDisowned(question, site, candidate)));
  const builtIn = disowned.length > MOST_DISOWNED * forms.length ? checkSet : checkSet.filter(counts);
  const disputed = labels.corrections.filter((label) => !current.answer(label).isRight);
  const corrected = [...Map.groupBy(sureReadings(disputed, examiners), keyOf).values()];
  const sure = [
    ...sureReadings([...labels.taught, ...labels.heldBack], examiners),
    ...corrected.filter(({ length }) => length >= LEAST_CORRECTIONS).flat(),
  ].filter(counts);
  return [
    check("built-in check set", builtIn, BUILT_IN, examiners, untrained),
    check("held-back labels", labels.heldBack, SITE_LABELS, examiners),
    check("audit labels", labels.audit, SITE_LABELS, examiners),
    check("live model's sure readings", sure, SURE_READINGS, examiners),
  ].filter(({ size }) => size > 0);
}
