import * as fc from "fast-check";

/** Checks a property on the same cases in every run. The last argument is the test, and the others its arbitraries. */
export const forAll = (...property) => fc.assert(fc.property(...property), { seed: 20, numRuns: 100 });

/** Strings made of the given fragments, in any order. */
export const soupOf = (...fragments) =>
  fc.array(fc.constantFrom(...fragments), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));

/** The bytes, cut at the given lengths over and over. */
export function chunked(bytes, lengths) {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(bytes.subarray(at, at + lengths[chunks.length % lengths.length]));
  }
  return chunks;
}

export const chunkLengths = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

export async function gather(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
