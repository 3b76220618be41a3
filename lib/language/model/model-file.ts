import { closeSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { InputError } from "../../io/input-error.ts";
import type { Blend, Model } from "./model.ts";

// Layout: MAGIC, then three little-endian 32-bit numbers (the format version, the CRC-32 of all that follows them,
// the header's length), the JSON header, and the arrays that it lists, each on a 4-byte boundary.

const MAGIC = "LONGHAND";
/** Version 1 has the same layout, with wider weights, and without the decision, the shortcuts and the later tables. */
const FORMAT_VERSION = 2;
const CHECKSUM_AT = 12;
const HEADER_LENGTH_AT = 16;
const HEADER_AT = 20;

const ARRAY_TYPES = { Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array };
type ArrayType = keyof typeof ARRAY_TYPES;
export type ModelArray = InstanceType<(typeof ARRAY_TYPES)[ArrayType]>;

export interface ModelHeader {
  version: string;
  blend: Blend;
  /** A name such as `words.bytes` is a member of a member. */
  arrays: [name: string, type: ArrayType, length: number][];
}

const aligned = (offset: number): number => (offset + 3) & ~3;

export function writeModelFile(version: string, blend: Blend, arrays: ReadonlyMap<string, ModelArray>): Buffer {
  const typeOf = (array: ModelArray): ArrayType => array[Symbol.toStringTag];
  const header: ModelHeader = {
    version,
    blend,
    arrays: [...arrays].map(([name, array]) => [name, typeOf(array), array.length]),
  };
  const headerBytes = Buffer.from(JSON.stringify(header));
  const opening = Buffer.alloc(HEADER_AT);
  opening.write(MAGIC);
  opening.writeUInt32LE(FORMAT_VERSION, MAGIC.length);
  opening.writeUInt32LE(headerBytes.length, HEADER_LENGTH_AT);
  const parts = [opening, headerBytes, ...arrays.values()].flatMap(({ buffer, byteOffset, byteLength }) => [
    new Uint8Array(buffer, byteOffset, byteLength),
    new Uint8Array(aligned(byteLength) - byteLength),
  ]);
  const file = Buffer.concat(parts);
  file.writeUInt32LE(crc32(file.subarray(HEADER_LENGTH_AT)), CHECKSUM_AT);
  return file;
}

/** Opens a model as views on its bytes. `name` says in an error where they came from. */
export function parseModel(bytes: Uint8Array, name: string): Model {
  const { buffer, byteOffset, length } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const file = Buffer.from(buffer, byteOffset, length);
  if (length < HEADER_AT || file.toString("latin1", 0, MAGIC.length) !== MAGIC) {
    throw new InputError(`${name}: not a Longhand model: it does not start with "${MAGIC}"`);
  }
  const format = file.readUInt32LE(MAGIC.length);
  if (format < 1 || format > FORMAT_VERSION) {
    throw new InputError(
      `${name}: the model's format is version ${format}, and this release reads up to version ${FORMAT_VERSION}; upgrade Longhand`,
    );
  }
  if (crc32(file.subarray(HEADER_LENGTH_AT)) !== file.readUInt32LE(CHECKSUM_AT)) {
    throw new InputError(`${name}: the model is damaged or cut short: its ${length} bytes do not match their checksum`);
  }
  return viewModel(file);
}

/** The same with no checks, for bytes that are known to be sound and that start on a 4-byte boundary. */
export function viewModel({ buffer, byteOffset, length }: Uint8Array): Model {
  const file = Buffer.from(buffer, byteOffset, length);
  let at = HEADER_AT + file.readUInt32LE(HEADER_LENGTH_AT);
  const { arrays, ...header }: ModelHeader = JSON.parse(file.toString("utf8", HEADER_AT, at));
  const members: Record<string, object> = {};
  for (const [path, type, count] of arrays) {
    const array = new ARRAY_TYPES[type](buffer as ArrayBuffer, byteOffset + aligned(at), count);
    const [member, part] = path.split(".");
    members[member] = part ? { ...members[member], [part]: array } : array;
    at = aligned(at) + array.byteLength;
  }
  return { ...header, ...members } as Model;
}

function readPart(path: string, position: number, length: number): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, { position });
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** Reads no more of a sound model file than its header. */
export function readModelHeader(path: string): ModelHeader {
  return JSON.parse(readPart(path, HEADER_AT, readPart(path, HEADER_LENGTH_AT, 4).readUInt32LE()).toString());
}

export const readModelChecksum = (path: string): string => readPart(path, CHECKSUM_AT, 4).toString("hex");
