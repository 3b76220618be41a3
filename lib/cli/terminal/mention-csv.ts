import { stringify } from "csv-stringify/sync";
import type { FileNote } from "../../documents/notes/note-file.ts";
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import { CODE_COLUMNS, codeIn } from "../../language/concepts/term.ts";

const MENTION_COLUMNS = ["id", "start", "end", "text", "status", "expansion", "cui", "confidence", "error_prone"];
const NOTE_COLUMNS = ["patient", "encounter", "date", "note_type", "path"];

export function csvHeader(alternatives: boolean): string {
  const first = alternatives ? [...MENTION_COLUMNS, "alternatives"] : MENTION_COLUMNS;
  return stringify([[...first, ...NOTE_COLUMNS, "basis", ...CODE_COLUMNS]]);
}

/** One row a mention. A cell that a spreadsheet would take for a formula, such as "+ve", gets a leading apostrophe. */
export function csvRows(
  { id, patient, documentType, context = { patient } }: FileNote,
  path: string,
  mentions: readonly Abbreviation[],
  withAlternatives: boolean,
): string {
  const rows = mentions.map((mention) => {
    const { start, end, text, status, expansion, cui, confidence, errorProne, alternatives, basis, codes } = mention;
    const row = [id, start, end, text, status, expansion, cui, confidence, errorProne && "true"];
    if (withAlternatives) row.push(alternatives?.map((other) => other.expansion).join(" | "));
    row.push(context.patient, context.encounter, context.date, documentType, path, basis);
    for (const column of CODE_COLUMNS) row.push(codeIn(codes, column)?.code);
    return row;
  });
  // Spreadsheets in many countries split at a semicolon, which would start a new cell that is not escaped.
  return stringify(rows, { escape_formulas: true, quoted_match: /[;\t\r]/ });
}
