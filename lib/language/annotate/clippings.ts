import { DIMENSIONS, type Model } from "../model/model.ts";
import { stringAt } from "../model/string-table.ts";
import type { Reading } from "./abbreviation.ts";
import { softmax } from "./score/scorer.ts";

export const SHORTEST_CLIPPING = 4;
/** A word that lacks only a letter or two is more likely mistyped than clipped. */
export const LEAST_CLIPPED_LETTERS = 3;
const TOPIC_WEIGHT = 0.02;

/** The ordinary words that the prefix may be a clipping of. */
export function wordsStartingWith(space: Pick<Model, "alphabetical" | "words">, prefix: string): number[] {
  const { alphabetical, words } = space;
  let low = 0;
  let high = alphabetical.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stringAt(words, alphabetical[middle]) < prefix) low = middle + 1;
    else high = middle;
  }
  const ids: number[] = [];
  for (; low < alphabetical.length; low++) {
    const word = stringAt(words, alphabetical[low]);
    if (!word.startsWith(prefix)) break;
    if (word.length >= prefix.length + LEAST_CLIPPED_LETTERS) ids.push(alphabetical[low]);
  }
  return ids;
}

/** The words that a clipping begins, ranked by how common they are and how well they fit the note's topic. */
export function completeClipping(model: Model, clipping: string, topic: Float32Array): Reading[] {
  const { wordRates, wordVectors, words } = model;
  const ids = wordsStartingWith(model, clipping);
  const nearness = (id: number): number =>
    topic.reduce((sum, value, d) => sum + value * wordVectors[id * DIMENSIONS + d], 0);
  const chances = softmax(ids.map((id) => Math.log(wordRates[id]) + TOPIC_WEIGHT * nearness(id)));
  const readings = ids.map((id, n) => ({ expansion: stringAt(words, id), confidence: chances[n] }));
  return readings.sort((a, b) => b.confidence - a.confidence);
}
