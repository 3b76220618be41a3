import {
  CAPITAL_LETTER,
  characterClass,
  codeUnitsOf,
  DIGIT,
  foldedCode,
  learnCharactersAt,
  NEW_LINE,
  OTHER,
  SMALL_LETTER,
  SPACE,
  UNMET,
} from "./characters.ts";
import { countBelow } from "./count-below.ts";
import { extendHash, HASH_SEED, lookUp } from "./int-table.ts";
import * as Id from "./token-ids.ts";

/** Sentinels on each side of the text let a reader look this far past either end without a check. */
export const MARGIN = 3;

// CASI's and MIMIC's de-identification marks, then what follows the first letters of a URL or an e-mail address.
const PLACEHOLDER = /_%#[\w/ -]{1,30}#%_|\[\*\*[^\]\n]{0,80}\*\*\]/y;
const ADDRESS_TAIL = /(?::\/\/|@[\w-]{1,63}\.(?=[a-z]{2})|(?<=\bwww)\.(?=\w))[^\s<>"]*/iy;
const AT_SIGN = 64;
const UNDERSCORE = 95;
const SQUARE_BRACKET = 91;
const LETTER_W = 119;

const isDigit = (code: number): boolean => code >= Id.ZERO && code <= Id.NINE;

/**
 * A text as parallel arrays of tokens: runs of letters, numbers, single marks and line breaks.
 * The arrays are reused by the next `read`. Tokens stand from MARGIN up to `limit`.
 */
export class Tokens {
  text = "";
  limit: number = MARGIN;
  start: Int32Array = new Int32Array(1024);
  end: Int32Array = new Int32Array(1024);
  id: Int32Array = new Int32Array(1024);
  kind: Uint8Array = new Uint8Array(1024);
  /** Of a word's letters. It tells a plural from its singular, which has the same id. */
  hash: Int32Array = new Int32Array(1024);
  readonly #vocabulary: Int32Array;

  /** The vocabulary maps the hash of a folded word to its id. */
  constructor(vocabulary: Int32Array) {
    this.#vocabulary = vocabulary;
  }

  /** `edge` is what stands beyond the ends: a line break for a whole note, EDGE for a fragment. */
  read(text: string, edge: number = Id.LINE_BREAK): this {
    this.text = text;
    this.limit = 0;
    for (let n = 0; n < MARGIN; n++) this.#push(-1, -1, n === MARGIN - 1 ? edge : Id.EDGE, Id.BREAK);
    this.#split(codeUnitsOf(text), text.length);
    this.#lookUpWords();
    const beyond = text.length + 1;
    for (let n = 0; n < MARGIN; n++) this.#push(beyond, beyond, n === 0 ? edge : Id.EDGE, Id.BREAK);
    this.limit -= MARGIN;
    return this;
  }

  /** No space stands between this token and the one before it. */
  isGlued(token: number): boolean {
    return this.start[token] === this.end[token - 1];
  }

  lengthOf(token: number): number {
    return this.end[token] - this.start[token];
  }

  slice(first: number, last: number = first): string {
    return this.text.slice(this.start[first], this.end[last]);
  }

  /** The first token that ends after the offset. */
  tokenAt(offset: number): number {
    return MARGIN + countBelow(this.limit - MARGIN, (at) => this.end[MARGIN + at] <= offset);
  }

  #split(codes: Uint16Array, length: number): void {
    for (let at = this.#readWords(codes, 0); at < length; at = this.#readWords(codes, at)) {
      const type = characterClass[codes[at]];
      if (type === OTHER) at = this.#readMark(at, codes[at]);
      else if (type === DIGIT) at = this.#readNumber(codes, at);
      else if (type === NEW_LINE) {
        const isRepeated = this.kind[this.limit - 1] === Id.BREAK && this.id[this.limit - 1] === Id.LINE_BREAK;
        if (!isRepeated) this.#push(at, at + 1, Id.LINE_BREAK, Id.BREAK);
        at++;
      } else if (this.limit === this.id.length) this.#grow();
      else learnCharactersAt(codes, at);
    }
  }

  /** Reads words and spaces for as long as no call is needed, which lets the compiler keep all in registers. */
  #readWords(codes: Uint16Array, from: number): number {
    const { start, end, hash: hashes, kind } = this;
    const classes = characterClass;
    const folded = foldedCode;
    let token = this.limit | 0;
    let at = from | 0;
    while (token < kind.length) {
      let type = classes[codes[at]];
      if (type === SPACE) {
        at = (at + 1) | 0;
        continue;
      }
      if (type === UNMET || type > CAPITAL_LETTER) break;
      const opensWithCapital = type - SMALL_LETTER;
      let after = at;
      let capitals = 0;
      let hash = HASH_SEED;
      let code = codes[at];
      do {
        capitals = (capitals + type - SMALL_LETTER) | 0;
        hash = extendHash(hash, folded[code]);
        after = (after + 1) | 0;
        code = codes[after];
        type = classes[code];
      } while ((type - SMALL_LETTER) >>> 0 < 2);
      if (type === UNMET) break;
      start[token] = at;
      end[token] = after;
      hashes[token] = hash;
      if (capitals === 0) kind[token] = Id.LOWER;
      else if (capitals === after - at) kind[token] = Id.UPPER;
      else kind[token] = capitals === opensWithCapital ? Id.TITLE : Id.MIXED;
      token++;
      at = (after + Number(type === SPACE)) | 0;
    }
    this.limit = token;
    return at;
  }

  /** In a loop of their own, the reads from the large table overlap. */
  #lookUpWords(): void {
    const { id, kind, hash, limit } = this;
    const vocabulary = this.#vocabulary;
    for (let token = MARGIN; token < limit; token++)
      if (kind[token] <= Id.MIXED) id[token] = Math.max(Id.UNSEEN_WORD, lookUp(vocabulary, hash[token]));
  }

  #readNumber(codes: Uint16Array, start: number): number {
    let end = start + 1;
    while (isDigit(codes[end])) end++;
    let id = end - start === 1 ? foldedCode[codes[start]] : Math.min(end - start, Id.MANY_DIGITS);
    if (codes[end] === Id.FULL_STOP && isDigit(codes[end + 1])) {
      id = Id.DECIMAL;
      end++;
      while (isDigit(codes[end])) end++;
    }
    this.#push(start, end, id, Id.NUMBER);
    return end;
  }

  #readMark(start: number, code: number): number {
    const { text } = this;
    if (code === UNDERSCORE || code === SQUARE_BRACKET) {
      PLACEHOLDER.lastIndex = start;
      const mark = PLACEHOLDER.exec(text)?.[0];
      if (mark) {
        this.#push(start, start + mark.length, /name/i.test(mark) ? Id.NAME_MARK : Id.OPAQUE_TEXT, Id.OPAQUE);
        return start + mark.length;
      }
    } else if (this.end[this.limit - 1] === start && this.#mayOpenAddress(start, code)) {
      ADDRESS_TAIL.lastIndex = start;
      if (ADDRESS_TAIL.test(text)) return this.#swallowAddress(ADDRESS_TAIL.lastIndex);
    }
    const folded = foldedCode[code];
    this.#push(start, start + 1, folded < Id.FIRST_WORD ? folded : Id.SYMBOL, Id.MARK);
    return start + 1;
  }

  #mayOpenAddress(at: number, code: number): boolean {
    if (code === Id.FULL_STOP) return foldedCode[this.text.charCodeAt(at - 1)] === LETTER_W;
    return code === AT_SIGN || code === Id.COLON;
  }

  /** Joins the tokens of an address's first part with its tail. */
  #swallowAddress(end: number): number {
    let first = this.limit - 1;
    while (this.isGlued(first) && /^[\w.+-]/.test(this.slice(first - 1))) first--;
    this.limit = first;
    this.#push(this.start[first], end, Id.OPAQUE_TEXT, Id.OPAQUE);
    return end;
  }

  #push(start: number, end: number, id: number, kind: number): void {
    const token = this.limit++;
    if (token === this.id.length) this.#grow();
    this.start[token] = start;
    this.end[token] = end;
    this.id[token] = id;
    this.kind[token] = kind;
  }

  #grow(): void {
    const doubled = <T extends Int32Array | Uint8Array>(old: T, Type: new (length: number) => T): T => {
      const grown = new Type(old.length * 2);
      grown.set(old);
      return grown;
    };
    this.start = doubled<Int32Array>(this.start, Int32Array);
    this.end = doubled<Int32Array>(this.end, Int32Array);
    this.id = doubled<Int32Array>(this.id, Int32Array);
    this.hash = doubled<Int32Array>(this.hash, Int32Array);
    this.kind = doubled<Uint8Array>(this.kind, Uint8Array);
  }
}
