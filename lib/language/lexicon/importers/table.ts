// A table with a header, as spreadsheets save one: any usual separator, and perhaps a title above the header.
import { pipeline, Readable } from "node:stream";
import { CsvError, type Options, parse } from "csv-parse";
import { type ByteSource, peek } from "../../../io/bytes.ts";
import { InputError } from "../../../io/input-error.ts";
import { LIMITS } from "../../../io/limits.ts";
import { placeOfLine } from "../../../io/lines.ts";
import { decodeUtf8 } from "../../../io/text.ts";

/** For each column, the headings that name it, in lower case and without spaces or punctuation. */
export type Headings<Column extends string> = Record<Column, readonly string[]>;

export interface TableLayout<Column extends string> {
  headings: Headings<Column>;
  required: readonly Column[];
}

export interface Row<Column extends string> {
  /** Trimmed, with single spaces. Empty for a column that the table lacks. */
  cells: Record<Column, string>;
  place: string;
}

/** The header must stand within this much of the file's start. */
export const HEAD_BYTES: number = 64 * 1024;
const DELIMITERS = ["\t", ",", ";", "|"];
const LINE_ENDS = ["\r\n", "\n", "\r"];

export const headingKey = (cell: string): string => cell.toLowerCase().replace(/[^a-z]/g, "");

/** The first line that has a heading for each required column. */
export function findHeader<Column extends string>(
  head: string,
  { headings, required }: TableLayout<Column>,
): { line: number; delimiter: string } | undefined {
  for (const [index, text] of head.split(/\r\n?|\n/).entries()) {
    const delimiter = DELIMITERS.find((mark) => {
      const keys = text.split(mark).map(headingKey);
      return required.every((column) => keys.some((key) => headings[column].includes(key)));
    });
    if (delimiter) return { line: index + 1, delimiter };
  }
  return undefined;
}

/** Streams the rows under the header, without empty rows and repeats of the header. `source` is UTF-8. */
export async function* readTable<Column extends string>(
  source: ByteSource,
  name: string,
  layout: TableLayout<Column>,
): AsyncGenerator<Row<Column>> {
  const [head, whole] = await peek(source, HEAD_BYTES);
  const header = findHeader(head.toString("utf8", 0, HEAD_BYTES), layout);
  if (!header) {
    await whole.return(undefined);
    const cause =
      head.toString("latin1", 0, 2) === "PK" ? "a workbook or ZIP archive; save it as CSV" : "no header row";
    throw new InputError(`${name}: ${cause} with the columns ${layout.required.join(" and ")}`);
  }
  let keys: string[] | undefined;
  let places: [Column, number][] = [];
  for await (const { cells, place } of records(whole, name, { delimiter: header.delimiter, from_line: header.line })) {
    if (!keys) {
      keys = cells.map(headingKey);
      places = placeColumns(keys, layout.headings, place);
    } else if (cells.slice(keys.length).some(Boolean)) {
      throw new InputError(
        `${place}: more cells than the header has. Put quotes around a cell that holds the separator.`,
      );
    } else if (cells.some(Boolean) && !keys.every((key, index) => key === headingKey(cells[index] ?? ""))) {
      const named = places.map(([column, index]) => [column, cells[index] ?? ""]);
      yield { cells: Object.fromEntries(named), place };
    }
  }
}

function placeColumns<Column extends string>(
  keys: string[],
  headings: Headings<Column>,
  place: string,
): [Column, number][] {
  return (Object.keys(headings) as Column[]).map((column) => {
    const heading = headings[column].find((candidate) => keys.includes(candidate));
    if (heading && keys.indexOf(heading) !== keys.lastIndexOf(heading)) {
      throw new InputError(`${place}: two columns are named ${column}`);
    }
    return [column, heading ? keys.indexOf(heading) : -1];
  });
}

async function* records(
  source: ByteSource,
  name: string,
  options: Options,
): AsyncGenerator<{ cells: string[]; place: string }> {
  const parser = parse({
    ...options,
    // Cells stay bytes, so that one in another encoding is refused and not garbled.
    encoding: null,
    info: true,
    max_record_size: LIMITS.textLength,
    record_delimiter: LINE_ENDS,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
  });
  try {
    for await (const { record, info } of pipeline(Readable.from(source), parser, () => {})) {
      const place = placeOfLine(name, info.lines);
      yield {
        cells: record.map((cell: Buffer) =>
          decodeUtf8(cell, place)
            .replace(/[\s\u200b]+/g, " ")
            .trim(),
        ),
        place,
      };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === "CSV_QUOTE_NOT_CLOSED" ? "a quotation mark is never closed" : `not CSV (${error.code})`;
    throw new InputError(`${placeOfLine(name, Number(error.lines))}: ${cause}`);
  }
}
