// The Meta-Inventory of Grossman Liu et al. Its data dictionary:
// https://github.com/lisavirginia/clinical-abbreviations/blob/master/metainventory/README.md
import type { ByteSource } from "../../../io/bytes.ts";
import { CUI, type SenseColumn, type SiteEntry } from "./entry.ts";
import { findHeader, readTable, type TableLayout } from "./table.ts";

const LAYOUT: TableLayout<SenseColumn | "record"> = {
  headings: { abbreviation: ["sf"], expansion: ["lf"], cui: ["umlscui"], record: ["recordid"] },
  required: ["record", "abbreviation", "expansion"],
};

export const isMetaInventory = (head: string): boolean => findHeader(head, LAYOUT) !== undefined;

/** Only the auxiliary version has CUIs, in lower case. A cell with several is left for MRCONSO to decide. */
export async function* readMetaInventory(source: ByteSource, name: string): AsyncGenerator<SiteEntry> {
  for await (const { cells } of readTable(source, name, LAYOUT)) {
    const { abbreviation, expansion } = cells;
    const cui = cells.cui.toUpperCase();
    if (abbreviation && expansion) yield { abbreviation, expansion, ...(CUI.test(cui) && { cui }) };
  }
}
