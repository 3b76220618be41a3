import * as fc from "fast-check";
import { expect, it } from "vitest";
import { loadModel } from "../../lib/language/model/load.ts";
import { excerptOf, labelOf, sensesListed } from "../../lib/review/labels.ts";

it("keeps whole words around the mention, and no more than an excerpt of a long note", async () => {
  const counts = fc.integer({ min: 0, max: 2000 });
  const property = fc.property(counts, counts, (before, after) => {
    const text = `${"stable ".repeat(before)}RA${" today".repeat(after)}`;
    const excerpt = excerptOf({ text }, { start: 7 * before, end: 7 * before + 2 });
    expect(excerpt.text.slice(excerpt.start, excerpt.end)).toBe("RA");
    expect(excerpt.text).toMatch(/^(stable )*RA( today)*$/);
    expect(excerpt.text.length).toBeLessThanOrEqual(8000);
    expect(excerpt.text.length).toBeGreaterThanOrEqual(text.length <= 8000 ? text.length : 7980);
  });
  await fc.assert(property, { seed: 1 });
});

const model = await loadModel();
const label = (sense: string, cui?: string) => labelOf(model, "RA", { sense, cui });

it("tidies a typed sense and CUI, and otherwise keeps it as it was typed", () => {
  expect(label("  waist:hip   (adult) ", " c0000001 ")).toEqual({
    sense: "waist:hip (adult)",
    cuis: ["C0000001"],
    verbatim: true,
  });
  expect(label("Not an abbreviation", "")).toEqual({ sense: "(word)" });
});

it("gives a listed sense its listed wording and CUI", () => {
  const { cui } = sensesListed(model, "RA").find(({ expansion }) => expansion === "rheumatoid arthritis");
  expect(label("Arthritis, Rheumatoid")).toMatchObject({ sense: "rheumatoid arthritis", cuis: [cui] });
});

it("refuses an empty sense and a malformed CUI", () => {
  expect(() => label(" ")).toThrow("Type what");
  expect(() => label("room air", "12345")).toThrow("seven digits");
});
