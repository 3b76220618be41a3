// A shard is the harvests of a set of training objects, in one object, so that it is stored whole or not at all:
// a line of JSON, then one harvest file for each of PARTS. Its name is a digest of what it was made from.

import { asBuffer } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { recordIn, recordText } from "../../io/stores/records.ts";
import { Harvest } from "../../learning/training/site/harvest.ts";
import { readHarvest, writeHarvest } from "../../learning/training/site/harvest-file.ts";
import { SHARDS } from "./layout.ts";
import { shortDigest } from "./training-objects.ts";

const LINE_FEED = 0x0a;

/** The first two train. The others are labels for the gate. */
const PARTS = ["taught", "corrections", "heldBack", "audit"] as const;

export type Harvests = Record<(typeof PARTS)[number], Harvest>;

export interface ShardHeader {
  basis: string;
  sources: string[];
  /** Why labels or MRCONSO could not be read. No model is built without them. */
  faults: string[];
  /** How many objects or lines of notes were passed over, and why the first of them were. */
  skipped: { count: number; causes: string[] };
}

export const emptyHarvests = (): Harvests => Object.fromEntries(PARTS.map((part) => [part, new Harvest()])) as Harvests;

/** Returns its key. */
export async function putShard(store: ObjectStore, header: ShardHeader, harvests: Harvests): Promise<string> {
  const parts = PARTS.map((part) => writeHarvest(harvests[part]));
  const line = recordText({ ...header, lengths: parts.map(({ length }) => length) });
  const key = SHARDS + shortDigest(header.basis, header.sources);
  await store.put(key, Buffer.concat([Buffer.from(`${line}\n`), ...parts]));
  return key;
}

function parseHeader(bytes: Buffer): (ShardHeader & { lengths: number[] }) | undefined {
  return recordIn(bytes.subarray(0, bytes.indexOf(LINE_FEED) + 1));
}

/** Reads no further than the header. Undefined for a shard that is gone, damaged or in another format. */
export async function readShardHeader(store: ObjectStore, key: string): Promise<ShardHeader | undefined> {
  const chunks: Buffer[] = [];
  for await (const chunk of (await store.stream(key))?.body ?? []) {
    chunks.push(chunk);
    if (chunk.includes(LINE_FEED)) break;
  }
  return parseHeader(Buffer.concat(chunks));
}

/** Adds a shard's harvests to others. If it is damaged, the answer is false and they hold only some of it. */
export function addShard(stored: Uint8Array, into: Harvests): boolean {
  const bytes = asBuffer(stored);
  const header = parseHeader(bytes);
  if (!header) return false;
  let at = bytes.indexOf(LINE_FEED) + 1;
  try {
    for (const [n, length] of header.lengths.entries()) {
      readHarvest(bytes.subarray(at, at + length), "a shard", into[PARTS[n]]);
      at += length;
    }
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
