import { shortFormKey } from "../../language/lexicon/short-form.ts";
import type { LabelledSample } from "../training/labelled-samples.ts";
import { seededRandom, shuffle } from "../training/random.ts";
import { isWord, tokensAround } from "./baselines/tokens.ts";

/** Words on each side that must agree for two samples to be views of one context. */
const SIDE = 2;
/** What differs between views of one context: numbers and de-identification marks, also as the words that replace them. */
const VARIABLE = /\d|^<|^(?:n|name|date)$/;

/**
 * Deals samples into folds. Samples of one text or one patient, and views of one context (a paragraph and a window
 * cut from it), stay together, since a classifier that has seen one has seen the other.
 */
export function splitIntoFolds<Sample extends LabelledSample>(samples: readonly Sample[], count: number): Sample[][] {
  const roots = relate(samples);
  const indexes = samples.map((_, index) => index);
  const groups = shuffle([...Map.groupBy(indexes, (index) => String(roots[index])).values()], seededRandom("folds"));
  const folds = Array.from({ length: count }, (): Sample[] => []);
  // Largest first, each to the smallest fold; within a size, sense by sense, which spreads each sense over the folds.
  const senseOf = ([first]: number[]): string => samples[first].shortForm + samples[first].sense;
  groups.sort((a, b) => b.length - a.length || Number(senseOf(a) > senseOf(b)) - Number(senseOf(a) < senseOf(b)));
  for (const group of groups) {
    const smallest = folds.reduce((least, fold) => (fold.length < least.length ? fold : least));
    for (const index of group) smallest.push(samples[index]);
  }
  return folds.filter(({ length }) => length > 0);
}

/** For each sample, a number that it shares with all those related to it. */
function relate(samples: readonly LabelledSample[]): number[] {
  const parents = samples.map((_, index) => index);
  const rootOf = (index: number): number => {
    let at = index;
    for (; parents[at] !== at; at = parents[at]) parents[at] = parents[parents[at]];
    return at;
  };
  const views = samples.map(viewsOf);
  const owners = new Map(views.map(([whole], index) => [whole, index]));
  for (const [index, { text, patient }] of samples.entries()) {
    const wholes = patient === undefined ? [text] : [text, `\0patient ${patient}`];
    for (const key of wholes) if (!owners.has(key)) owners.set(key, index);
    for (const key of [...wholes, ...views[index]]) parents[rootOf(owners.get(key) ?? index)] = rootOf(index);
  }
  return parents.map((_, index) => rootOf(index));
}

/** The sample's own context, then what a view cut short on one side would show of it. */
function viewsOf(sample: LabelledSample): string[] {
  const [left, right] = Object.values(tokensAround(sample)).map((side) =>
    side.filter((token) => isWord(token) && !VARIABLE.test(token)),
  );
  const view = (before: number, after: number): string =>
    [`\0${shortFormKey(sample.shortForm)}`, left.slice(0, before), right.slice(0, after)].join("\0");
  return [view(SIDE, SIDE), view(1, SIDE), view(SIDE, 1), view(0, SIDE), view(SIDE, 0)];
}
