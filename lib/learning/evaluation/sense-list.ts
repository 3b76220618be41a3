import { openBytes } from "../../io/bytes.ts";
import { nameOf } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { utf8Chunks } from "../../io/text.ts";
import { readTable, type TableLayout } from "../../language/lexicon/importers/table.ts";

/** What a sense inventory adds to a label. */
export interface AcceptedSense {
  shortForm: string;
  sense: string;
  /** Both accepted as answers and searched for in a corpus. */
  wordings: string[];
  /** It passes Finley's rare-sense cut. */
  common: boolean;
}

const LAYOUT: TableLayout<keyof AcceptedSense> = {
  headings: { shortForm: ["shortform", "abbreviation"], sense: ["sense"], wordings: ["wordings"], common: ["common"] },
  required: ["shortForm", "sense"],
};

export async function readSenseList(path: string): Promise<AcceptedSense[]> {
  const senses: AcceptedSense[] = [];
  const name = nameOf(path);
  for await (const { cells, place } of readTable(utf8Chunks(openBytes(path), name), name, LAYOUT)) {
    if (!cells.shortForm || !cells.sense) throw new InputError(`${place}: the short form or the sense is empty`);
    const common = /^(?:1(?:\.0)?|true|yes)$/i.test(cells.common);
    if (!common && !/^(?:0(?:\.0)?|false|no|)$/i.test(cells.common))
      throw new InputError(`${place}: common is neither 1 nor 0`);
    senses.push({ ...cells, common, wordings: cells.wordings.split(/ ?; ?/).filter(Boolean) });
  }
  return senses;
}
