import { type FormTrie, goesOn } from "../../lexicon/form-trie.ts";
import { CONTINUES_FORM, type Model, type Shortcut } from "../../model/model.ts";
import { COMMA, FULL_STOP, MARK, MIXED } from "../../text/token-ids.ts";
import type { Tokens } from "../../text/tokens.ts";
import { frameAt, isAmongFrames } from "./frames.ts";

export const EVERY_FRAME: Shortcut["frames"] = [-1, -1];

interface PlainWord {
  length: number;
  /** Where its letters lead in the trie. */
  node: number;
  /** The frames in which it is no abbreviation by itself. */
  frames: Shortcut["frames"];
}

const SPACE = 32;

/** Remembers everyday words in small letters, such as `in`, so that most of their mentions are passed over at once. */
export class PlainWords {
  readonly #model: FormTrie & Pick<Model, "wordFlags">;
  readonly #tokens: Tokens;
  /** By word id and kind (LOWER or TITLE): a place in `words`. */
  readonly #places: Uint16Array;
  readonly #words: PlainWord[] = [{ length: 0, node: 0, frames: EVERY_FRAME }];

  constructor(model: Model, tokens: Tokens) {
    this.#model = model;
    this.#tokens = tokens;
    this.#places = new Uint16Array(2 * model.wordFlags.length);
  }

  knows(token: number): boolean {
    return this.#places[2 * this.#tokens.id[token] + this.#tokens.kind[token]] !== 0;
  }

  add(token: number, node: number, frames: Shortcut["frames"]): void {
    const tokens = this.#tokens;
    if (this.#words.length === 2 ** 16) return;
    this.#places[2 * tokens.id[token] + tokens.kind[token]] = this.#words.length;
    this.#words.push({ length: tokens.lengthOf(token), node, frames });
  }

  /** The word is plain here, and opens no longer form. */
  has(token: number): boolean {
    const tokens = this.#tokens;
    const { id, kind, start, end } = tokens;
    // A plural shares its singular's id.
    const { length, node, frames } = this.#words[this.#places[2 * id[token] + kind[token]]];
    if (length !== end[token] - start[token]) return false;
    if (frames !== EVERY_FRAME && !isAmongFrames(frames, frameAt(tokens, token, token))) return false;
    const next = token + 1;
    if (start[next] !== end[token]) {
      const isOtherWord = kind[next] <= MIXED && !(this.#model.wordFlags[id[next]] & CONTINUES_FORM);
      return isOtherWord || !goesOn(this.#model, node, SPACE);
    }
    if (id[next] === FULL_STOP) return length > 2;
    return id[next] === COMMA || (kind[next] === MARK && id[next] > 35 && !goesOn(this.#model, node, id[next]));
  }
}
