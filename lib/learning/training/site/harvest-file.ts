// A stored harvest is gzipped JSON with the number of its format. Gzip's checksum shows any damage.
import { gunzipSync, gzipSync } from "node:zlib";
import { InputError } from "../../../io/input-error.ts";
import { Harvest, type HarvestContents } from "./harvest.ts";

export const HARVEST_FORMAT = 1;

/** The bytes hold note text. */
export function writeHarvest(harvest: Harvest): Buffer {
  return gzipSync(JSON.stringify({ harvestFormat: HARVEST_FORMAT, ...harvest.contents() }), { level: 1 });
}

function parse(bytes: Uint8Array): (HarvestContents & { harvestFormat?: number }) | undefined {
  try {
    return JSON.parse(gunzipSync(bytes).toString());
  } catch {
    return undefined;
  }
}

/** Opens a stored harvest, or adds it to another. `name` says in an error where the bytes came from. */
export function readHarvest(bytes: Uint8Array, name: string, into: Harvest = new Harvest()): Harvest {
  const contents = parse(bytes);
  if (!contents?.harvestFormat) throw new InputError(`${name}: not a Longhand harvest, or one that is damaged`);
  if (contents.harvestFormat !== HARVEST_FORMAT) {
    throw new InputError(
      `${name}: the harvest's format is version ${contents.harvestFormat}, and this release reads version ${HARVEST_FORMAT}; upgrade Longhand`,
    );
  }
  return into.add(contents);
}
