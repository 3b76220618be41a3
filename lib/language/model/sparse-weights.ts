// A form's weights are sorted by key: the feature, scrambled so that the keys spread evenly, and then the sense.
// An even spread lets a small index say where a key stands.

const SENSE_BITS = 7;
export const MOST_SENSES: number = 2 ** SENSE_BITS - 1;
const FEATURE_BITS = 24;
const FEATURE_MASK = 2 ** FEATURE_BITS - 1;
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

/** The index has between 8 and 16 bits for each entry of a form, which leaves few false alarms. */
const SPARE_BITS = 3;
const BITS_PER_CELL = 5;

/** Looks up weights. Most features have none, so each form that is used gets a bitmap of those that may. */
export class WeightFinder {
  readonly #packed: SparseWeights;
  /** For each form: where its cells start, and the shift that turns a key into the number of its bit. */
  readonly #places: Int32Array;
  /** Pairs of 32 bits and the first entry that has one of them. */
  #cells = new Int32Array(2 ** 14);
  #used = 0;
  /** More than a context has features. */
  readonly #found = new Int32Array(2 * 256);

  constructor(packed: SparseWeights) {
    this.#packed = packed;
    this.#places = new Int32Array(2 * packed.firstWeight.length);
  }

  /** Adds to each sense's score what the features from the index `from` on are worth to it. */
  addTo(scores: number[], form: number, { features, values, count }: Features, from: number): void {
    if (form < 0) return;
    if (this.#places[2 * form + 1] === 0) this.#index(form);
    const first = this.#places[2 * form];
    const shift = this.#places[2 * form + 1];
    const cells = this.#cells;
    const found = this.#found;
    let size = 0;
    // With no branch in this loop, its reads from memory overlap.
    for (let n = from; n < count; n++) {
      const bit = keyOf(features[n]) >> shift;
      const cell = (first + 2 * (bit >> BITS_PER_CELL)) | 0;
      found[size] = n;
      found[size + 1] = cells[cell + 1];
      size = (size + 2 * ((cells[cell] >> bit) & 1)) | 0;
    }
    const { firstWeight, weightKeys, weights } = this.#packed;
    const limit = firstWeight[form + 1] | 0;
    const isEven = weights.byteLength !== weights.length;
    // So do those of this one, which takes the first step of each search and has the memory at hand for the rest.
    for (let hit = 0; hit < size; hit += 2) {
      const at = found[hit + 1];
      found[hit + 1] = at + (Number(weightKeys[at] < keyOf(features[found[hit]])) | Number(weights[at] === 0));
    }
    for (let hit = 0; hit < size; hit += 2) {
      const key = keyOf(features[found[hit]]);
      const value = values[found[hit]];
      for (let at = found[hit + 1]; at < limit; at = (at + 1) | 0) {
        const sense = (weightKeys[at] - key) | 0;
        if (sense > MOST_SENSES) break;
        if (sense >= 0) scores[sense] += value * weightOf(weights[at], isEven);
      }
    }
  }

  #index(form: number): void {
    const { firstWeight, weightKeys } = this.#packed;
    const [start, limit] = [firstWeight[form] | 0, firstWeight[form + 1] | 0];
    const bits = Math.min(FEATURE_BITS, Math.max(BITS_PER_CELL, 32 - Math.clz32(limit - start) + SPARE_BITS));
    const [first, shift] = [this.#used, FEATURE_BITS + SENSE_BITS - bits];
    this.#used += 2 << (bits - BITS_PER_CELL);
    if (this.#used > this.#cells.length) this.#cells = new Int32Array(this.#cells.buffer.transfer(8 * this.#used));
    const cells = this.#cells;
    for (let at = limit - 1; at >= start; at--) {
      const bit = weightKeys[at] >> shift;
      const cell = first + 2 * (bit >> BITS_PER_CELL);
      cells[cell] |= 1 << bit;
      cells[cell + 1] = at;
    }
    this.#places[2 * form] = first;
    this.#places[2 * form + 1] = shift;
  }
}
