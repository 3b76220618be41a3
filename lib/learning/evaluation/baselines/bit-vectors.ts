// The operations of Kanerva's binary spatter code, on 10,000 bits packed 32 to an element.
import { seededRandom } from "../../training/random.ts";

const DIMENSIONS = 10_000;
const ELEMENTS = Math.ceil(DIMENSIONS / 32);
/** Votes are whole numbers: the heaviest vector of a bundle has this many. */
const MOST_VOTES = 31;
const ZEROS = new Int32Array(ELEMENTS);

export interface WeightedBits {
  bits: Int32Array;
  weight: number;
}

export function randomBits(seed: string): Int32Array {
  const bits = new Int32Array(ELEMENTS).map(seededRandom(seed));
  bits[ELEMENTS - 1] &= (1 << (DIMENSIONS % 32)) - 1;
  return bits;
}

/** The product of two vectors, which is also their quotient. */
export const bind = (a: Int32Array, b: Int32Array): Int32Array => a.map((element, n) => element ^ b[n]);

/**
 * The weighted majority in each dimension. The counts are kept a binary digit to a plane, so one operation serves 32
 * dimensions, and they start so that a majority carries into the top plane.
 */
export function bundle(vectors: readonly WeightedBits[]): Int32Array {
  if (vectors.length === 1) return vectors[0].bits;
  const heaviest = vectors.reduce((most, { weight }) => Math.max(most, weight), 0);
  const votes = vectors.map(({ weight }) => Math.round((MOST_VOTES * weight) / heaviest));
  const total = votes.reduce((sum, count) => sum + count, 0);
  const top = 32 - Math.clz32(total);
  const start = 2 ** top - (Math.floor(total / 2) + 1);
  let carries: Int32Array[] = [];
  const sum = new Int32Array(ELEMENTS);
  for (let plane = 0; ; plane++) {
    const addends = [...carries, ...vectors.filter((_, n) => (votes[n] >> plane) & 1).map(({ bits }) => bits)];
    sum.fill(-((start >> plane) & 1));
    carries = [];
    for (let n = 0; n < addends.length; n += 2) {
      carries.push(addPair(sum, addends[n], addends[n + 1] ?? ZEROS, scratchRow(n / 2)));
    }
    if (plane === top) return sum;
  }
}

const scratch: Int32Array[] = [];

/** Rows for carries, reused since allocating one costs more than adding. Row n is free once pair n is being added. */
function scratchRow(index: number): Int32Array {
  scratch[index] ??= new Int32Array(ELEMENTS);
  return scratch[index];
}

/** A full adder in every dimension: adds two vectors to `sum`, and returns what they carry to the next plane. */
function addPair(sum: Int32Array, a: Int32Array, b: Int32Array, carry: Int32Array): Int32Array {
  for (let n = 0; n < ELEMENTS; n++) {
    const half = a[n] ^ b[n];
    carry[n] = (a[n] & b[n]) | (half & sum[n]);
    sum[n] ^= half;
  }
  return carry;
}

export function hammingDistance(a: Int32Array, b: Int32Array): number {
  let distance = 0;
  for (let n = 0; n < ELEMENTS; n++) {
    let bits = a[n] ^ b[n];
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    distance += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return distance;
}
