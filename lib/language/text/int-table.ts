export const ABSENT = -1;

const firstSlot = (key: number, mask: number): number => (Math.imul(key, 0x9e3779b1) >>> 9) & mask;

/** A table with room for this many entries. */
export function emptyTable(size: number): Int32Array {
  return new Int32Array(2 * 2 ** Math.ceil(Math.log2(size * 1.6 + 2))).fill(ABSENT);
}

/** The table must have room, and not hold the key yet. */
export function addEntry(table: Int32Array, key: number, value: number): void {
  const mask = (table.length >> 1) - 1;
  let slot = firstSlot(key, mask);
  while (table[slot * 2 + 1] !== ABSENT) slot = (slot + 1) & mask;
  table[slot * 2] = key;
  table[slot * 2 + 1] = value;
}

/** Packs a map of 32-bit keys to non-negative values into an open-addressed array, which a model file holds as it is. */
export function packTable(entries: ReadonlyMap<number, number>): Int32Array {
  const table = emptyTable(entries.size);
  for (const [key, value] of entries) addEntry(table, key, value);
  return table;
}

export function lookUp(table: Int32Array, key: number): number {
  const mask = (table.length >> 1) - 1;
  for (let slot = firstSlot(key, mask); ; slot = (slot + 1) & mask) {
    const value = table[slot * 2 + 1];
    if (value === ABSENT || table[slot * 2] === key) return value;
  }
}

export function unpackTable(table: Int32Array): Map<number, number> {
  const entries = new Map<number, number>();
  for (let at = 0; at < table.length; at += 2) if (table[at + 1] !== ABSENT) entries.set(table[at], table[at + 1]);
  return entries;
}

export const HASH_SEED: number = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export const extendHash = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);

export function hashText(text: string): number {
  let hash = HASH_SEED;
  for (let at = 0; at < text.length; at++) hash = extendHash(hash, text.charCodeAt(at));
  return hash;
}
