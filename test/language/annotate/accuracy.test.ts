// A floor, not a figure: the starter model has not seen these model-written notes, but its lexicon has their senses.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { openAnnotator } from "../../../lib/index.ts";
import { evaluateModel } from "../../../lib/learning/evaluation/evaluate-model.ts";
import { parseNotes } from "../../../lib/learning/training/starter/training-notes.ts";

const PATH = "test/fixtures/held-apart-notes.txt";
const documents = parseNotes(readFileSync(PATH, "utf8"), PATH).map(({ text, labels }) => ({
  text,
  abbreviations: labels.map(({ start, end, meaning }) => ({
    start,
    end,
    expansions: [meaning.replace("~", "")],
    optional: meaning === "?",
  })),
}));

it("keeps the starter model above its floor of accuracy", async () => {
  const scores = evaluateModel(await openAnnotator(), { samples: [], documents, listed: [] }, new Set()).documents;
  expect(scores.recall.value).toBeGreaterThan(0.98);
  expect(scores.precision.value).toBeGreaterThan(0.96);
  expect(scores.accuracy.value).toBeGreaterThan(0.89);
  expect(scores.resolvedShare.value).toBeGreaterThan(0.7);
  expect(scores.resolvedRight.value).toBeGreaterThan(0.97);
});
