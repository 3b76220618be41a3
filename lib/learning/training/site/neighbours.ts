// Mentions in like contexts tend to share a sense, so a site's clear mentions can settle its doubtful ones. This is
// label propagation over a nearest-neighbour graph (Zhu and Ghahramani 2002), with the scorer as each node's evidence.
import { BAG, type ContextValues, LEFT, RIGHT, slotOf } from "../../../language/annotate/score/context.ts";
import { softmax } from "../../../language/annotate/score/scorer.ts";
import { DIMENSIONS } from "../../../language/model/model.ts";
import type { Observation } from "./private-reader.ts";

/** What each part of a context counts for in its likeness to another. */
const PARTS = { words: 1.5, adjacent: 0.8, otherNeighbours: 0.3, vector: 2.2 };
const NEIGHBOURS = 20;
/** What the neighbours add to a sense's score when they are close and all agree on it. */
const PULL = 9;
/** A sense that is common everywhere is less telling in a neighbour, or it would swallow the rare ones. */
const COMMON_DISCOUNT = 0.9;
/** Stands beside the neighbours' likenesses, so that a few distant ones pull only weakly. */
const DOUBT = 0.6;
/** The scorer is cautious about a fragment, which lacks the rest of its note. */
const SHARPNESS = 1.4;
/** Saerens et al. 2002: how far the site's sense frequencies replace the model's, which count as this many mentions. */
const FREQUENCY_WEIGHT = 0.7;
const PRIOR_MENTIONS = 5;
const ROUNDS = 6;

function partOf(feature: number): number {
  const slot = slotOf(feature);
  if (slot === BAG) return PARTS.words;
  return slot === LEFT || slot === RIGHT ? PARTS.adjacent : PARTS.otherNeighbours;
}

/** The dot product of every pair of contexts, row by row. */
function products(contexts: readonly ContextValues[]): Float32Array {
  const size = contexts.length;
  const sums = new Float32Array(size * size);
  const postings = new Map<number, { rows: number[]; values: number[] }>();
  for (const [row, { count, features, values, vector }] of contexts.entries()) {
    for (let n = 0; n < count; n++) {
      const posting = postings.get(features[n]) ?? { rows: [], values: [] };
      postings.set(features[n], posting);
      const value = values[n] * partOf(features[n]);
      posting.rows.push(row);
      posting.values.push(value);
      for (let m = 0; m < posting.rows.length; m++) sums[row * size + posting.rows[m]] += value * posting.values[m];
    }
    for (let column = 0; column <= row; column++) {
      const other = contexts[column].vector;
      let dense = 0;
      for (let d = 0; d < DIMENSIONS; d++) dense += vector[d] * other[d];
      sums[row * size + column] += PARTS.vector ** 2 * dense;
      sums[column * size + row] = sums[row * size + column];
    }
  }
  return sums;
}

/** For each context, its nearest others and their squared cosines. */
function nearest(contexts: readonly ContextValues[]): { index: number; likeness: number }[][] {
  const size = contexts.length;
  const sums = products(contexts);
  return contexts.map((_, row) => {
    const found: { index: number; likeness: number }[] = [];
    for (let index = 0; index < size; index++) {
      const product = sums[row * size + index];
      if (index === row || product <= 0) continue;
      const likeness = (product * product) / (sums[row * size + row] * sums[index * size + index]);
      if (found.length === NEIGHBOURS && likeness <= found[NEIGHBOURS - 1].likeness) continue;
      found.splice(found.findLastIndex((other) => other.likeness >= likeness) + 1, 0, { index, likeness });
      if (found.length > NEIGHBOURS) found.pop();
    }
    return found;
  });
}

/** A mention speaks as loudly as its own context is clear, so that a crowd of doubtful ones cannot make itself sure. */
function voiceOf(chances: readonly number[]): number {
  const [best, second] = chances.toSorted((a, b) => b - a);
  return best - second;
}

/** That a context fits no listed sense is a doubt, and a doubt does not grow by being shared. */
function withRestAtMost(chances: number[], most: number): number[] {
  const listed = chances.slice(0, -1);
  const total = listed.reduce((sum, chance) => sum + chance, 0);
  return total >= 1 - most || total === 0 ? chances : [...listed.map((chance) => (chance * (1 - most)) / total), most];
}

/** The chance of each sense for each mention, from its own scores and its neighbours' chances. */
export function smoothChances(mentions: readonly Observation[]): number[][] {
  const neighbours = nearest(mentions.map(({ context }) => context));
  const sharpened = mentions.map(({ scores }) => scores.map((score) => SHARPNESS * score));
  const own = sharpened.map((scores) => softmax([...scores]));
  const voices = own.map(voiceOf);
  const smooth = (chances: number[][]): number[][] => {
    const shares = chances[0]?.map((_, n) => chances.reduce((sum, row) => sum + row[n], 0) / chances.length);
    return mentions.map(({ priors }, row) => {
      const pull = PULL / neighbours[row].reduce((sum, { likeness }) => sum + likeness, DOUBT);
      const pulled = sharpened[row].map((score, n) => {
        // The form cannot have this sense where it is written so.
        if (priors[n] === 0) return score;
        const frequency =
          (shares[n] * mentions.length + PRIOR_MENTIONS * priors[n]) / (mentions.length + PRIOR_MENTIONS);
        return score + FREQUENCY_WEIGHT * Math.log(frequency / priors[n]);
      });
      for (const { index, likeness } of neighbours[row]) {
        for (let n = 0; n < pulled.length; n++)
          pulled[n] += pull * likeness * voices[index] * (chances[index][n] - COMMON_DISCOUNT * shares[n]);
      }
      return softmax(pulled);
    });
  };
  let chances = own;
  for (let round = 0; round < ROUNDS; round++) chances = smooth(chances);
  return chances.map((smoothed, row) => withRestAtMost(smoothed, Math.exp(mentions[row].scores.at(-1) ?? 0)));
}
