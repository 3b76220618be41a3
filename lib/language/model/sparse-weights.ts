// A form's weights are sorted by key: the feature, scrambled so that the keys spread evenly, and then the sense.
// An even spread lets a look-up work out where a key stands, with no index.

const SENSE_BITS = 7;
export const MOST_SENSES: number = 2 ** SENSE_BITS - 1;
const FEATURE_MASK = 2 ** 24 - 1;
const KEY_RANGE = 2 ** 31;
/** Each other's inverse, modulo 2^24. */
const SCRAMBLE = 0x9e3779;
const UNSCRAMBLE = 0xb382c9;
/** A weight is stored in a byte as its signed square root, which is finest where most weights are. */
const SQUARE_STEP = 1 / 700;
const MOST_STEPS = 127;
/** Format 1 has 16 bits and even steps. */
const EVEN_STEP = 1 / 512;

export interface SparseWeights {
  /** For each form, where its entries start. */
  firstWeight: Uint32Array;
  weightKeys: Int32Array;
  weights: Int8Array | Int16Array;
}

interface Features {
  count: number;
  features: Int32Array;
  values: Float32Array;
}

/** More than a context has features. */
const guesses = new Int32Array(256);

const keyOf = (feature: number): number => (Math.imul(feature, SCRAMBLE) & FEATURE_MASK) << SENSE_BITS;

const weightOf = (steps: number, isEven: boolean): number =>
  steps * (isEven ? EVEN_STEP : SQUARE_STEP * Math.abs(steps));

/** Takes, for each form and each of its senses, the weights by feature. */
export function packWeights(forms: readonly (readonly ReadonlyMap<number, number>[])[]): SparseWeights {
  const firstWeight = new Uint32Array(forms.length + 1);
  // One number for the key and the weight, as a typed array sorts many times faster than pairs do.
  const entries = new Float64Array(forms.flat().reduce((sum, { size }) => sum + size, 0));
  let count = 0;
  for (const [form, senses] of forms.entries()) {
    for (const [n, sense] of senses.entries()) {
      for (const [feature, weight] of sense) {
        const steps = Math.sign(weight) * Math.min(MOST_STEPS, Math.round(Math.sqrt(Math.abs(weight) / SQUARE_STEP)));
        if (steps !== 0) entries[count++] = (keyOf(feature) | n) * 2 ** 8 + (steps & 0xff);
      }
    }
    entries.subarray(firstWeight[form], count).sort();
    firstWeight[form + 1] = count;
  }
  const weightKeys = new Int32Array(count);
  for (let entry = 0; entry < count; entry++) weightKeys[entry] = entries[entry] / 2 ** 8;
  // The conversion keeps each number's low 8 bits.
  return { firstWeight, weightKeys, weights: new Int8Array(entries.subarray(0, count)) };
}

export function unpackWeights(packed: SparseWeights, form: number, senseCount: number): Map<number, number>[] {
  const senses = Array.from({ length: senseCount }, () => new Map<number, number>());
  for (let entry = packed.firstWeight[form]; entry < packed.firstWeight[form + 1]; entry++) {
    const key = packed.weightKeys[entry];
    const feature = Math.imul(key >> SENSE_BITS, UNSCRAMBLE) & FEATURE_MASK;
    senses[key & MOST_SENSES].set(feature, weightOf(packed.weights[entry], packed.weights.BYTES_PER_ELEMENT === 2));
  }
  return senses;
}

/** Adds to each sense's score what the features from the index `from` on are worth to it. */
export function addSparseWeights(
  { firstWeight, weightKeys, weights }: SparseWeights,
  form: number,
  { features, values, count }: Features,
  from: number,
  scores: number[],
): void {
  const start = firstWeight[form] | 0;
  const limit = firstWeight[form + 1] | 0;
  if (start === limit) return;
  const isEven = weights.byteLength !== weights.length;
  const density = (limit - start) / KEY_RANGE;
  // The guesses come first, in a loop with no branches, so that their reads from memory overlap.
  for (let n = from; n < count; n++) {
    const key = keyOf(features[n]);
    const at = start + ((key * density) | 0);
    guesses[n] = at + (((key - weightKeys[at]) * density) | 0);
  }
  for (let n = from; n < count; n++) {
    const key = keyOf(features[n]);
    let at = Math.max(start, Math.min(limit, guesses[n]));
    while (at > start && weightKeys[at - 1] >= key) at--;
    while (at < limit && weightKeys[at] < key) at++;
    for (; at < limit && weightKeys[at] - key <= MOST_SENSES; at++) {
      scores[weightKeys[at] - key] += values[n] * weightOf(weights[at], isEven);
    }
  }
}
