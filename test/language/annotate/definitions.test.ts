import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findDefinitions } from "../../../lib/language/annotate/definitions/find.ts";

const pairs = (text, options?) =>
  findDefinitions(text, options).map(({ shortForm, longForm }) => [shortForm, longForm]);

describe("a definition", () => {
  it.each([
    ["Pressure in the right atrium (RA) was normal.", "RA", "right atrium"],
    ["Followed by the CCT (community cardiac team) since discharge.", "CCT", "community cardiac team"],
    ["Seen by the falls response service [FRS] today.", "FRS", "falls response service"],
    ["Raised polymorphonuclear (PMN) count.", "PMN", "polymorphonuclear"],
    ["She has type 2 diabetes mellitus (DMT2).", "DMT2", "type 2 diabetes mellitus"],
    ["Two open reading frames (ORFs) were found.", "ORFs", "open reading frames"],
    ["The heart rate variability (HRV; n = 12) fell.", "HRV", "heart rate variability"],
    ["It crosses a barrier (blood-brain barrier, BBB).", "BBB", "blood-brain barrier"],
    ["Given 2,4-dinitrophenol (DNP) once.", "DNP", "2,4-dinitrophenol"],
    ["Serum transforming growth factor beta (TGF-β) rose.", "TGF-β", "transforming growth factor beta"],
    ["An estrogen receptor-positive (ER+) tumour.", "ER+", "estrogen receptor-positive"],
    ["Infused angiotensin II (Ang II) slowly.", "Ang II", "angiotensin II"],
    ["Active protein kinase B (PKB/Akt) was low.", "PKB", "protein kinase B"],
    ["Signalling by Shh (sonic hedgehog) was lost.", "Shh", "sonic hedgehog"],
    ["Apply EMLA cream (eutectic mixture of local anesthetics).", "EMLA", "eutectic mixture of local anesthetics"],
    ["Key: LV = left ventricle; BP = 120/80.", "LV", "left ventricle"],
    ["Under the community\r\n  cardiac team (CCT).", "CCT", "community cardiac team"],
  ])("is found in %j", (text, shortForm, longForm) => {
    const start = text.indexOf(shortForm);
    expect(findDefinitions(text)).toMatchObject([{ shortForm, longForm, start, end: start + shortForm.length }]);
  });

  it("takes the last words that a list's items share", () => {
    expect(pairs("A complete (CR) or partial (PR) response was seen.")).toEqual([
      ["CR", "complete response"],
      ["PR", "partial response"],
    ]);
  });

  it("does not reach back over an earlier one", () => {
    expect(pairs("tumour necrosis factor (TNF) and gamma-interferon (IFN-gamma)")[1][1]).toBe("gamma-interferon");
  });

  it("is only a guess when a letter has no word", () => {
    const text = "The diffusing capacity (DLCO) was low.";
    expect(findDefinitions(text)).toEqual([]);
    expect(findDefinitions(text, { guesses: true })).toMatchObject([{ longForm: "diffusing capacity", guess: true }]);
  });
});

describe("an ordinary bracket", () => {
  it.each([
    "Tylenol (PRN) for fever.",
    "Abdominal pain (LLQ) since Monday.",
    "Swelling of the leg (L) and rash (face).",
    "Lumbar (L4) tenderness.",
    "Invades perivesical adipose tissue (pT3).",
    "Stage pTNM = pT1a NX MX.",
    "Given intravenous (IV) or oral (PO) vancomycin.",
    "Elevated glucose (e.g., 200).",
    "Better in these patients (P = 0.004).",
    "Had MMR (manufacturer Merck) in May.",
    "Fusion at C3-C4 (CPT 22554).",
    "On 11MAR92 (mom unsure) and at 10AM (AM dose).",
    "FEVER (fever of 103) overnight.",
    "Shots two days ago (DTaP, IPV, MMR).",
    "The lesion(s) and metoprolol (25 mg).",
    "Seen in the room. Air (RA) was mentioned.",
    "HR = regular, BP = 120/80.",
  ])("defines nothing in %j", (text) => {
    expect(findDefinitions(text, { guesses: true })).toEqual([]);
  });
});

describe("on generated text", () => {
  const settings = { seed: 3, numRuns: 300 };
  const words = ["cardiac", "renal", "nurse", "team", "wound", "gastric", "femoral", "kidney", "joint", "hepatic"];

  it("finds any phrase by its initials, in either order", async () => {
    const phrases = fc.shuffledSubarray(words, { minLength: 3, maxLength: 5 });
    await fc.assert(
      fc.property(phrases, fc.boolean(), (phrase, isReversed) => {
        const [long, short] = [phrase.join(" "), phrase.map((word) => word[0].toUpperCase()).join("")];
        const text = `She was seen by ${isReversed ? `${short} (${long})` : `${long} (${short})`} today.`;
        expect(pairs(text)).toEqual([[short, long]]);
      }),
      settings,
    );
  });

  it("gives offsets that select the short form, and a long form on one line", async () => {
    const pieces = fc.constantFrom(...words, "CR", "RN", "(CR)", "CRN (", "β", "😀", ..."()[]=;,./-\n\t    ");
    await fc.assert(
      fc.property(fc.array(pieces, { size: "large" }), fc.constantFrom("", " "), (parts, gap) => {
        const text = parts.join(gap);
        for (const { shortForm, longForm, start, end } of findDefinitions(text, { guesses: true })) {
          expect(text.slice(start, end)).toBe(shortForm);
          expect(longForm).toMatch(/^\S+(?: \S+)*$/);
        }
      }),
      settings,
    );
  });
});

it.each(["(", "()", "[(", "="])("reads a note of nothing but %j", (mark) => {
  expect(findDefinitions(mark.repeat(100_000))).toEqual([]);
});
