import { DIMENSIONS, type WordSpace } from "./model.ts";

/** Commoner words say nothing of a topic. */
export const LEAST_TOPICAL_IDF = 2;

const CELLS = DIMENSIONS / 4;
const BATCH = 32;
/** With each weight rounded, a batch's total stays within 257, so that 255 times it fits 16 bits. */
const BATCH_WEIGHT = 240;
const SIGN_BITS = 0x80808080 | 0;
const EVEN_BYTES = 0x00ff00ff;

function addLanes(sum: Float32Array, at: number, even: number, odd: number, step: number, zero: number): void {
  sum[at] += step * ((even & 0xffff) - zero);
  sum[at + 1] += step * ((odd & 0xffff) - zero);
  sum[at + 2] += step * ((even >>> 16) - zero);
  sum[at + 3] += step * ((odd >>> 16) - zero);
}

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
    for (let cell = 0; cell < CELLS; cell += 2) {
      let even = 0;
      let odd = 0;
      let nextEven = 0;
      let nextOdd = 0;
      for (let n = 0; n < count; n++) {
        const at = (offsets[n] + cell) | 0;
        const weight = steps[n];
        const bytes = cells[at] ^ SIGN_BITS;
        const nextBytes = cells[(at + 1) | 0] ^ SIGN_BITS;
        even = (even + Math.imul(bytes & EVEN_BYTES, weight)) | 0;
        odd = (odd + Math.imul((bytes >>> 8) & EVEN_BYTES, weight)) | 0;
        nextEven = (nextEven + Math.imul(nextBytes & EVEN_BYTES, weight)) | 0;
        nextOdd = (nextOdd + Math.imul((nextBytes >>> 8) & EVEN_BYTES, weight)) | 0;
      }
      addLanes(sum, 4 * cell, even, odd, step, zero);
      addLanes(sum, 4 * cell + 4, nextEven, nextOdd, step, zero);
    }
    this.#count = 0;
    this.#total = 0;
  }
}

export function lengthOf(vector: Float32Array): number {
  let squares = 0;
  for (let d = 0; d < DIMENSIONS; d += 4)
    squares +=
      vector[d] * vector[d] +
      vector[d + 1] * vector[d + 1] +
      (vector[d + 2] * vector[d + 2] + vector[d + 3] * vector[d + 3]);
  return Math.sqrt(squares);
}

/** Turns a sum of word vectors into its unit direction less the average context's, times `weight`. An empty sum stays zero. */
export function centre(sum: Float32Array, mean: Float32Array, weight = 1): void {
  const scale = 1 / lengthOf(sum);
  if (scale < Infinity) for (let d = 0; d < DIMENSIONS; d++) sum[d] = weight * (sum[d] * scale - mean[d]);
}
