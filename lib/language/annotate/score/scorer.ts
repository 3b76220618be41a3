import { DIMENSIONS, type Model } from "../../model/model.ts";
import { addSparseWeights } from "../../model/sparse-weights.ts";
import type { Form } from "../detect/forms.ts";
import type { Mention } from "../detect/mention.ts";
import { Context } from "./context.ts";
import type { Note } from "./note.ts";

const FULL_TOPIC_TOKENS = 150;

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

export function leadOf(scores: readonly number[], candidate: number): number {
  let rival = -Infinity;
  for (let n = 0; n < scores.length; n++) if (n !== candidate && scores[n] > rival) rival = scores[n];
  return scores[candidate] - rival;
}

/** What a mention's whole context says of its candidates. */
export interface Fit {
  mention: Mention;
  /** The prior, the neighbours, the words of the window and the vector together. */
  scores: number[];
  /** The vector's part of each score. */
  byVector: number[];
  /** How much the context favours a plain word, whatever the form. */
  wordlike: number;
  /** The kind of neighbour on each side. */
  left: number;
  right: number;
}

/** The one scorer: for each sense a linear function of the context, added to its prior. */
export class Scorer {
  /** The context of the last mention scored, its vector including the note's topic. */
  readonly context: Context;
  readonly #model: Model;
  readonly #anyForm: Form;

  constructor(model: Model, anyForm: Form) {
    this.#model = model;
    this.#anyForm = anyForm;
    this.context = new Context(model);
  }

  /** Each candidate's prior and what the nearest tokens add to it. */
  scoreNeighbours({ tokens }: Note, { form, priors, first, last }: Mention): number[] {
    const scores = priors.scores.slice();
    for (let n = 0; n < form.senses.length; n++) scores[n] += form.senses[n].bias;
    this.context.readNeighbours(tokens, first, last);
    addSparseWeights(this.#model, form.index, this.context, 0, scores);
    return scores;
  }

  /** Adds the rest of the context to the mention's `scores`. The note must have its meanings. */
  fit(note: Note, mention: Mention): Fit {
    const { blend, senseVectors, firstSense } = this.#model;
    const { context } = this;
    const { form, first, last } = mention;
    const scores = mention.scores.slice();
    context.readNeighbours(note.tokens, first, last);
    const wordlike = [0];
    addSparseWeights(this.#model, this.#anyForm.index, context, 0, wordlike);
    const scored = context.count;
    const { vector, left, right } = context.addWindow(note, first, last);
    addSparseWeights(this.#model, form.index, context, scored, scores);
    const topic = note.topicAt(first);
    // The topic of a short text is little more than the window again.
    const topicWeight = blend.topic * Math.min(1, note.tokens.limit / FULL_TOPIC_TOKENS);
    for (let d = 0; d < DIMENSIONS; d++) vector[d] += topicWeight * topic[d];
    const byVector = form.senses.map(({ scale }, n) => {
      const score = scale && scale * dot(vector, senseVectors, ((firstSense[form.index] + n) * DIMENSIONS) | 0);
      scores[n] += score;
      return score;
    });
    return { mention, scores, byVector, wordlike: wordlike[0], left, right };
  }
}
