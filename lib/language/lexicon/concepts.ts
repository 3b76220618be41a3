import { ABSENT, hashText, lookUp, packTable, unpackTable } from "../text/int-table.ts";
import { wordingKey } from "./wording.ts";

// A table of CUIs by wording, for the long forms that a note or a site's rule gives in its own words.

const CUI_DIGITS = 7;

/** A wording keeps the first CUI that it is given. */
export function withConcepts(table: Int32Array, senses: readonly { expansion: string; cui?: string }[]): Int32Array {
  const concepts = unpackTable(table);
  for (const { expansion, cui } of senses) {
    const hash = cui && hashText(wordingKey(expansion));
    if (hash && !concepts.has(hash)) concepts.set(hash, Number(cui.slice(1)));
  }
  return packTable(concepts);
}

export function withoutConcepts(table: Int32Array, senses: readonly { expansion: string }[]): Int32Array {
  const concepts = unpackTable(table);
  for (const { expansion } of senses) concepts.delete(hashText(wordingKey(expansion)));
  return packTable(concepts);
}

/** `wording` is a `wordingKey`. */
export function conceptOf(table: Int32Array, wording: string): string | undefined {
  const number = lookUp(table, hashText(wording));
  return number === ABSENT ? undefined : `C${String(number).padStart(CUI_DIGITS, "0")}`;
}
