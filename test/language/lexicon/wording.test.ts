import * as fc from "fast-check";
import { expect, it } from "vitest";
import { wordingKey } from "../../../lib/language/lexicon/wording.ts";

it.each([
  ["X-ray", "xray"],
  ["Crohn's disease", "crohn disease"],
  ["Ménière disease", "Meniere disease"],
  ["arteries", "artery"],
  ["diagnoses", "diagnosis"],
  ["haemoglobin", "hemoglobin"],
  ["tumours", "tumor"],
  ["millilitres", "milliliter"],
  ["catheterisation", "catheterization"],
  ["type II diabetes", "type 2 diabetes"],
  ["range of motion", "range motion"],
  ["three times a day", "3 times a day"],
])("takes %j and %j for one wording", (one, other) => {
  expect(wordingKey(one)).toBe(wordingKey(other));
});

it.each([
  ["vitamin A deficiency", "vitamin deficiency"],
  ["type 1 diabetes", "type 2 diabetes"],
  ["lumbar 1 2", "lumbar 12"],
  ["hypertension", "hypotension"],
  ["IV fluids", "4 fluids"],
])("tells %j from %j", (one, other) => {
  expect(wordingKey(one)).not.toBe(wordingKey(other));
});

it("ignores case and spacing in any wording", async () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{1,12}$/), { minLength: 1 });
  await fc.assert(
    fc.property(words, (parts) => wordingKey(parts.join(" ")) === wordingKey(` ${parts.join(" - ").toUpperCase()}.`)),
    { seed: 5 },
  );
});
