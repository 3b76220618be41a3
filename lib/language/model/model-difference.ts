// A model as its difference from a base: the pieces of the base that it keeps, in order, and the bytes between them.
// Layout, compressed with Zstandard: 32-bit numbers (the model's length, the count of pieces, and for each piece its
// place in the model, its place in the base and its length), and then all the new bytes.
import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";

/** Shorter pieces would make the difference smaller, and slower to apply. */
const BLOCK = 256;
/** How much further into the base than expected a piece may stand. A chance match would pass over all before it. */
const MOST_SKIPPED = 65_536;
const MULTIPLIER = 0x01000193;
const SLOT_BITS = 20;

const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);

function hashOf(bytes: Uint8Array, start: number): number {
  let hash = 0;
  for (let at = start; at < start + BLOCK; at++) hash = (Math.imul(hash, MULTIPLIER) + bytes[at]) | 0;
  return hash;
}

/** Finds the base's blocks at any offset by a rolling hash, as rsync does (Tridgell and Mackerras, 1996). */
export function differenceOf(model: Uint8Array, base: Uint8Array): Buffer {
  const blocks = new Int32Array(2 ** SLOT_BITS).fill(-1);
  for (let at = 0; at + BLOCK <= base.length; at += BLOCK) blocks[slotOf(hashOf(base, at))] = at;
  let oldest = 1;
  for (let n = 0; n < BLOCK; n++) oldest = Math.imul(oldest, MULTIPLIER);

  const pieces: number[] = [];
  const added: Uint8Array[] = [];
  let [done, baseDone, hash] = [0, 0, hashOf(model, 0)];
  for (let at = 0; at + BLOCK <= model.length; ) {
    const from = blocks[slotOf(hash)];
    const isNear = from >= baseDone && from - baseDone <= 2 * (at - done) + MOST_SKIPPED;
    let after = 0;
    while (isNear && at + after < model.length && model[at + after] === base[from + after]) after++;
    if (after < BLOCK) {
      hash = (Math.imul(hash, MULTIPLIER) + model[at + BLOCK] - Math.imul(oldest, model[at++])) | 0;
      continue;
    }
    const room = Math.min(at - done, from - baseDone);
    let before = 0;
    while (before < room && model[at - before - 1] === base[from - before - 1]) before++;
    added.push(model.subarray(done, at - before));
    pieces.push(at - before, from - before, before + after);
    at += after;
    [done, baseDone, hash] = [at, from + after, hashOf(model, at)];
  }
  const numbers = Uint32Array.from([model.length, pieces.length / 3, ...pieces]);
  const plan = Buffer.concat([new Uint8Array(numbers.buffer), ...added, model.subarray(done)]);
  return zstdCompressSync(plan, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });
}

/**
 * Turns the base into the model where it lies, if its buffer has room, since fresh memory costs more than all the
 * moving. The base must start its buffer. Throws for a difference that is damaged.
 */
export function applyDifference(difference: Uint8Array, base: Uint8Array): Uint8Array {
  const plan = zstdDecompressSync(difference, { chunkSize: 4 * difference.length + 65_536 });
  const [length, count] = [plan.readUInt32LE(0), plan.readUInt32LE(4)];
  const pieces = new Uint32Array(new Uint8Array(plan.subarray(8, 8 + 12 * count)).buffer);
  const bytes = base.buffer.byteLength < length ? new Uint8Array(length) : new Uint8Array(base.buffer);
  if (bytes.buffer !== base.buffer) bytes.set(base);
  const move = (n: number): unknown => bytes.copyWithin(pieces[n], pieces[n + 1], pieces[n + 1] + pieces[n + 2]);
  // In these orders no piece lands on one that has yet to move.
  for (let n = 0; n < pieces.length; n += 3) if (pieces[n] < pieces[n + 1]) move(n);
  for (let n = pieces.length - 3; n >= 0; n -= 3) if (pieces[n] > pieces[n + 1]) move(n);
  let [filled, taken] = [0, 8 + pieces.byteLength];
  for (let n = 0; n < pieces.length; n += 3) {
    taken += plan.copy(bytes, filled, taken, taken + pieces[n] - filled);
    filled = pieces[n] + pieces[n + 2];
  }
  plan.copy(bytes, filled, taken);
  return bytes.subarray(0, length);
}
