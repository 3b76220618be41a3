import type { Readable } from "node:stream";
import { parseJson } from "../json.ts";

export interface ObjectInfo {
  key: string;
  size: number;
  /** Names this version of the object: it changes when the content does. Opaque. */
  etag: string;
}

export type ObjectBody = Uint8Array | string | AsyncIterable<Uint8Array | string>;

/** Write only over this version of the object, or only if there is no object. */
export type WriteCondition = { ifMatch: string } | { ifAbsent: true };

/** Objects under one S3 prefix or in one folder. Keys are relative to it and use `/`. */
export interface ObjectStore {
  /** The `s3://` address or the path of a key, for messages and for opening it again. */
  address(key: string): string;
  /** Undefined when there is no such object. */
  get(key: string): Promise<(ObjectInfo & { bytes: Uint8Array }) | undefined>;
  /** Undefined when there is no such object. The caller reads `body` to its end or destroys it. */
  stream(key: string): Promise<(ObjectInfo & { body: Readable }) | undefined>;
  /** All or nothing: a body that fails midway leaves the old object. Returns the new ETag. */
  put(key: string, body: ObjectBody, condition?: WriteCondition): Promise<string>;
  /** The objects whose key starts with `prefix`, in S3's order (by UTF-8 bytes). */
  list(prefix?: string): AsyncIterable<ObjectInfo>;
  /** Succeeds when there is no such object. */
  delete(key: string): Promise<void>;
}

/** A write's condition did not hold: someone else wrote first. Read again and decide again. */
export class WriteConflict extends Error {
  override readonly name: string = "WriteConflict";

  constructor(address: string) {
    super(`${address} was changed by another writer`);
  }
}

/** Reads JSON that is no record, such as the copy of a resource. Undefined when there is no such object. */
export async function readJson<T>(store: ObjectStore, key: string): Promise<T | undefined> {
  const object = await store.get(key);
  return object && (parseJson(new TextDecoder().decode(object.bytes), store.address(key)) as T);
}

/** The condition that nothing has changed since `seen` was read, also when it was found absent. */
export function unchangedSince(seen: { etag: string } | undefined): WriteCondition {
  return seen ? { ifMatch: seen.etag } : { ifAbsent: true };
}
