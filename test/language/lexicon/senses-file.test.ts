import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { wordingKey } from "../../../lib/language/lexicon/wording.ts";
import { readDataTable } from "../../../lib/language/text/data-table.ts";
import { checkSenses } from "../../../scripts/lexicon/check-senses.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";

const COLUMNS = ["expansion", "kind", "cui", "snomed", "rxnorm", "loinc", "ucum"] as const;

describe("models/senses.tsv", () => {
  const rows = readDataTable(readFileSync("models/senses.tsv", "utf8"), COLUMNS);
  const byWording = new Map(rows.map((row) => [wordingKey(row.expansion), row]));
  const rowOf = (wording: string) => byWording.get(wordingKey(wording));

  it("has one row for a wording", () => {
    expect(rows.filter((row) => rowOf(row.expansion) !== row)).toEqual([]);
  });

  it.each([
    ["kind", /^(condition|drug|procedure|test|anatomy|unit|other)$/],
    ["cui", /^(C\d{7}|-|)$/],
    ["snomed", /^(\d{6,18}\|[^|]+|)$/],
    ["rxnorm", /^(\d+\|[^|]+|)$/],
    ["loinc", /^(\d+-\d\|[^|]+|)$/],
    ["ucum", /^([^\s|]+\|[^|]+|)$/],
  ] as const)("has a well-formed %s in every row", (column, shape) => {
    expect(rows.filter((row) => !shape.test(row[column]))).toEqual([]);
  });

  it.each([
    ["rxnorm", "drug"],
    ["ucum", "unit"],
  ] as const)("gives a code of %s only to a %s", (column, kind) => {
    expect(rows.filter((row) => row[column] && row.kind !== kind)).toEqual([]);
  });

  it("never codes a test as a substance", () => {
    expect(rows.filter(({ kind, snomed }) => kind === "test" && snomed.endsWith("(substance)"))).toEqual([]);
  });

  it.each(["hemoglobin", "platelets", "thyroid-stimulating hormone", "creatinine", "weight"])(
    "takes %j for a test, with a CUI of its own in place of the lexicon's",
    (wording) => {
      expect(rowOf(wording)).toMatchObject({ kind: "test", cui: expect.stringMatching(/^C/) });
    },
  );

  it("gives saturations the CUI of oxygen saturation", () => {
    expect(rowOf("saturations")?.cui).toMatch(/^C/);
    expect(rowOf("saturations")?.cui).toBe(rowOf("oxygen saturation")?.cui);
  });
});

describe("checking senses against the tables", () => {
  function check(row: string) {
    const folder = scratchFolder();
    writeFileSync(join(folder, "more-term-cuis.tsv.gz"), gzipSync("term\tcui\nfirst\tC0000001\n"));
    writeFileSync(
      join(folder, "codes.tsv.gz"),
      gzipSync("system\tcode\tdisplay\nhttp://unitsofmeasure.org\tmg\tmilligram\n"),
    );
    return () => checkSenses(`${COLUMNS.join("\t")}\n${row}\n`, folder, (cui) => cui === "C0000002");
  }

  it.each(["C0000001", "C0000002", "-", ""])("accepts the CUI cell %j and a listed code", (cui) => {
    expect(check(`milligram\tunit\t${cui}\t\t\t\tmg|milligram`)).not.toThrow();
  });

  it.each([
    ["a CUI", "C0000003", "C0000003"],
    ["a code", "\t\t\t\tMG|milligram", "MG|milligram"],
    ["a display", "\t\t\t\tmg|milligramme", "mg|milligramme"],
    ["a code in another system's column", "\t\tmg|milligram", "mg|milligram"],
  ])("names %s that no table has", (_, cells, named) => {
    expect(check(`milligram\tunit\t${cells}`)).toThrow(`milligram: ${named} is in none of the tables`);
  });
});
