import { closeSync, openSync, read, statSync } from "node:fs";

/** Most of a large read is the system mapping fresh memory, which each core can do for a part. */
const PARTS = 4;

/**
 * A file's bytes, in memory that threads can share. The engine does not count such memory, whereas so large a buffer
 * of the usual kind sets off a full garbage collection. Undefined for what cannot be read by position, such as a pipe.
 */
export function readSharedFile(path: string): Promise<Uint8Array | undefined> {
  return readInParts(path, (size) => new SharedArrayBuffer(size));
}

/** Reads on other threads from this moment, into the start of the buffer that `allocate` gives for the file's size. */
export async function readInParts(
  path: string,
  allocate: (size: number) => ArrayBufferLike,
): Promise<Uint8Array | undefined> {
  const stats = statSync(path);
  if (!stats.isFile()) return undefined;
  const file = openSync(path, "r");
  try {
    const bytes = new Uint8Array(allocate(stats.size), 0, stats.size);
    const length = Math.ceil(bytes.length / PARTS);
    const reads = Array.from({ length: PARTS }, (_, part) => {
      const start = Math.min(bytes.length, part * length);
      return new Promise<number>((resolve) =>
        read(file, bytes, start, Math.min(length, bytes.length - start), start, (error, count) =>
          resolve(error ? 0 : count),
        ),
      );
    });
    const total = (await Promise.all(reads)).reduce((sum, count) => sum + count, 0);
    return total === bytes.length ? bytes : undefined;
  } finally {
    closeSync(file);
  }
}
