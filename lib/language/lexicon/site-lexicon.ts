import { type ByteSource, openBytes, peek } from "../../io/bytes.ts";
import { nameOf } from "../../io/files.ts";
import { utf8Chunks } from "../../io/text.ts";
import type { SiteEntry } from "./importers/entry.ts";
import { isLrabr, readLrabr } from "./importers/lrabr.ts";
import { isMetaInventory, readMetaInventory } from "./importers/meta-inventory.ts";
import { type CodedWording, type CuiCheck, checkCuis, isMrconso } from "./importers/mrconso.ts";
import { readSpreadsheet } from "./importers/spreadsheet.ts";
import { HEAD_BYTES } from "./importers/table.ts";

export type { CuiCheck, SiteEntry };

/** An open file, which can be read once. MRCONSO adds no senses: it fills and checks the CUIs of others. */
export type SiteLexicon =
  | { kind: "spreadsheet" | "meta-inventory" | "lrabr"; entries: AsyncIterable<SiteEntry> }
  | { kind: "mrconso"; checkCuis(senses: readonly CodedWording[]): Promise<CuiCheck[]> };

/** Opens a path or a byte stream and recognises its kind by its content. `streamName` is what messages call a stream. */
export async function openSiteLexicon(source: string | ByteSource, streamName = "the lexicon"): Promise<SiteLexicon> {
  const [bytes, name] = typeof source === "string" ? [openBytes(source), nameOf(source)] : [source, streamName];
  const [start, whole] = await peek(utf8Chunks(bytes, name), HEAD_BYTES);
  const head = start.toString("utf8", 0, HEAD_BYTES);
  if (isMrconso(head)) return { kind: "mrconso", checkCuis: (senses) => checkCuis(whole, name, senses) };
  if (isLrabr(head)) return { kind: "lrabr", entries: readLrabr(whole, name) };
  if (isMetaInventory(head)) return { kind: "meta-inventory", entries: readMetaInventory(whole, name) };
  return { kind: "spreadsheet", entries: readSpreadsheet(whole, name) };
}
