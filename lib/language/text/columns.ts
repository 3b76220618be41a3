import { ABSENT } from "./int-table.ts";
import { BREAK, MIXED } from "./token-ids.ts";
import { MARGIN, type Tokens } from "./tokens.ts";

const TAB = 9;
const BAR = 124;

/** Follows tables whose cells are set apart by tabs or bars, which is quickest when tokens are asked for in order. */
export class ColumnCursor {
  readonly #tokens: Tokens;
  #hasTables: boolean | undefined;
  #next: number = MARGIN;
  /** The last word of each cell: of the table's first row, and of the present row so far. */
  #header: number[] = [];
  #row: number[] = [ABSENT];

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
  }

  restart(): void {
    this.#hasTables = undefined;
    this.#next = Infinity;
  }

  /** The token of the word that heads this token's column. */
  headerAt(token: number): number {
    const { text, id, kind, start, end } = this.#tokens;
    this.#hasTables ??= text.includes("\t") || text.includes("|");
    if (!this.#hasTables) return ABSENT;
    if (token + 1 < this.#next) [this.#next, this.#header, this.#row] = [MARGIN, [], [ABSENT]];
    for (; this.#next <= token; this.#next++) {
      const at = this.#next;
      if (kind[at] === BREAK) {
        if (this.#row.length === 1) this.#header = [];
        else if (this.#header.length === 0) this.#header = this.#row;
        this.#row = [ABSENT];
        continue;
      }
      for (let gap = end[at - 1]; gap < start[at]; gap++) if (text.charCodeAt(gap) === TAB) this.#row.push(ABSENT);
      if (id[at] === BAR) this.#row.push(ABSENT);
      else if (kind[at] <= MIXED) this.#row[this.#row.length - 1] = at;
    }
    return this.#header[this.#row.length - 1] ?? ABSENT;
  }
}
