/** Strings as UTF-8 bytes and their offsets, so that only the ones that are used get decoded. */
export interface StringTable {
  bytes: Uint8Array;
  offsets: Uint32Array;
}

const decoder = new TextDecoder();

export function packStrings(strings: readonly string[]): StringTable {
  const offsets = new Uint32Array(strings.length + 1);
  for (const [n, string] of strings.entries()) offsets[n + 1] = offsets[n] + Buffer.byteLength(string);
  return { bytes: Buffer.from(strings.join("")), offsets };
}

export function appendStrings({ bytes, offsets }: StringTable, strings: readonly string[]): StringTable {
  const more = packStrings(strings);
  const joined = new Uint32Array(offsets.length + strings.length);
  joined.set(offsets);
  joined.set(
    more.offsets.map((offset) => bytes.length + offset),
    offsets.length - 1,
  );
  return { bytes: Buffer.concat([bytes, more.bytes]), offsets: joined };
}

export function stringAt({ bytes, offsets }: StringTable, index: number): string {
  return decoder.decode(bytes.subarray(offsets[index], offsets[index + 1]));
}

export function unpackStrings(table: StringTable): string[] {
  return Array.from({ length: table.offsets.length - 1 }, (_, index) => stringAt(table, index));
}
