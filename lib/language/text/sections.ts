import { ABSENT, lookUp } from "./int-table.ts";
import { phraseHash } from "./phrases.ts";
import { BREAK, COLON, LINE_BREAK, MARK } from "./token-ids.ts";
import { MARGIN, type Tokens } from "./tokens.ts";

const LONGEST_HEADING = 7;

/** Follows the headings of a text from its start. Tokens must be asked for in order. */
export class SectionCursor {
  readonly #tokens: Tokens;
  readonly #headings: Int32Array;
  #next: number = MARGIN;
  #opening: number = ABSENT;
  #section: number = ABSENT;

  constructor(tokens: Tokens, headings: Int32Array) {
    this.#tokens = tokens;
    this.#headings = headings;
  }

  /** `opening` is the section that the text starts in. */
  restart(opening: number): void {
    this.#opening = opening;
    this.rewind();
  }

  rewind(): void {
    this.#next = MARGIN;
    this.#section = this.#opening;
  }

  /** The section of the last heading before the token. A mention is not its own heading. */
  sectionAt(token: number): number {
    const { id } = this.#tokens;
    for (; this.#next < token; this.#next++) {
      if (id[this.#next - 1] !== LINE_BREAK) continue;
      const section = this.#headingAt(this.#next);
      if (section !== ABSENT) this.#section = section;
    }
    return this.#section;
  }

  /** A heading opens a line, and a colon or the line's end closes it. */
  #headingAt(lineStart: number): number {
    const { id, kind } = this.#tokens;
    const first = kind[lineStart] === MARK ? lineStart + 1 : lineStart;
    for (let end = first; end <= first + LONGEST_HEADING; end++) {
      if (id[end] === COLON || kind[end] === BREAK) return lookUp(this.#headings, phraseHash(this.#tokens, first, end));
    }
    return ABSENT;
  }
}
