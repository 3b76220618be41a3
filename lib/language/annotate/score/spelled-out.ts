import { MARGIN, type Tokens } from "../../text/tokens.ts";
import type { SenseTable } from "./sense-table.ts";

/** The words of a long form may stand in any order, with this many other tokens among them. */
const SLACK = 2;

/** Whether a note has a sense's long form anywhere: "mitral stenosis … the MS". Senses go by their number in the model. */
export class SpelledOut {
  readonly #tokens: Tokens;
  readonly #senses: SenseTable;
  /** A bit for each word id. */
  readonly #words: Int32Array;
  readonly #answers = new Map<number, boolean>();
  /** The places of each of the note's words, from the last back to 0, so that no search reads a long note through. */
  readonly #lastPlace: Int32Array;
  #placeBefore: Int32Array = new Int32Array();
  #isIndexed = false;
  #isChained = false;

  constructor(tokens: Tokens, senses: SenseTable, vocabularySize: number) {
    this.#tokens = tokens;
    this.#senses = senses;
    this.#words = new Int32Array(Math.ceil(vocabularySize / 32));
    this.#lastPlace = new Int32Array(vocabularySize);
  }

  restart(): void {
    this.#isIndexed = false;
    this.#isChained = false;
    if (this.#answers.size > 0) this.#answers.clear();
  }

  hasWord(id: number): boolean {
    if (!this.#isIndexed) this.#index();
    return id > 0 && (this.#words[id >> 5] & (1 << id)) !== 0;
  }

  /** The share of the sense's words that the note has somewhere. */
  shareOf(sense: number): number {
    const phrase = this.#senses.phrases[sense];
    let count = 0;
    for (let n = 0; n < phrase.length; n++) count += Number(this.hasWord(phrase[n]));
    return count && count / phrase.length;
  }

  has(sense: number): boolean {
    return this.hasWord(this.#senses.head[sense]) && this.#hasPhrase(sense);
  }

  #hasPhrase(sense: number): boolean {
    const phrase = this.#senses.phrases[sense];
    if (this.shareOf(sense) < 1) return false;
    return phrase.length === 1 || this.#answers.getOrInsertComputed(sense, () => this.#search(phrase));
  }

  #index(): void {
    const { id, limit } = this.#tokens;
    const words = this.#words.fill(0);
    for (let token = MARGIN; token < limit; token++) words[id[token] >> 5] |= 1 << id[token];
    this.#isIndexed = true;
  }

  #search(phrase: readonly number[]): boolean {
    if (!this.#isChained) this.#chain();
    const { id, limit } = this.#tokens;
    const reach = phrase.length - 1 + SLACK;
    const isNear = (word: number, token: number): boolean => {
      for (let near = Math.max(0, token - reach); near <= token + reach && near < limit; near++)
        if (id[near] === word) return true;
      return false;
    };
    for (let token = this.#lastPlace[phrase[0]]; token !== 0; token = this.#placeBefore[token])
      if (phrase.every((word) => isNear(word, token))) return true;
    return false;
  }

  #chain(): void {
    const { id, limit } = this.#tokens;
    if (this.#placeBefore.length < limit) this.#placeBefore = new Int32Array(id.length);
    const [lastPlace, placeBefore] = [this.#lastPlace, this.#placeBefore];
    for (let token = MARGIN; token < limit; token++) lastPlace[id[token]] = 0;
    for (let token = MARGIN; token < limit; token++) {
      placeBefore[token] = lastPlace[id[token]];
      lastPlace[id[token]] = token;
    }
    this.#isChained = true;
  }
}
