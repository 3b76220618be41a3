import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { interpretSense, readLabelledSamples } from "../../../lib/learning/training/labelled-samples.ts";

async function read(...lines) {
  const text = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n");
  const samples = [];
  for await (const sample of readLabelledSamples([Buffer.from(`\ufeff${text}`)], "labels")) samples.push(sample);
  return samples;
}

const sample = { shortForm: "RA", sense: "room air", text: "Zelda is 98% on RA.", start: 16, end: 18 };

describe("JSON lines", () => {
  it("give samples, with null read as absent and a numeric patient as text", async () => {
    expect(await read({ ...sample, section: null, patient: 7 }, "")).toEqual([{ ...sample, patient: "7" }]);
  });

  it("keep ranked CUIs, and read CUI-less as an empty list", async () => {
    const samples = await read({ ...sample, cuis: ["c0000002", "C0000001"] }, { ...sample, cuis: ["CUI-less"] });
    expect(samples.map(({ cuis }) => cuis)).toEqual([["C0000002", "C0000001"], []]);
  });

  it("give a sample for each required span of a document", async () => {
    const abbreviations = [
      { start: 0, end: 2, expansions: ["patient", "the patient"] },
      { start: 6, end: 8, expansions: ["okay"], optional: true },
    ];
    expect(await read({ text: "Pt is OK", abbreviations })).toEqual([
      { shortForm: "Pt", sense: "patient", wordings: ["patient", "the patient"], text: "Pt is OK", start: 0, end: 2 },
    ]);
  });

  it.each([
    [{ ...sample, start: 15, end: 17 }, "offsets 15 to 17 do not select the short form"],
    [{ ...sample, end: 99 }, "offsets 16 to 99"],
    [{ ...sample, sense: " " }, '"sense" is missing or invalid'],
    [{ ...sample, cuis: ["Zelda"] }, '"cuis'],
    [[sample], "a JSON array"],
    ['{"text": "Zelda', "not JSON"],
    ["Zelda,RA,room air", "neither a JSON object nor a CASI row"],
    ["RA|room air|RA|0|2||Zelda is well", "the text does not hold the short form"],
    ["RA|room air|RA|0|2||RA Zelda\rRA|room air|RA|0|2||RA", "lines end in CR alone"],
  ])("are refused by line and cause, without their text: %j", async (line, cause) => {
    const { message } = await read(sample, line).catch((error) => error);
    expect(message).toContain(`labels, line 2: ${cause}`);
    expect(message).not.toContain("Zelda");
  });
});

it("reads a CASI row, whose written form has punctuation and whose text may hold bars", async () => {
  expect(await read("RA|room air|(RA).|14|18|EXAM|RA size | 98% (RA).")).toEqual([
    { shortForm: "RA", sense: "room air", text: "RA size | 98% (RA).", start: 15, end: 17, section: "EXAM" },
  ]);
});

it("places the mention alike in every format, whatever text is around it", async () => {
  const context = fc.string({ unit: fc.constantFrom(...'RA é😀|"\\{.') });
  await fc.assert(
    fc.property(context, context, async (before, after) => {
      const [text, start] = [`${before} RA ${after}`, before.length + 1];
      const place = { start, end: start + 2 };
      const samples = await read(
        { ...sample, text, ...place },
        { text, abbreviations: [{ ...place, expansions: ["room air"] }] },
        `RA|room air|RA|${start}|${start + 1}||${text}`,
      );
      expect(samples).toMatchObject(Array(3).fill({ ...sample, text, ...place }));
    }),
    { seed: 13 },
  );
});

it.each([
  ["(stage) IB", { kind: "wording", wording: "stage IB" }],
  ["dorsalis pedis:DP", { kind: "wording", wording: "dorsalis pedis" }],
  ["MISTAKE:abduction", { kind: "wording", wording: "abduction" }],
  ["GENERAL ENGLISH", { kind: "not-an-abbreviation" }],
  ["UNSURED SENSE", { kind: "skip" }],
])("interprets the label %j", (label, meaning) => {
  expect(interpretSense(label)).toEqual(meaning);
});
