// Decides what is left to harvest. No list of finished work is kept that a crash or a second run could get wrong:
// a shard counts if every object in it is still there, unchanged, and in no other shard that counts.

import { Readable } from "node:stream";
import { isNamedGzip } from "../../io/files.ts";
import type { ObjectInfo, ObjectStore } from "../../io/stores/object-store.ts";
import { SHARDS } from "./layout.ts";
import { readShardHeader, type ShardHeader } from "./shard-file.ts";
import { kindOf } from "./training-objects.ts";

interface StoredShard {
  key: string;
  header?: ShardHeader;
}

export interface Shard {
  key: string;
  header: ShardHeader;
}

/** A request for one object takes about as long as harvesting this many bytes. */
const OBJECT_BYTES = 12_000;
const GZIP_RATIO = 5;
const OPEN_AT_ONCE = 16;

/** The work of harvesting an object, in bytes of plain text. */
export function workOf({ key, size }: ObjectInfo): number {
  return OBJECT_BYTES + (isNamedGzip(key) ? GZIP_RATIO * size : size);
}

/** List these before the training objects. Then a shard that the listing does not bear out is old, never too new. */
export function listShards(store: ObjectStore): Promise<StoredShard[]> {
  return Readable.from(store.list(SHARDS))
    .map(async ({ key }: ObjectInfo) => ({ key, header: await readShardHeader(store, key) }), {
      concurrency: OPEN_AT_ONCE,
    })
    .toArray();
}

/**
 * Returns the shards that count and the objects that they leave. The other shards are deleted, and with them the
 * text of deleted notes. With no `basis`, a shard on any basis is kept.
 */
export async function pruneShards(
  store: ObjectStore,
  stored: readonly StoredShard[],
  objects: ReadonlyMap<string, ObjectInfo>,
  basis: string | undefined,
): Promise<{ shards: Shard[]; left: Map<string, ObjectInfo> }> {
  const left = new Map(objects);
  const shards: Shard[] = [];
  const sizeOf = ({ header }: StoredShard): number => header?.sources.length ?? 0;
  for (const { key, header } of stored.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    if (header && header.basis === (basis ?? header.basis) && header.sources.every((source) => left.has(source))) {
      for (const source of header.sources) left.delete(source);
      shards.push({ key, header });
    } else await store.delete(key);
  }
  return { shards, left };
}

/** Cuts objects into the shards to make. Labels change often, so they share none with notes. */
export function planShards(objects: Iterable<ObjectInfo>, shardBytes: number): ObjectInfo[][] {
  const plans: ObjectInfo[][] = [];
  const open = new Map<string, { plan: ObjectInfo[]; work: number }>();
  for (const object of objects) {
    const kind = kindOf(object.key);
    let shard = open.get(kind);
    if (!shard || shard.work + workOf(object) > shardBytes) {
      shard = { plan: [], work: 0 };
      open.set(kind, shard);
      plans.push(shard.plan);
    }
    shard.plan.push(object);
    shard.work += workOf(object);
  }
  return plans;
}
