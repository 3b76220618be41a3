import { expect, it } from "vitest";
import { MEASURES } from "../../../../lib/language/annotate/score/measures.ts";
import { Network } from "../../../../lib/language/annotate/score/network.ts";
import { chancesOf, fitDecision, startingDecision } from "../../../../lib/learning/training/starter/fit-decision.ts";
import { parseNotes } from "../../../../lib/learning/training/starter/training-notes.ts";

const inputs = (...names) => ({
  count: names.length,
  measures: Uint8Array.from(names, (name) => MEASURES.indexOf(name)),
  values: Float32Array.from(names, () => 1),
});

/** The scorer gives the sense 0.998 and an unlisted one the rest. */
const caseOf = (signs, label) => ({
  span: inputs(...signs),
  candidates: [
    { score: 6, role: 0, inputs: inputs("sense") },
    { score: 0, role: 1, inputs: inputs("unlisted") },
  ],
  label,
  weight: 1,
});

it("fits the confidence to how often the labels bear it out, also where two signs together undo each other", () => {
  const rates = [
    [[], 0.95],
    [["oneLetter"], 0.6],
    [["amongCapitals"], 0.6],
    [["oneLetter", "amongCapitals"], 0.95],
  ];
  const cases = rates.flatMap(([signs, rate]) =>
    Array.from({ length: 1000 }, (_, n) => caseOf(signs, Number(n >= 1000 * rate))),
  );
  const network = new Network(fitDecision(startingDecision({}), cases));
  for (const [signs, rate] of rates) expect(chancesOf(network, caseOf(signs, 0))[0]).toBeCloseTo(rate, 1);
});

it("reads labels that are written inline", () => {
  const [note] = parseNotes("=== a title\n{Pt|patient} on 2{L|liter}.\n\n=== the next\nWell.\n", "notes.txt");
  expect(note).toEqual({
    text: "Pt on 2L.",
    labels: [
      { start: 0, end: 2, meaning: "patient" },
      { start: 7, end: 8, meaning: "liter" },
    ],
  });
  expect(() => parseNotes("=== x\n{Pt patient}", "notes.txt")).toThrow("notes.txt: note 1 has a brace");
});
