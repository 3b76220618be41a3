import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../lib/io/input-error.ts";
import { loadModel, STARTER_MODEL_PATH } from "../../../lib/language/model/load.ts";
import { parseModel, writeModelFile } from "../../../lib/language/model/model-file.ts";
import { packWeights, unpackWeights, WeightFinder } from "../../../lib/language/model/sparse-weights.ts";
import { forAll } from "../../support/seeded.ts";

describe("a model file", () => {
  const arrays = new Map([
    ["words.bytes", Uint8Array.of(1, 2, 3)],
    ["idf", Float32Array.of(0.5)],
  ]);
  const file = writeModelFile("v", {}, arrays);

  it("opens as views, also from bytes that are not aligned", () => {
    const shifted = Buffer.concat([Buffer.alloc(1), file]).subarray(1);
    expect(parseModel(shifted, "m")).toMatchObject({
      version: "v",
      words: { bytes: Uint8Array.of(1, 2, 3) },
      idf: Float32Array.of(0.5),
    });
  });

  it("is refused, by name, with any byte changed or its end cut off", () => {
    for (let at = 0; at < file.length; at++) {
      const damaged = Buffer.from(file);
      damaged[at] ^= 0x10;
      expect(() => parseModel(damaged, "site.lhm")).toThrow(/^site\.lhm: /);
      expect(() => parseModel(file.subarray(0, at), "site.lhm")).toThrow(InputError);
    }
  });

  it("that is missing is named", () => expect(loadModel("nowhere.lhm")).rejects.toThrow(/^nowhere\.lhm: /));

  it("ships within 25 MB", () => expect(readFileSync(STARTER_MODEL_PATH).length).toBeLessThan(25e6));
});

it("finds every sparse weight that was packed, and no other", () => {
  const feature = fc.nat(9 * 2 ** 20);
  const weight = fc.integer({ min: 1, max: 127 }).map((steps) => steps * ((1 / 700) * steps));
  const sense = fc
    .array(fc.tuple(fc.oneof(feature, fc.nat(20)), weight), { maxLength: 60 })
    .map((pairs) => new Map(pairs));
  const forms = fc.array(fc.array(sense, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 });
  return forAll(forms, feature, (weights, stranger) => {
    const packed = packWeights(weights);
    const finder = new WeightFinder(packed);
    for (const [form, senses] of weights.entries()) {
      expect(unpackWeights(packed, form, senses.length)).toEqual(senses);
      for (const one of [stranger, ...senses[0].keys()]) {
        const scores = senses.map(() => 0);
        finder.addTo(scores, form, { count: 1, features: Int32Array.of(one), values: Float32Array.of(1) }, 0);
        expect(scores).toEqual(senses.map((each) => each.get(one) ?? 0));
      }
    }
  });
});
