import {
  BAG,
  Context,
  type ContextValues,
  classOfId,
  FRAME,
  idOf,
  LEFT,
  LEFT_CLASS,
  RIGHT,
  RIGHT_CLASS,
  SECTION,
  SLOT_COUNT,
  slotOf,
} from "../../language/annotate/score/context.ts";
import { lengthOf } from "../../language/annotate/score/vector-sum.ts";
import { noWeights, type SenseWeights } from "../../language/model/draft.ts";
import { DIMENSIONS, type WordSpace } from "../../language/model/model.ts";
import { DECIMAL, EDGE, NAME_MARK, NINE, TWO_DIGITS, ZERO } from "../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../language/text/tokens.ts";
import type { Sample } from "./samples.ts";

/** The ways in which a context is compared with a sense's samples. Each is linear in the context. */
export const MEASURES = [
  "words",
  "usualWords",
  "vector",
  "next",
  "class",
  "second",
  "section",
  "frame",
  "known",
  "count",
] as const;
export type Measure = (typeof MEASURES)[number];
export type Profile = Record<Measure, SenseWeights>;

/** How many samples' worth of belief the corpus at large gets against a sense's own neighbours. */
const SMOOTHING = 6;
const LEAST_RATE = 0.001;
const FRAME_RATE = 0.06;
const SECTION_RATE = 0.05;
/** A mean of a few vectors is mostly noise, so it is shortened. */
const VECTOR_DOUBT = 2;
/** A list of cue words holds about as many words as this many fragments. */
const CUES_PER_SAMPLE = 5;
const MOST_WORDS = 160;

function measureOfSlot(slot: number): Measure {
  if (slot === LEFT || slot === RIGHT) return "next";
  if (slot === LEFT_CLASS || slot === RIGHT_CLASS) return "class";
  if (slot === SECTION) return "section";
  return slot === FRAME ? "frame" : "second";
}

export class Profiler {
  readonly #space: WordSpace;
  readonly #tokens: Tokens;
  readonly #context: Context;
  readonly #classRates = new Map<number, number>([[NAME_MARK, 0.01]]);
  #digitRate = 0;

  constructor(space: WordSpace) {
    this.#space = space;
    this.#tokens = new Tokens(space.vocabulary);
    this.#context = new Context(space);
    for (const [id, rate] of space.wordRates.entries()) {
      const isDigit = id >= ZERO && id <= NINE;
      const group = isDigit || (id >= TWO_DIGITS && id <= DECIMAL) ? ZERO : classOfId(space, id);
      this.#classRates.set(group, (this.#classRates.get(group) ?? 0) + rate);
      if (isDigit) this.#digitRate += rate;
    }
  }

  /** The sample's context, and how much it counts. The context is reused by the next call. */
  read({ text, start, end, section, weight }: Sample): { context: Context; weight: number } {
    const tokens = this.#tokens.read(text, EDGE);
    if (start >= 0) {
      return { context: this.#context.read(tokens, tokens.tokenAt(start), tokens.tokenAt(end - 1), section), weight };
    }
    return {
      context: this.#context.readCues(tokens, MARGIN),
      weight: weight * Math.max(1, (tokens.limit - MARGIN) / CUES_PER_SAMPLE),
    };
  }

  profile(samples: readonly Sample[]): Profile {
    const profile = Object.fromEntries(MEASURES.map((measure) => [measure, noWeights()])) as Profile;
    const sums = new Map<number, number>();
    const slotTotals = new Float64Array(SLOT_COUNT);
    const { vector } = profile.vector;
    let total = 0;
    for (const sample of samples) {
      const { context, weight } = this.read(sample);
      total += weight;
      for (let n = 0; n < context.count; n++) {
        const feature = context.features[n];
        sums.set(feature, (sums.get(feature) ?? 0) + weight * context.values[n]);
        slotTotals[slotOf(feature)] += weight;
      }
      for (let d = 0; d < DIMENSIONS; d++) vector[d] += weight * context.vector[d];
    }
    if (total === 0) return profile;
    const length = Math.hypot(lengthOf(vector), Math.sqrt(VECTOR_DOUBT * total) * 0.5);
    for (let d = 0; d < DIMENSIONS; d++) vector[d] /= length;
    profile.known.bias = 1;
    profile.count.bias = Math.log1p(total) / 4;
    this.#weighWords(sums, profile);
    this.#weighNeighbours(sums, slotTotals, profile);
    return profile;
  }

  /** Finley's cosine centroid: the square root of the summed weights, times IDF, at unit length. */
  #weighWords(sums: ReadonlyMap<number, number>, profile: Profile): void {
    const { idf, wordRates } = this.#space;
    const words: [number, number][] = [];
    for (const [feature, sum] of sums)
      if (slotOf(feature) === BAG) words.push([feature, Math.sqrt(sum * idf[feature])]);
    const kept = words.sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, MOST_WORDS);
    const length = Math.hypot(...kept.map(([, weight]) => weight));
    for (const [word, weight] of kept) {
      profile.words.weights.set(word, weight / length);
      // What any context would score, so that a centroid of common words gains nothing by it.
      profile.usualWords.bias += (weight / length) * wordRates[word] * idf[word];
    }
  }

  /** The log of how much likelier each neighbour is beside this sense than anywhere, with Dirichlet smoothing. */
  #weighNeighbours(sums: ReadonlyMap<number, number>, slotTotals: Float64Array, profile: Profile): void {
    const smoothing = (slot: number): number => SMOOTHING + slotTotals[slot] / 4;
    for (const [feature, count] of sums) {
      const slot = slotOf(feature);
      if (slot === BAG) continue;
      const ratio = count / (smoothing(slot) * Math.max(LEAST_RATE, this.#rateOf(slot, idOf(feature))));
      if (count >= slotTotals[slot] / 150) profile[measureOfSlot(slot)].weights.set(feature, Math.log1p(ratio));
    }
    for (let slot = BAG + 1; slot < SLOT_COUNT; slot++) {
      if (slot !== SECTION) profile[measureOfSlot(slot)].bias -= Math.log1p(slotTotals[slot] / smoothing(slot));
    }
  }

  #rateOf(slot: number, id: number): number {
    if (slot === FRAME) return id === 0 ? 0.4 : FRAME_RATE;
    if (slot === SECTION) return SECTION_RATE;
    if (slot === LEFT_CLASS || slot === RIGHT_CLASS) return this.#classRates.get(id) ?? 0;
    return id === ZERO ? this.#digitRate : this.#space.wordRates[id];
  }
}

export function applyWeights({ bias, weights, vector }: SenseWeights, context: ContextValues): number {
  let score = bias;
  for (let n = 0; n < context.count; n++) score += context.values[n] * (weights.get(context.features[n]) ?? 0);
  for (let d = 0; d < DIMENSIONS; d++) score += vector[d] * context.vector[d];
  return score;
}
