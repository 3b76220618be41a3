// Finley et al. (2016), "Word vectors": a bag of lemmas around the mention, weighted by distance.
import lemmatizer from "wink-lemmatizer";
import type { Occurrence } from "./classifier.ts";
import { isWord, tokensAround } from "./tokens.ts";

export type Features = Map<string, number>;

/** r: the distance in words at which the weight is a half. */
const HALF_WEIGHT_DISTANCE = 9;
/** α */
const STEEPNESS = 0.3;
const LEAST_WEIGHT = 0.25;

/** W(d) = 1 / (1 + e^(α(d − r))), and nothing once that is under 0.25. */
function windowWeight(distance: number): number {
  const weight = 1 / (1 + Math.exp(STEEPNESS * (distance - HALF_WEIGHT_DISTANCE)));
  return weight < LEAST_WEIGHT ? 0 : weight;
}

const lemmas = new Map<string, string>();

/** With no part-of-speech tagger, a word is read as a noun and, if that changes nothing, as a verb. */
function lemmaOf(word: string): string {
  if (/^\d$/.test(word)) return "<digit>";
  if (/^\d+$/.test(word)) return "<integer>";
  if (/^\d*\.\d+$/.test(word)) return "<decimal>";
  let lemma = lemmas.get(word);
  if (lemma === undefined) {
    // The lemmatizer's tables are plain objects, so it answers "constructor" with a function.
    const noun = word in Object.prototype || word.length < 4 ? word : lemmatizer.noun(word);
    lemma = noun === word && !(word in Object.prototype) ? lemmatizer.verb(word) : noun;
    lemmas.set(word, lemma);
  }
  return lemma;
}

/** Every fold and classifier asks for the same mentions, so each is counted once. */
function bagOfLemmas(weightAt: (distance: number) => number): (mention: Occurrence) => Features {
  const bags = new WeakMap<Occurrence, Features>();
  return (mention) => {
    const known = bags.get(mention);
    if (known) return known;
    const bag: Features = new Map();
    for (const side of Object.values(tokensAround(mention))) {
      for (const [index, word] of side.filter(isWord).entries()) {
        const weight = weightAt(index + 1);
        if (weight === 0) break;
        addTo(bag, lemmaOf(word), weight);
      }
    }
    bags.set(mention, bag);
    return bag;
  };
}

export const weightedContext: (mention: Occurrence) => Features = bagOfLemmas(windowWeight);

/** Plain counts of the nine words on each side, as the hyperdimensional classifiers use. */
export const flatContext: (mention: Occurrence) => Features = bagOfLemmas((distance) =>
  distance <= HALF_WEIGHT_DISTANCE ? 1 : 0,
);

export function addTo(features: Features, name: string, amount: number): void {
  features.set(name, (features.get(name) ?? 0) + amount);
}

export function sumOf(bags: readonly Features[]): Features {
  const sum: Features = new Map();
  for (const bag of bags) for (const [word, value] of bag) addTo(sum, word, value);
  return sum;
}

/** Inverse document frequency, with each context as a document. A word that was never seen has none. */
export function inverseDocumentFrequency(bags: readonly Features[]): (word: string) => number {
  const counts: Features = new Map();
  for (const bag of bags) for (const word of bag.keys()) addTo(counts, word, 1);
  return (word) => {
    const count = counts.get(word);
    return count ? Math.log((bags.length + 1) / count) : 0;
  };
}
