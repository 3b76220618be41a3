import type { Meaning } from "../../model/meanings.ts";
import { MARGIN, type Tokens } from "../../text/tokens.ts";

/** The words of a long form may stand in any order, with this many other tokens among them. */
const SLACK = 2;

/** Whether a note has a sense's long form anywhere: "mitral stenosis … the MS". */
export class SpelledOut {
  readonly #tokens: Tokens;
  /** By word id: the number of the last note that had the word. */
  readonly #lastSeen: Uint32Array;
  readonly #answers = new Map<Meaning, boolean>();
  #note = 0;
  #isIndexed = false;

  constructor(tokens: Tokens, vocabularySize: number) {
    this.#tokens = tokens;
    this.#lastSeen = new Uint32Array(vocabularySize);
  }

  restart(): void {
    this.#isIndexed = false;
    if (this.#answers.size > 0) this.#answers.clear();
  }

  hasWord(id: number): boolean {
    if (!this.#isIndexed) this.#index();
    return this.#lastSeen[id] === this.#note;
  }

  /** The share of the meaning's words that the note has somewhere. */
  shareOf({ phrase }: Meaning): number {
    let count = 0;
    for (let n = 0; n < phrase.length; n++) count += Number(this.hasWord(phrase[n]));
    return count && count / phrase.length;
  }

  has(meaning: Meaning): boolean {
    if (meaning.phrase.length === 0 || !this.hasWord(meaning.phrase[0]) || this.shareOf(meaning) < 1) return false;
    return this.#answers.getOrInsertComputed(meaning, () => this.#search(meaning));
  }

  #index(): void {
    const { id, limit } = this.#tokens;
    const note = ++this.#note;
    for (let token = MARGIN; token < limit; token++) this.#lastSeen[id[token]] = note;
    this.#isIndexed = true;
  }

  #search({ phrase }: Meaning): boolean {
    const ids = this.#tokens.id.subarray(0, this.#tokens.limit);
    const reach = phrase.length - 1 + SLACK;
    for (let at = ids.indexOf(phrase[0]); at >= 0; at = ids.indexOf(phrase[0], at + 1)) {
      const near = ids.subarray(Math.max(0, at - reach), at + reach + 1);
      if (phrase.every((word) => near.includes(word))) return true;
    }
    return false;
  }
}
