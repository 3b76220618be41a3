import { DIMENSIONS, type WordSpace } from "./model.ts";

/** Commoner words say nothing of a topic. */
export const LEAST_TOPICAL_IDF = 2;

const CELLS = DIMENSIONS / 4;
const BATCH = 32;
/** With each weight rounded, a batch's total stays within 257, so that 255 times it fits 16 bits. */
const BATCH_WEIGHT = 240;
const SIGN_BITS = 0x80808080 | 0;
const EVEN_BYTES = 0x00ff00ff;

/**
 * A weighted sum of word vectors. This is the scorer's hottest loop, so it reads four bytes at once and adds
 * them in 16-bit lanes, with the weights rounded to small whole numbers.
 */
export class VectorSum {
  readonly #cells: Int32Array;
  readonly #offsets = new Int32Array(BATCH);
  readonly #weights = new Float32Array(BATCH);
  readonly #steps = new Int32Array(BATCH);
  #sum: Float32Array = new Float32Array();
  #count = 0;
  #total = 0;

  constructor({ wordVectors }: WordSpace) {
    this.#cells = new Int32Array(wordVectors.buffer, wordVectors.byteOffset, wordVectors.length / 4);
  }

  /** The words that follow are added to `sum`, which is complete after `finish`. */
  into(sum: Float32Array): void {
    this.#sum = sum;
  }

  add(word: number, weight: number): void {
    if (word * CELLS >= this.#cells.length) return;
    this.#offsets[this.#count] = word * CELLS;
    this.#weights[this.#count] = weight;
    this.#total += weight;
    if (++this.#count === BATCH) this.finish();
  }

  finish(): void {
    const cells = this.#cells;
    const offsets = this.#offsets;
    const steps = this.#steps;
    const sum = this.#sum;
    const count = this.#count;
    if (count === 0) return;
    const step = this.#total / BATCH_WEIGHT;
    let zero = 0;
    for (let n = 0; n < count; n++) {
      steps[n] = this.#weights[n] / step + 0.5;
      zero += 128 * steps[n];
    }
    for (let cell = 0; cell < CELLS; cell++) {
      let even = 0;
      let odd = 0;
      for (let n = 0; n < count; n++) {
        const bytes = cells[offsets[n] + cell] ^ SIGN_BITS;
        even = (even + Math.imul(bytes & EVEN_BYTES, steps[n])) | 0;
        odd = (odd + Math.imul((bytes >>> 8) & EVEN_BYTES, steps[n])) | 0;
      }
      sum[4 * cell] += step * ((even & 0xffff) - zero);
      sum[4 * cell + 1] += step * ((odd & 0xffff) - zero);
      sum[4 * cell + 2] += step * ((even >>> 16) - zero);
      sum[4 * cell + 3] += step * ((odd >>> 16) - zero);
    }
    this.#count = 0;
    this.#total = 0;
  }
}

export function lengthOf(vector: Float32Array): number {
  let squares = 0;
  for (let d = 0; d < vector.length; d++) squares += vector[d] * vector[d];
  return Math.sqrt(squares);
}

/** Turns a sum of word vectors into its unit direction less the average context's, times `weight`. An empty sum stays zero. */
export function centre(sum: Float32Array, mean: Float32Array, weight = 1): void {
  const scale = 1 / lengthOf(sum);
  if (scale < Infinity) for (let d = 0; d < DIMENSIONS; d++) sum[d] = weight * (sum[d] * scale - mean[d]);
}
