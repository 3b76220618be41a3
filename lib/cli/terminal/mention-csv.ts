import { stringify } from "csv-stringify/sync";
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";

const COLUMNS = ["id", "start", "end", "text", "status", "expansion", "cui", "confidence", "error_prone"];

export function csvHeader(alternatives: boolean): string {
  return stringify([[...COLUMNS, ...(alternatives ? ["alternatives"] : []), "path"]]);
}

/** One row a mention. A cell that a spreadsheet would take for a formula, such as "+ve", gets a leading apostrophe. */
export function csvRows(
  id: string,
  path: string,
  mentions: readonly Abbreviation[],
  withAlternatives: boolean,
): string {
  const rows = mentions.map(({ start, end, text, status, expansion, cui, confidence, errorProne, alternatives }) => {
    const row = [id, start, end, text, status, expansion, cui, confidence, errorProne && "true"];
    return withAlternatives
      ? [...row, alternatives?.map((other) => other.expansion).join(" | "), path]
      : [...row, path];
  });
  // Spreadsheets in many countries split at a semicolon, which would start a new cell that is not escaped.
  return stringify(rows, { escape_formulas: true, quoted_match: /[;\t\r]/ });
}
