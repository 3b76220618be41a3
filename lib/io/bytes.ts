import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { ByteSource } from "./byte-source.ts";
import { fileError, isNamedGzip, nameOf, STANDARD_INPUT } from "./files.ts";
import { InputError } from "./input-error.ts";
import { inMegabytes, LIMITS } from "./limits.ts";

export type { ByteSource };

/** Small enough that a chunk and what is made of it are collected young. Four times this took half as much memory again. */
const CHUNK_BYTES = 64 * 1024;

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Reads without the thread pool, whose round trips cost more than the reads in a folder of small files. */
function* fileChunks(path: string, size: number): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(size > 0 ? Math.min(size, CHUNK_BYTES) : CHUNK_BYTES);
      const length = readSync(file, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** The bytes of a file as stored. The path `-` is standard input. */
export async function* openBytes(path: string): AsyncGenerator<Buffer> {
  try {
    yield* path === STANDARD_INPUT ? process.stdin : fileChunks(path, statSync(path).size);
  } catch (error) {
    throw fileError(error, nameOf(path));
  }
}

/** Looks at the first bytes, and returns them with a stream that still starts at the beginning. */
export async function peek(source: ByteSource, length: number): Promise<[Buffer, AsyncGenerator<Buffer>]> {
  const rest = (async function* (): AsyncGenerator<Buffer> {
    for await (const chunk of source) yield asBuffer(chunk);
  })();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < length) {
    const next = await rest.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  const whole = async function* (): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  };
  return [head, whole()];
}

async function* throughZlib(source: ByteSource, kind: "createGzip" | "createGunzip"): AsyncGenerator<Buffer> {
  const [zlib, { pipeline, Readable }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  // The pipeline destroys its last stream with any error, so errors reach whoever iterates.
  yield* pipeline(Readable.from(source, { highWaterMark: 1 }), zlib[kind]({ chunkSize: CHUNK_BYTES }), () => {});
}

export function gzipped(source: ByteSource): AsyncGenerator<Buffer> {
  return throughZlib(source, "createGzip");
}

/** Gzipped if the file's name says so. */
export function asFileNamed(name: string, source: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  return isNamedGzip(name) ? gzipped(source) : source;
}

/** Unpacks gzip, which it knows by its first bytes and not by a file name. Anything else passes through. */
export async function* gunzipped(source: ByteSource, name: string): AsyncGenerator<Buffer> {
  const [head, whole] = await peek(source, 2);
  try {
    yield* head[0] === 0x1f && head[1] === 0x8b ? throughZlib(whole, "createGunzip") : whole;
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith("Z_")) throw error;
    throw new InputError(`${name}: the gzip data is damaged or cut off`);
  }
}

export function tooLargeError(place: string): InputError {
  return new InputError(`${place}: larger than the limit of ${inMegabytes(LIMITS.documentBytes)}`);
}

/** Gathers a whole stream, up to the limit for one document. */
export async function collect(source: ByteSource, name: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of source) {
    length += chunk.length;
    if (length > LIMITS.documentBytes) throw tooLargeError(name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, length);
}
