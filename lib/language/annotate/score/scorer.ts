import { DIMENSIONS, type Model } from "../../model/model.ts";
import { addSparseWeights } from "../../model/sparse-weights.ts";
import type { Mention } from "../detect/detector.ts";
import { Context } from "./context.ts";
import type { Note } from "./note.ts";

/** A sense this likely beforehand, which its neighbours leave this far ahead, is seldom overturned by the rest. */
const SAFE_PRIOR = 0.95;
const SAFE_LEAD = 1.5;
/** A plain word needs no confidence, so it may be less likely beforehand if it is further ahead. */
const SAFE_PLAIN_LEAD = 3.5;

const FULL_TOPIC_TOKENS = 150;

function leadOf(scores: readonly number[], sense: number): number {
  let rival = -Infinity;
  for (let n = 0; n < scores.length; n++) if (n !== sense && scores[n] > rival) rival = scores[n];
  return scores[sense] - rival;
}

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

/** The likeliest listed sense other than the one `except`, or -1 if none is possible. */
export function bestSense(chances: readonly number[], except = -1): number {
  let best = -1;
  for (let n = 0; n < chances.length - 1; n++)
    if (n !== except && chances[n] > (best < 0 ? 0 : chances[best])) best = n;
  return best;
}

/** The one scorer: for each sense a linear function of the context, added to its prior. */
export class Scorer {
  /** The context of the last mention scored, its vector including the note's topic. */
  readonly context: Context;
  readonly #model: Model;

  constructor(model: Model) {
    this.#model = model;
    this.context = new Context(model);
  }

  /** A score for each of the form's senses, and last for a sense that is not listed. */
  score(note: Note, mention: Mention): number[] {
    return this.#addWindow(note, mention, this.#scoreNeighbours(note, mention));
  }

  /** The scores as probabilities, reading no more of the note than it must to pass or fail the threshold. */
  chances(note: Note, mention: Mention, threshold: number): number[] {
    const { chances, favourite, certain } = mention.priors;
    const isEnough = favourite === mention.form.plain || chances[favourite] >= threshold;
    if (certain !== undefined && (isEnough || mention.form.senses.length === 1)) return chances;
    const scores = this.#scoreNeighbours(note, mention);
    const lead = leadOf(scores, favourite);
    if (isEnough && chances[favourite] >= SAFE_PRIOR && lead >= SAFE_LEAD) return chances;
    if (favourite === mention.form.plain && lead >= SAFE_PLAIN_LEAD) return softmax(scores);
    return softmax(this.#addWindow(note, mention, scores));
  }

  #scoreNeighbours({ tokens }: Note, { form, priors, first, last }: Mention): number[] {
    const scores = priors.scores.slice();
    for (let n = 0; n < form.senses.length; n++) scores[n] += form.senses[n].bias;
    this.context.readNeighbours(tokens, first, last);
    addSparseWeights(this.#model, form.index, this.context, 0, scores);
    return scores;
  }

  #addWindow(note: Note, { form, first, last }: Mention, scores: number[]): number[] {
    const { blend, senseVectors, firstSense } = this.#model;
    const scored = this.context.count;
    const { vector } = this.context.addWindow(note.tokens, first, last, note.sections.sectionAt(first));
    addSparseWeights(this.#model, form.index, this.context, scored, scores);
    const topic = note.topicAt(first);
    // The topic of a short text is little more than the window again.
    const topicWeight = blend.topic * Math.min(1, note.tokens.limit / FULL_TOPIC_TOKENS);
    for (let d = 0; d < DIMENSIONS; d++) vector[d] += topicWeight * topic[d];
    for (let n = 0; n < form.senses.length; n++) {
      const sense = form.senses[n];
      const at = ((firstSense[form.index] + n) * DIMENSIONS) | 0;
      scores[n] += sense.scale * dot(vector, senseVectors, at);
    }
    return scores;
  }
}
