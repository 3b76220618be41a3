// A stored harvest is gzipped JSON with the number of its format. Gzip's checksum shows any damage.

import { gunzipSync, gzipSync } from "node:zlib";
import { InputError } from "../../../io/input-error.ts";
import { parseRecord, recordText } from "../../../io/stores/records.ts";
import { Harvest, type HarvestContents } from "./harvest.ts";

/** The bytes hold note text. */
export function writeHarvest(harvest: Harvest): Buffer {
  return gzipSync(recordText(harvest.contents(), undefined, "harvestFormat"), { level: 1 });
}

function unpack(bytes: Uint8Array, name: string): Buffer {
  try {
    return gunzipSync(bytes);
  } catch {
    throw new InputError(`${name}: not a Longhand harvest, or one that is damaged`);
  }
}

/** Opens a stored harvest, or adds it to another. `name` says in an error where the bytes came from. */
export function readHarvest(bytes: Uint8Array, name: string, into: Harvest = new Harvest()): Harvest {
  return into.add(parseRecord<HarvestContents>(unpack(bytes, name), name, "harvestFormat"));
}
