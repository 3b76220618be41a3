import { basename, dirname } from "node:path";
import { InputError } from "../input-error.ts";
import { FolderStore } from "./folder-store.ts";
import type { ObjectStore } from "./object-store.ts";

export function isS3Address(location: string): boolean {
  return /^s3:\/\//i.test(location);
}

/** Opens `s3://bucket`, `s3://bucket/prefix` or a folder. The AWS SDK is loaded only for S3. */
export async function openStore(location: string): Promise<ObjectStore> {
  if (!isS3Address(location)) return new FolderStore(location);
  const { bucket, key } = splitS3Address(location);
  const { S3Store } = await import("./s3-store.ts");
  return new S3Store(bucket, key === "" || key.endsWith("/") ? key : `${key}/`);
}

/** Reads the one object at `s3://bucket/key` or at a path. */
export async function readObject(location: string): Promise<Uint8Array> {
  const s3 = isS3Address(location) ? splitS3Address(location) : undefined;
  const store = await openStore(s3 ? `s3://${s3.bucket}` : dirname(location));
  const key = s3 ? s3.key : basename(location);
  const object = key === "" ? undefined : await store.get(key);
  if (!object) throw new InputError(`${location}: no such ${s3 ? "object" : "file"}`);
  return object.bytes;
}

// Not `new URL`: an S3 key may hold `?`, `#`, `%` and `..`, all of them literal.
export function splitS3Address(address: string): { bucket: string; key: string } {
  const [bucket, ...path] = address.slice("s3://".length).split("/");
  if (!bucket) throw new InputError(`${address}: no bucket is named; write s3://bucket/prefix`);
  return { bucket, key: path.join("/") };
}
