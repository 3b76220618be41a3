import { DIMENSIONS, type Model } from "../../model/model.ts";
import { WeightFinder } from "../../model/sparse-weights.ts";
import type { Form } from "../detect/forms.ts";
import type { Mention } from "../detect/mention.ts";
import { Context } from "./context.ts";
import type { Note } from "./note.ts";

const FULL_TOPIC_TOKENS = 150;
/** The vector does not bring back a sense that trails by this much. */
const OUT_OF_REACH = 12;

/** Four sums, so that no addition waits for the one before. */
function dot(vector: Float32Array, rows: Int8Array, at: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let e = 0;
  for (let d = 0; d < DIMENSIONS; d += 4) {
    a += vector[d] * rows[at + d];
    b += vector[d + 1] * rows[at + d + 1];
    c += vector[d + 2] * rows[at + d + 2];
    e += vector[d + 3] * rows[at + d + 3];
  }
  return a + b + c + e;
}

/** Turns scores into probabilities, in place. */
export function softmax(scores: number[]): number[] {
  let top = -Infinity;
  for (let n = 0; n < scores.length; n++) if (scores[n] > top) top = scores[n];
  let sum = 0;
  for (let n = 0; n < scores.length; n++) {
    scores[n] = Math.exp(scores[n] - top);
    sum += scores[n];
  }
  for (let n = 0; n < scores.length; n++) scores[n] /= sum;
  return scores;
}

export function leaderOf(scores: readonly number[]): number {
  let best = 0;
  for (let n = 1; n < scores.length; n++) if (scores[n] > scores[best]) best = n;
  return best;
}

export function leadOf(scores: readonly number[], candidate: number): number {
  let rival = -Infinity;
  for (let n = 0; n < scores.length; n++) if (n !== candidate && scores[n] > rival) rival = scores[n];
  return scores[candidate] - rival;
}

/** What a mention's whole context says of its candidates. */
export interface Fit {
  mention: Mention;
  /** The prior, the neighbours and the words of the window together, and the same with the vector. */
  byWords: number[];
  scores: number[];
  /** How much the context favours a plain word, whatever the form. */
  wordlike: number;
  /** The kind of neighbour on each side. */
  left: number;
  right: number;
}

/** The one scorer: for each sense a linear function of the context, added to its prior. Its parts go from cheap to dear. */
export class Scorer {
  /** The context of the last mention scored, its vector including the note's topic. */
  readonly context: Context;
  readonly #model: Model;
  readonly #weights: WeightFinder;
  readonly #anyForm: Form;

  constructor(model: Model, anyForm: Form) {
    this.#model = model;
    this.#weights = new WeightFinder(model);
    this.#anyForm = anyForm;
    this.context = new Context(model);
  }

  /** Each candidate's prior and what the nearest tokens add to it. */
  scoreNeighbours({ tokens }: Note, { form, priors, first, last }: Mention): number[] {
    const scores = priors.start.slice();
    this.#weights.addTo(scores, form.index, this.context.clear().addNeighbours(tokens, first, last), 0);
    return scores;
  }

  /** The mention's `scores` and what the words of the window add. The note must have its meanings. */
  scoreWords(note: Note, { form, first, last, scores: nearest }: Mention): number[] {
    const scores = nearest.slice();
    this.#weights.addTo(scores, form.index, this.context.clear().addWindow(note, first, last), 0);
    return scores;
  }

  /** The result of `scoreWords`, which must come just before, and what the vector adds. */
  scoreVector(note: Note, { form, first }: Mention, byWords: readonly number[]): number[] {
    const { blend, senseVectors } = this.#model;
    const { vector } = this.context.addVector();
    const topic = note.topicAt(first);
    // The topic of a short text is little more than the window again.
    const topicWeight = blend.topic * Math.min(1, note.tokens.limit / FULL_TOPIC_TOKENS);
    for (let d = 0; d < DIMENSIONS; d++) vector[d] += topicWeight * topic[d];
    const scores = byWords.slice();
    const { scale } = note.senses;
    const hopeless = form.isTaught ? -Infinity : scores[leaderOf(scores)] - OUT_OF_REACH;
    for (let n = 0, sense = form.firstSense; n < form.count; n++, sense++)
      if (scale[sense] !== 0 && scores[n] > hopeless)
        scores[n] += scale[sense] * dot(vector, senseVectors, (sense * DIMENSIONS) | 0);
    return scores;
  }

  /** Completes a fit, just after `scoreVector`. */
  fitOf({ tokens }: Note, mention: Mention, byWords: number[], scores: number[]): Fit {
    const { context } = this;
    const wordlike = [0];
    const from = context.count;
    context.addNeighbours(tokens, mention.first, mention.last);
    this.#weights.addTo(wordlike, this.#anyForm.index, context, from);
    return { mention, byWords, scores, wordlike: wordlike[0], left: context.left, right: context.right };
  }

  /** Adds all the rest of the context to the mention's `scores`. */
  fit(note: Note, mention: Mention): Fit {
    note.senses.learn(mention.form);
    const byWords = this.scoreWords(note, mention);
    return this.fitOf(note, mention, byWords, this.scoreVector(note, mention, byWords));
  }
}
