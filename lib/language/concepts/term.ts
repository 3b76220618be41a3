/** What a sense is. A sense that no table describes is of the kind `other`. */
export const KINDS = ["condition", "drug", "procedure", "test", "anatomy", "unit", "other"] as const;
export type Kind = (typeof KINDS)[number];

/** The kinds by which notes are tagged. */
export const isTagged = (kind: Kind | undefined): boolean =>
  kind === "condition" || kind === "drug" || kind === "procedure" || kind === "test";

/** By the names of their columns in every table. */
export const CODE_SYSTEMS = {
  snomed: "http://snomed.info/sct",
  rxnorm: "http://www.nlm.nih.gov/research/umls/rxnorm",
  loinc: "http://loinc.org",
  ucum: "http://unitsofmeasure.org",
} as const;
export type CodeColumn = keyof typeof CODE_SYSTEMS;
export const CODE_COLUMNS = Object.keys(CODE_SYSTEMS) as CodeColumn[];

/** A FHIR Coding that means just what a sense does. */
export interface Code {
  system: string;
  code: string;
  display: string;
}

/** What is known of every sense with one wording. */
export interface Term {
  wording: string;
  kind: Kind;
  cui?: string;
  /** At most one in each system. */
  codes: readonly Code[];
}

/** What a tag says. */
export interface Concept {
  cui: string;
  name: string;
}

export const codeIn = (codes: readonly Code[] | undefined, column: CodeColumn): Code | undefined =>
  codes?.find(({ system }) => system === CODE_SYSTEMS[column]);

/** `cells` are in the order of CODE_COLUMNS, each `code|display` or empty. Mentions share the result, so it is frozen. */
export function parseCodes(cells: readonly string[]): readonly Code[] {
  const codes = cells.flatMap((cell, n) => {
    const bar = cell.indexOf("|");
    const system = CODE_SYSTEMS[CODE_COLUMNS[n]];
    return bar < 0 ? [] : Object.freeze({ system, code: cell.slice(0, bar), display: cell.slice(bar + 1) });
  });
  return Object.freeze(codes);
}

export const codeCells = (codes: readonly Code[]): string[] =>
  CODE_COLUMNS.map((column) => codeIn(codes, column)).map((found) => (found ? `${found.code}|${found.display}` : ""));
