import { readDataTable } from "./data-table.ts";

export interface SectionName {
  name: string;
  /** As written, without the colon. An abbreviated heading keeps its capitals: "PMHx". */
  headings: string[];
}

/** Parses the text of models/sections.tsv. */
export function parseSectionNames(table: string): SectionName[] {
  const rows = readDataTable(table, ["section", "headings"]);
  return rows.map(({ section, headings }) => ({ name: section, headings: headings.split(";") }));
}
