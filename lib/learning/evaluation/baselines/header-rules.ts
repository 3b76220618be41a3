// Zweigenbaum et al. (2013), section 3.4: the fields of a document's header are regular enough for rules.
import { readDataTable } from "../../../language/text/data-table.ts";
import type { Occurrence, Prediction } from "./classifier.ts";

export interface HeaderRule extends Prediction {
  type: RegExp;
  before: RegExp;
  abbreviation: string;
  after: RegExp;
}

/** The header ends at the first section heading, or after this many characters. */
const LONGEST_HEADER = 600;

/** Parses the text of models/header-rules.tsv. */
export function parseHeaderRules(table: string): HeaderRule[] {
  return readDataTable(table, ["type", "before", "abbreviation", "after", "sense", "cui"]).map((row) => ({
    ...row,
    type: new RegExp(row.type, "i"),
    before: new RegExp(`(?:${row.before})$`, "i"),
    after: new RegExp(`^(?:${row.after})`, "i"),
    cui: row.cui || undefined,
  }));
}

/** For a mention that stands in no section. */
export function applyHeaderRules(rules: readonly HeaderRule[], mention: Occurrence): Prediction | undefined {
  const { text, start, end, documentType } = mention;
  if (end > LONGEST_HEADER) return undefined;
  const header = text.slice(0, LONGEST_HEADER);
  const rule = rules.find(
    ({ type, before, abbreviation, after }) =>
      abbreviation === text.slice(start, end) &&
      type.test(documentType ?? header) &&
      before.test(header.slice(0, start)) &&
      after.test(header.slice(end)),
  );
  return rule && { sense: rule.sense, cui: rule.cui };
}
