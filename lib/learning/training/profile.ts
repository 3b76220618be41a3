import { Reader } from "../../language/annotate/reader.ts";
import * as Slot from "../../language/annotate/score/context.ts";
import { Context, type ContextValues, classOfId, idOf, slotOf } from "../../language/annotate/score/context.ts";
import type { SenseWeights } from "../../language/model/draft.ts";
import { DIMENSIONS, type Model } from "../../language/model/model.ts";
import { lengthOf } from "../../language/model/vector-sum.ts";
import { DECIMAL, NAME_MARK, NINE, TWO_DIGITS, ZERO } from "../../language/text/token-ids.ts";
import { MARGIN } from "../../language/text/tokens.ts";
import type { Sample } from "./samples.ts";

/** The ways in which a context is compared with a sense's samples. Each is linear in the context. */
export const LIKENESSES = [
  "words",
  "usualWords",
  "vector",
  "next",
  "class",
  "second",
  "section",
  "frame",
  "nearestWord",
  "heading",
  "known",
  "count",
] as const;
const at = (likeness: (typeof LIKENESSES)[number]): number => LIKENESSES.indexOf(likeness);
export const VECTOR: number = at("vector");

const LIKENESS_OF_SLOT: Record<number, number> = {
  [Slot.BAG]: at("words"),
  [Slot.LEFT]: at("next"),
  [Slot.RIGHT]: at("next"),
  [Slot.LEFT_CLASS]: at("class"),
  [Slot.RIGHT_CLASS]: at("class"),
  [Slot.SECOND_LEFT]: at("second"),
  [Slot.SECOND_RIGHT]: at("second"),
  [Slot.SECTION]: at("section"),
  [Slot.FRAME]: at("frame"),
  [Slot.LEFT_WORD]: at("nearestWord"),
  [Slot.RIGHT_WORD]: at("nearestWord"),
  [Slot.HEADING]: at("heading"),
};

export const likenessOf = (feature: number): number => LIKENESS_OF_SLOT[slotOf(feature)];

/** What some samples of one sense have in common. */
export interface Profile {
  /** For each likeness. */
  biases: Float32Array;
  /** In order, each with its weight. Thousands of profiles are held at once, and maps would crowd the heap. */
  features: Int32Array;
  weights: Float32Array;
  vector: Float32Array;
}

const NO_PROFILE: Profile = {
  biases: new Float32Array(LIKENESSES.length),
  features: new Int32Array(),
  weights: new Float32Array(),
  vector: new Float32Array(DIMENSIONS),
};

export interface WeightedContext {
  context: ContextValues;
  weight: number;
}

/** How many samples' worth of belief the corpus at large gets against a sense's own neighbours. */
const SMOOTHING = 6;
const LEAST_RATE = 0.001;
const FRAME_RATE = 0.06;
const HEADING_RATE = 0.05;
/** A mean of a few vectors is mostly noise, so it is shortened. */
const VECTOR_DOUBT = 2;
/** A list of cue words holds about as many words as this many fragments. */
const CUES_PER_SAMPLE = 5;
const MOST_WORDS = 160;

/** The items of greatest strength, in their own order. A typed array sorts many times faster than the items would. */
export function strongest<Item>(items: Item[], count: number, strengthOf: (item: Item) => number): Item[] {
  if (items.length <= count) return items;
  const strengths = new Float64Array(items.map(strengthOf));
  const least = strengths.toSorted()[items.length - Math.floor(count)];
  let ties = Math.floor(count) - strengths.filter((strength) => strength > least).length;
  return items.filter((_, n) => strengths[n] > least || (strengths[n] === least && ties-- > 0));
}

export class Profiler {
  readonly #model: Model;
  readonly #reader: Reader;
  readonly #context: Context;
  readonly #classRates = new Map<number, number>([[NAME_MARK, 0.01]]);
  #digitRate = 0;

  /** The model gives the meanings of the abbreviations in a sample. */
  constructor(model: Model) {
    this.#model = model;
    this.#reader = new Reader(model);
    this.#context = new Context(model);
    for (const [id, rate] of model.wordRates.entries()) {
      const isDigit = id >= ZERO && id <= NINE;
      const group = isDigit || (id >= TWO_DIGITS && id <= DECIMAL) ? ZERO : classOfId(model, id);
      this.#classRates.set(group, (this.#classRates.get(group) ?? 0) + rate);
      if (isDigit) this.#digitRate += rate;
    }
  }

  profile(samples: readonly Sample[]): Profile {
    return this.profileOf(samples.values().map((sample) => this.#read(sample)));
  }

  profileOf(contexts: Iterable<WeightedContext>): Profile {
    const [biases, vector] = [new Float32Array(LIKENESSES.length), new Float32Array(DIMENSIONS)];
    const sums = new Map<number, number>();
    const slotTotals = new Float64Array(Slot.SLOT_COUNT);
    let total = 0;
    for (const { context, weight } of contexts) {
      total += weight;
      for (let n = 0; n < context.count; n++) {
        const feature = context.features[n];
        sums.set(feature, (sums.get(feature) ?? 0) + weight * context.values[n]);
        slotTotals[slotOf(feature)] += weight;
      }
      for (let d = 0; d < DIMENSIONS; d++) vector[d] += weight * context.vector[d];
    }
    if (total === 0) return NO_PROFILE;
    const length = Math.hypot(lengthOf(vector), Math.sqrt(VECTOR_DOUBT * total) * 0.5);
    for (let d = 0; d < DIMENSIONS; d++) vector[d] /= length;
    biases[at("known")] = 1;
    biases[at("count")] = Math.log1p(total) / 4;
    const weights = new Map<number, number>();
    this.#weighWords(sums, weights, biases);
    this.#weighNeighbours(sums, slotTotals, weights, biases);
    const features = Int32Array.from(weights.keys()).sort();
    return { biases, features, weights: Float32Array.from(features, (feature) => weights.get(feature) ?? 0), vector };
  }

  /** The context is reused by the next call. */
  #read({ text, start, end, section, weight }: Sample): WeightedContext {
    this.#reader.glance(text, { section, isFragment: true });
    const { note } = this.#reader;
    const { tokens } = note;
    if (start >= 0)
      return { context: this.#context.read(note, tokens.tokenAt(start), tokens.tokenAt(end - 1)), weight };
    return {
      context: this.#context.readCues(note),
      weight: weight * Math.max(1, (tokens.limit - MARGIN) / CUES_PER_SAMPLE),
    };
  }

  /** Finley's cosine centroid: the square root of the summed weights, times IDF, at unit length. */
  #weighWords(sums: ReadonlyMap<number, number>, weights: Map<number, number>, biases: Float32Array): void {
    const { idf, wordRates } = this.#model;
    const words = [...sums.keys()].filter((feature) => slotOf(feature) === Slot.BAG);
    const weightOf = (word: number): number => Math.sqrt((sums.get(word) ?? 0) * idf[word]);
    const kept = strongest(words, MOST_WORDS, weightOf);
    const length = Math.hypot(...kept.map(weightOf));
    for (const word of kept) {
      const weight = weightOf(word);
      weights.set(word, weight / length);
      // What any context would score, so that a centroid of common words gains nothing by it.
      biases[at("usualWords")] += (weight / length) * wordRates[word] * idf[word];
    }
  }

  /** The log of how much likelier each neighbour is beside this sense than anywhere, with Dirichlet smoothing. */
  #weighNeighbours(
    sums: ReadonlyMap<number, number>,
    slotTotals: Float64Array,
    weights: Map<number, number>,
    biases: Float32Array,
  ): void {
    const smoothing = (slot: number): number => SMOOTHING + slotTotals[slot] / 4;
    for (const [feature, count] of sums) {
      const slot = slotOf(feature);
      // A sample's own letter case is that of a long form, or of another short form.
      if (slot === Slot.BAG || slot === Slot.WRITING || count < slotTotals[slot] / 150) continue;
      const rate = Math.max(LEAST_RATE, this.#rateOf(slot, idOf(feature)));
      weights.set(feature, Math.log1p(count / (smoothing(slot) * rate)));
    }
    for (let slot = Slot.BAG + 1; slot < Slot.HEADING; slot++) {
      if (slot !== Slot.SECTION) biases[LIKENESS_OF_SLOT[slot]] -= Math.log1p(slotTotals[slot] / smoothing(slot));
    }
  }

  #rateOf(slot: number, id: number): number {
    if (slot === Slot.FRAME) return id === 0 ? 0.4 : FRAME_RATE;
    if (slot === Slot.SECTION || slot === Slot.HEADING) return HEADING_RATE;
    const likeness = LIKENESSES[LIKENESS_OF_SLOT[slot]];
    if (likeness === "class" || likeness === "nearestWord") return this.#classRates.get(id) ?? 0;
    return id === ZERO ? this.#digitRate : this.#model.wordRates[id];
  }
}

/** Each likeness of a context to a profile. */
export function compare({ biases, features, weights, vector }: Profile, context: ContextValues): Float32Array {
  const likenesses = biases.slice();
  if (features.length === 0) return likenesses;
  for (let n = 0; n < context.count; n++) {
    const feature = context.features[n];
    let [low, high] = [0, features.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (features[middle] < feature) low = middle + 1;
      else high = middle;
    }
    if (features[low] === feature) likenesses[likenessOf(feature)] += context.values[n] * weights[low];
  }
  for (let d = 0; d < DIMENSIONS; d++) likenesses[VECTOR] += vector[d] * context.vector[d];
  return likenesses;
}

export function applyWeights({ bias, weights, vector }: SenseWeights, context: ContextValues): number {
  let score = bias;
  for (let n = 0; n < context.count; n++) score += context.values[n] * (weights.get(context.features[n]) ?? 0);
  for (let d = 0; d < DIMENSIONS; d++) score += vector[d] * context.vector[d];
  return score;
}
