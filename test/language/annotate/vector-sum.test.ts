import * as fc from "fast-check";
import { expect, it } from "vitest";
import { DIMENSIONS } from "../../../lib/language/model/model.ts";
import { VectorSum } from "../../../lib/language/model/vector-sum.ts";
import { forAll } from "../../support/seeded.ts";

const WORDS = 4;

it("adds word vectors as plain arithmetic would, up to the rounding of the weights", () => {
  const vectors = fc.int8Array({ minLength: WORDS * DIMENSIONS, maxLength: WORDS * DIMENSIONS });
  const terms = fc.array(fc.tuple(fc.nat(WORDS - 1), fc.integer({ min: 1, max: 10 })), { maxLength: 80, size: "max" });
  return forAll(vectors, terms, (wordVectors, words) => {
    const sum = new Float32Array(DIMENSIONS);
    const adder = new VectorSum({ wordVectors });
    adder.into(sum);
    for (const [word, weight] of words) adder.add(word, weight);
    adder.finish();
    const largest = 128 * words.reduce((total, [, weight]) => total + weight, 0);
    for (let d = 0; d < DIMENSIONS; d++) {
      const exact = words.reduce((total, [word, weight]) => total + weight * wordVectors[word * DIMENSIONS + d], 0);
      expect(Math.abs(sum[d] - exact)).toBeLessThanOrEqual(largest / 15);
    }
  });
});
