import type { ByteSource } from "../../../io/bytes.ts";
import { InputError } from "../../../io/input-error.ts";
import { CUI, type SenseColumn, type SiteEntry } from "./entry.ts";
import { type Headings, type Row, readTable } from "./table.ts";

export const ENTRY_HEADINGS: Headings<SenseColumn> = {
  abbreviation: ["abbreviation", "abbreviations", "shortform", "acronym", "abbrev", "abbr", "sf"],
  expansion: ["expansion", "expansions", "longform", "meaning", "sense", "definition", "lf"],
  cui: ["cui", "umlscui"],
};

export const LEXICON_HEADINGS: Headings<keyof SiteEntry> = { ...ENTRY_HEADINGS, cues: ["cues", "cue", "cuewords"] };

const NO_CUI = /^(?:|-|NA|N\/A|#N\/A|NAN|NULL|NONE|CUI-LESS)$/;
/** What a spreadsheet leaves of a cell such as "+ve" or "-ve", which it took for a formula. */
const FORMULA_ERROR = /^#(?:NAME\?|VALUE!|REF!|N\/A)$/;

export function abbreviationOf({ cells, place }: Row<"abbreviation">): string {
  return filledCell(cells.abbreviation, "abbreviation", place);
}

function filledCell(cell: string, column: string, place: string): string {
  if (!cell) throw new InputError(`${place}: the ${column} is empty`);
  if (FORMULA_ERROR.test(cell)) {
    throw new InputError(`${place}: a cell holds a formula error. Format it as text and type it again.`);
  }
  // An apostrophe keeps a spreadsheet from reading "+ve" as a formula.
  return cell.replace(/^'(?=[=+@-])/, "");
}

export function entryOf(row: Row<SenseColumn>): SiteEntry {
  const abbreviation = abbreviationOf(row);
  const expansion = filledCell(row.cells.expansion, "expansion", row.place);
  const cui = row.cells.cui.toUpperCase();
  if (CUI.test(cui)) return { abbreviation, expansion, cui };
  if (NO_CUI.test(cui)) return { abbreviation, expansion };
  throw new InputError(
    `${row.place}: the cui is not a C and seven digits. If the expansion holds the separator, put quotes around it.`,
  );
}

/** A site's own list. It is short and typed by people, so a faulty row is an error and never skipped. */
export async function* readSpreadsheet(source: ByteSource, name: string): AsyncGenerator<SiteEntry> {
  const rows = readTable<keyof SiteEntry>(source, name, {
    headings: LEXICON_HEADINGS,
    required: ["abbreviation", "expansion"],
  });
  for await (const row of rows) {
    const cues = row.cells.cues.split(/[;,|\r\n]/).flatMap((cue) => (/\p{L}/u.test(cue) ? cue.trim() : []));
    yield cues.length > 0 ? { ...entryOf(row), cues } : entryOf(row);
  }
}
