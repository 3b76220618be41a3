import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { createAnnotator } from "../../../lib/language/annotate/annotator.ts";
import { loadModel } from "../../../lib/language/model/load.ts";

const model = await loadModel();
const words = readFileSync("models/check-set.jsonl", "utf8")
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).text.split(" "));
const awkward = [
  "CA-125",
  "HLA-B27",
  "CD20",
  "in",
  "IN",
  "a fib",
  "a",
  "us",
  "US",
  "4 μm",
  "4 µm",
  "PVCs",
  "q6h",
  "\n",
];
const word = fc.oneof(fc.constantFrom(...words), fc.constantFrom(...awkward, "room air (RA)", "RA", "ra", "É", "é"));
const note = fc.array(word, { minLength: 1, maxLength: 25, size: "max" }).map((parts) => parts.join(" "));
const options = { alternatives: "all", evidence: true };

it("gives each note one result, whatever the order of notes and whatever any cache holds", async () => {
  const warm = createAnnotator(model);
  const property = fc.asyncProperty(fc.array(note, { minLength: 2, maxLength: 12, size: "max" }), async (notes) => {
    // Modules that are loaded anew have empty tables, as in a fresh process.
    vi.resetModules();
    const cold = (await import("../../../lib/language/annotate/annotator.ts")).createAnnotator(model);
    const backwards = notes.toReversed().map((text) => cold.annotate(text, options));
    expect(backwards.toReversed()).toEqual(notes.map((text) => warm.annotate(text, options)));
  });
  await fc.assert(property, { seed: 20, numRuns: 25 });
});
