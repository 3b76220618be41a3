import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { shortFormKey } from "../../lib/language/lexicon/short-form.ts";

/** One sense as a public inventory lists it. */
export interface InventoryRow {
  source: string;
  key: string;
  wordings: string[];
  cuis: string[];
  /** Its share of the form's mentions, where the inventory counted them. */
  share?: number;
}

export interface Term {
  term: string;
  cui: string;
  source: string;
  isPreferred: boolean;
}

const cuisIn = (cell = ""): string[] => cell.toUpperCase().match(/C\d{7}/g) ?? [];

export function readInventories(folder: string): InventoryRow[] {
  const lines = (name: string): string[] => readFileSync(join(folder, name), "utf8").split(/\r?\n/);
  const cells = (name: string): string[][] => lines(name).map((line) => line.split("\t"));
  const row = (source: string, form = "", wordings = "", cuis = "", share = ""): InventoryRow => ({
    source,
    // Vanderbilt writes the slash of "a/p" as an underscore.
    key: shortFormKey(form.replaceAll("_", "/")),
    wordings: (source === "minnesota" ? wordings.split(";") : [wordings]).map((wording) =>
      wording.replaceAll('"', "").trim(),
    ),
    cuis: cuisIn(cuis),
    share: Number(share) || undefined,
  });
  const wikipedia: string[][] = parse(readFileSync(join(folder, "wikipedia.csv")), {
    from_line: 2,
    relax_column_count: true,
  });
  return [
    ...["clinic", "discharge"]
      .flatMap((kind) => cells(`vanderbilt-${kind}.tsv`).slice(1))
      .map(([form, sense, , cuis, share]) => row("vanderbilt", form, sense, cuis, share)),
    ...cells("minnesota.tsv")
      .slice(1)
      .map(([form, wordings, cuis, share]) => row("minnesota", form, wordings, cuis, share)),
    ...cells("columbia-signout.tsv").map(([form, sense, share]) => row("columbia", form, sense, "", share)),
    ...lines("columbia-obgyn.txt").map((line) => row("columbia", ...line.split(/\s(.*)/, 2))),
    ...lines("berman-pathology.txt").map((line) => row("berman", ...line.split(" = ", 2))),
    ...wikipedia.map(([form, sense]) => row("wikipedia", form, sense)),
  ].filter(({ key, wordings }) => key && wordings[0]);
}

export function readTerms(folder: string): Term[] {
  const [, ...lines] = gunzipSync(readFileSync(join(folder, "term-cuis.tsv.gz")))
    .toString()
    .trim()
    .split("\n");
  return lines.map((line) => {
    const [term, cui, source, preferred] = line.split("\t");
    return { term, cui, source, isPreferred: preferred === "1" };
  });
}
