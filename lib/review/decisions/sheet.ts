// Edits a table that people also edit by hand. Its title, separator, other columns and other rows stay.
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { InputError } from "../../io/input-error.ts";
import { textOf } from "../../io/text.ts";
import { findHeader, headingKey, type TableLayout } from "../../language/lexicon/importers/table.ts";

export type Cells<Column extends string> = Partial<Record<Column, string>>;

/** A spreadsheet runs a cell that starts so as a formula, unless an apostrophe leads. */
const FORMULA = /^(?=[=+@-])/;
const GUARDED = /^'(?=[=+@-])/;

export class Sheet<Column extends string> {
  readonly #layout: TableLayout<Column>;
  readonly #title: string[];
  readonly #delimiter: string;
  readonly #header: string[];
  #rows: string[][];

  private constructor(text: string, name: string, layout: TableLayout<Column>) {
    const header = findHeader(text, layout);
    if (!header) throw new InputError(`${name}: no header row with the columns ${layout.required.join(" and ")}`);
    const lines = text.split(/\r\n?|\n/);
    this.#layout = layout;
    this.#title = lines.splice(0, header.line - 1);
    this.#delimiter = header.delimiter;
    const options = { delimiter: header.delimiter, relax_column_count: true, relax_quotes: true, ltrim: true };
    try {
      [this.#header, ...this.#rows] = parse(lines.join("\n"), { ...options, skip_empty_lines: true });
    } catch {
      throw new InputError(`${name}: a quotation mark is never closed`);
    }
  }

  /** Without bytes, it is a new table with every column. */
  static async of<Column extends string>(
    bytes: Uint8Array | undefined,
    name: string,
    layout: TableLayout<Column>,
  ): Promise<Sheet<Column>> {
    const text = bytes ? await textOf([bytes], name) : "";
    return new Sheet(text.trim() === "" ? Object.keys(layout.headings).join(",") : text, name, layout);
  }

  rows(): Cells<Column>[] {
    return this.#rows.map((row) => this.#cellsOf(row));
  }

  /** Returns the rows that went. */
  remove(isUnwanted: (cells: Cells<Column>) => boolean): Cells<Column>[] {
    const { gone = [], kept = [] } = Object.groupBy(this.#rows, (row) =>
      isUnwanted(this.#cellsOf(row)) ? "gone" : "kept",
    );
    this.#rows = kept;
    return gone.map((row) => this.#cellsOf(row));
  }

  add(cells: Cells<Column>): void {
    const row: string[] = [];
    for (const [column, cell] of Object.entries(cells) as [Column, string | undefined][]) {
      if (!cell) continue;
      if (this.#indexOf(column) < 0) this.#header.push(column);
      row[this.#indexOf(column)] = cell.replace(FORMULA, "'");
    }
    this.#rows.push(Array.from(this.#header, (_, index) => row[index] ?? ""));
  }

  /** With a byte order mark, without which Excel misreads UTF-8. */
  bytes(): Buffer {
    const table = stringify([this.#header, ...this.#rows], { delimiter: this.#delimiter, quoted_match: /[;\t]/ });
    return Buffer.from(`\ufeff${[...this.#title, table].join("\n")}`);
  }

  #indexOf(column: Column): number {
    const keys = this.#header.map(headingKey);
    return this.#layout.headings[column].map((heading) => keys.indexOf(heading)).find((index) => index >= 0) ?? -1;
  }

  #cellsOf(row: string[]): Cells<Column> {
    const columns = Object.keys(this.#layout.headings) as Column[];
    const cells = columns.map((column) => [
      column,
      row[this.#indexOf(column)]?.replace(/\s+/g, " ").trim().replace(GUARDED, "") || undefined,
    ]);
    return Object.fromEntries(cells);
  }
}
