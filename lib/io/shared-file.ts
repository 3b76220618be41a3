import { closeSync, openSync, read, statSync } from "node:fs";
import { promisify } from "node:util";

/** Most of a large read is the system mapping fresh memory, which each core can do for a part. */
const PARTS = 4;

/**
 * A file's bytes, in memory that threads can share. The engine does not count such memory, whereas so large a buffer
 * of the usual kind sets off a full garbage collection. Undefined for what cannot be read by position, such as a pipe.
 */
export async function readSharedFile(path: string): Promise<Uint8Array | undefined> {
  const stats = statSync(path);
  if (!stats.isFile()) return undefined;
  const file = openSync(path, "r");
  try {
    const bytes = new Uint8Array(new SharedArrayBuffer(stats.size));
    const length = Math.ceil(bytes.length / PARTS);
    const reads = Array.from({ length: PARTS }, (_, part) => {
      const start = Math.min(bytes.length, part * length);
      return promisify(read)(file, bytes, start, Math.min(length, bytes.length - start), start);
    });
    const results = await Promise.allSettled(reads);
    const total = results.reduce((sum, one) => sum + (one.status === "fulfilled" ? one.value.bytesRead : 0), 0);
    return total === bytes.length ? bytes : undefined;
  } finally {
    closeSync(file);
  }
}
