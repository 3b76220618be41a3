import type { Model } from "../../model/model.ts";
import { FIRST_WORD } from "../../text/token-ids.ts";
import { MARGIN, Tokens } from "../../text/tokens.ts";
import type { Form } from "../detect/forms.ts";

/** In place of a word id: the abbreviation has a meaning, and nothing is known of its words. */
export const NO_WORDS = -1;

const LEAST_PHRASE_IDF = 0.7;

/** What scoring reads of each sense, by its number in the model. A form's senses stand side by side, as they are read together. */
export class SenseTable {
  /** The rarest word of its expansion, or NO_WORDS, and the next rarest, or 0. They stand for it beside other mentions. */
  readonly head: Int32Array;
  readonly second: Int32Array;
  /** The words of its expansion, the rarest first, and their summed IDF. */
  readonly phrases: (readonly number[])[];
  readonly rarity: Float32Array;
  readonly scale: Float32Array;
  /** The logarithms of one more than its labels and its samples. */
  readonly labels: Float32Array;
  readonly samples: Float32Array;
  readonly #idf: Float32Array;
  readonly #scratch: Tokens;

  constructor({ firstSense, idf, vocabulary }: Model) {
    // The last place is for the form that stands for all others, where a model lacks it.
    const size = firstSense[firstSense.length - 1] + 1;
    this.head = new Int32Array(size);
    this.second = new Int32Array(size);
    this.phrases = new Array(size);
    this.rarity = new Float32Array(size);
    this.scale = new Float32Array(size);
    this.labels = new Float32Array(size);
    this.samples = new Float32Array(size);
    this.#idf = idf;
    this.#scratch = new Tokens(vocabulary);
  }

  /** Fills in a form's senses, if that has not been done. */
  learn({ firstSense, senses, plain }: Form): void {
    if (this.head[firstSense] !== 0) return;
    const idf = this.#idf;
    for (const [n, { expansion, scale, labels = 0, samples }] of senses.entries()) {
      const sense = firstSense + n;
      const words = n === plain ? [] : this.#wordsOf(expansion);
      this.head[sense] = words[0] ?? NO_WORDS;
      this.second[sense] = words[1] ?? 0;
      this.phrases[sense] = words.filter((word) => idf[word] >= LEAST_PHRASE_IDF);
      this.rarity[sense] = this.phrases[sense].reduce((sum, word) => sum + idf[word], 0);
      this.scale[sense] = scale;
      this.labels[sense] = Math.log1p(labels);
      this.samples[sense] = Math.log1p(samples);
    }
  }

  /** By insertion, which is quickest for so few. */
  #wordsOf(expansion: string): number[] {
    const { id, limit } = this.#scratch.read(expansion);
    const words: number[] = [];
    for (let token = MARGIN; token < limit; token++) {
      if (id[token] < FIRST_WORD || words.includes(id[token])) continue;
      let at = words.length;
      for (; at > 0 && this.#idf[words[at - 1]] < this.#idf[id[token]]; at--) words[at] = words[at - 1];
      words[at] = id[token];
    }
    return words;
  }
}
