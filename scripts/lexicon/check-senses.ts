import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readDataTable } from "../../lib/language/text/data-table.ts";

const SYSTEMS = {
  snomed: "http://snomed.info/sct",
  rxnorm: "http://www.nlm.nih.gov/research/umls/rxnorm",
  loinc: "http://loinc.org",
  ucum: "http://unitsofmeasure.org",
} as const;
const CODE_COLUMNS = Object.keys(SYSTEMS) as (keyof typeof SYSTEMS)[];

/** Throws unless every CUI of models/senses.tsv is in a table, and every code is there with the same display. */
export function checkSenses(senses: string, codeFolder: string, isInInventories: (cui: string) => boolean): void {
  const unzipped = (name: string): string => gunzipSync(readFileSync(join(codeFolder, name))).toString();
  const cuis = new Set(readDataTable(unzipped("more-term-cuis.tsv.gz"), ["cui"]).map(({ cui }) => cui));
  const codes = new Set(
    readDataTable(unzipped("codes.tsv.gz"), ["system", "code", "display"]).map(
      ({ system, code, display }) => `${system} ${code}|${display}`,
    ),
  );
  const isKnown = (cui: string): boolean => !cui || cui === "-" || cuis.has(cui) || isInInventories(cui);
  const unknown = readDataTable(senses, ["expansion", "cui", ...CODE_COLUMNS]).flatMap((row) =>
    [
      ...(isKnown(row.cui) ? [] : [row.cui]),
      ...CODE_COLUMNS.filter((column) => row[column] && !codes.has(`${SYSTEMS[column]} ${row[column]}`)).map(
        (column) => row[column],
      ),
    ].map((cell) => `${row.expansion}: ${cell} is in none of the tables`),
  );
  if (unknown.length > 0) throw new Error(unknown.join("\n"));
}
