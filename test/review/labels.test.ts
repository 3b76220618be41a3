import * as fc from "fast-check";
import { expect, it } from "vitest";
import { excerptOf, labelOf } from "../../lib/review/labels.ts";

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

it("tidies a typed sense and CUI", () => {
  expect(labelOf("  room   air ", " c0000001 ")).toEqual({ sense: "room air", cuis: ["C0000001"] });
  expect(labelOf("Not an abbreviation", "")).toEqual({ sense: "(word)" });
});

it("refuses an empty sense and a malformed CUI", () => {
  expect(() => labelOf(" ", undefined)).toThrow("Type what");
  expect(() => labelOf("room air", "12345")).toThrow("seven digits");
});
