import { ABSENT, lookUp } from "./int-table.ts";
import { phraseHash } from "./phrases.ts";
import { BREAK, COLON, LINE_BREAK, MARK, MIXED } from "./token-ids.ts";
import { MARGIN, type Tokens } from "./tokens.ts";

const LONGEST_HEADING = 7;
const LONGEST_INNER_HEADING = 3;
/** How many tokens the word before a colon goes on heading. */
const LABEL_REACH = 40;

/** Follows the headings of a text from its start, which is quickest when tokens are asked for in order. */
export class SectionCursor {
  readonly #tokens: Tokens;
  readonly #headings: Int32Array;
  #next: number = MARGIN;
  #opening: number = ABSENT;
  #section: number = ABSENT;
  #label: number = ABSENT;

  constructor(tokens: Tokens, headings: Int32Array) {
    this.#tokens = tokens;
    this.#headings = headings;
  }

  /** `opening` is the section that the text starts in. */
  restart(opening: number): void {
    this.#opening = opening;
    this.#next = MARGIN;
    this.#section = opening;
    this.#label = ABSENT;
  }

  /** The section of the last known heading before the token. */
  sectionAt(token: number): number {
    this.#advance(token);
    return this.#section;
  }

  /** The token of the last word before a colon, such as `Neuro:`, whether or not it names a section. */
  labelAt(token: number): number {
    this.#advance(token);
    return token - this.#label <= LABEL_REACH ? this.#label : ABSENT;
  }

  #advance(token: number): void {
    const { id, kind } = this.#tokens;
    if (token < this.#next) this.restart(this.#opening);
    for (let at = this.#next; at < token; at++) {
      if (id[at - 1] === LINE_BREAK) this.#readLineOpening(at);
      else if (id[at] === COLON && kind[at - 1] <= MIXED) this.#readLabel(at);
    }
    this.#next = token;
  }

  /** A heading that opens a line is closed by a colon or by the line's end. */
  #readLineOpening(lineStart: number): void {
    const { id, kind } = this.#tokens;
    const first = kind[lineStart] === MARK ? lineStart + 1 : lineStart;
    for (let end = first; end <= first + LONGEST_HEADING; end++) {
      if (id[end] !== COLON && kind[end] !== BREAK) continue;
      if (this.#enter(first, end)) this.#label = ABSENT;
      return;
    }
  }

  #readLabel(colon: number): void {
    const { kind } = this.#tokens;
    this.#label = colon - 1;
    let first = colon - 1;
    while (first > colon - LONGEST_INNER_HEADING && kind[first - 1] !== BREAK) first--;
    // The heading of a line has been read whole, and its last words alone may name another section.
    let opening = first;
    while (opening > colon - LONGEST_HEADING && kind[opening - 1] <= MIXED) opening--;
    if (kind[opening - 1] === BREAK && this.#enter(opening, colon)) return;
    while (first < colon && !this.#enter(first, colon)) first++;
  }

  #enter(first: number, limit: number): boolean {
    const section = lookUp(this.#headings, phraseHash(this.#tokens, first, limit));
    if (section !== ABSENT) this.#section = section;
    return section !== ABSENT;
  }
}
