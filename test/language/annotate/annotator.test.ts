import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LIMITS, MentionLimitError } from "../../../lib/io/limits.ts";
import { createAnnotator } from "../../../lib/language/annotate/annotator.ts";
import { loadModel } from "../../../lib/language/model/load.ts";
import { forAll } from "../../support/seeded.ts";

const model = await loadModel();
const annotator = createAnnotator(model);
const written = (text) => annotator.annotate(text).map((mention) => mention.text);
const expansions = (text) => annotator.annotate(text).map((mention) => mention.expansion);
const mentionOf = (form, text, settings?, options?) =>
  createAnnotator(model, settings)
    .annotate(text, options)
    .find((mention) => mention.text === form);

describe("detection", () => {
  it.each([
    ["dotted forms, with their last dot", "Take it p.o. t.i.d. with food.", ["p.o.", "t.i.d."]],
    ["a unit, without the sentence's dot", "The dose is 40 mg.", ["mg"]],
    ["small letters", "h/o htn and copd", ["h/o", "htn", "copd"]],
    ["plurals", "Frequent PVCs and two UTIs.", ["PVCs", "UTIs"]],
    ["forms glued to values", "RR18 HR110 weight 70kg", ["RR", "HR", "kg"]],
    ["abbreviations in text written in capitals", "SHE IS AS WELL AS CAN BE. HISTORY OF HTN.", ["HTN"]],
    ["a capitalised form, and not its twin word", "Renal US was normal. Please let us know if it recurs.", ["US"]],
  ])("finds %s", (_, text, forms) => expect(written(text)).toEqual(forms));

  it.each([
    ["plain words", "He eats fish or rice, and all of it agrees with us."],
    ["names and initials", "Seen by Al Smith, John R. Doe and Dr. Pat Lee."],
    ["addresses", "Write to dr.pt@example.com or see www.example.com/ms/ra today."],
    ["letters that are labels", "Takes vitamin C and had hepatitis A."],
    ["ordinals and dates", "The 1st dose was on 19MAR99, the 2nd on mm/dd/yy."],
    ["de-identification marks", "Seen by _%#NAME#%_ on [**MD Number 12**]."],
    ["emoji", "🙂 😀 better"],
  ])("leaves %s alone", (_, text) => expect(written(text)).toEqual([]));

  it("reads both micro signs alike", () => {
    const read = (text) =>
      createAnnotator(model)
        .annotate(text)
        .map(({ expansion }) => expansion);
    for (const sign of ["\u00b5", "\u03bc"]) expect(read(`Sections of 4 ${sign}m.`)).toEqual(["micrometers"]);
  });

  it("fills the numbers into generative forms", () => {
    expect(expansions("G3P2, given q7h")).toEqual(["gravida 3 para 2", "every 7 hours"]);
  });

  it("reports a slash list item by item, so that each has its concept", () => {
    const items = annotator.annotate("Heart regular, no m/r/g.");
    expect(items.map(({ text, expansion }) => `${text} ${expansion}`)).toEqual(["m murmurs", "r rubs", "g gallops"]);
    expect(items[2].cui).toMatch(/^C\d{7}$/);
  });
});

describe("the sense", () => {
  it.each([
    ["Relapsing MS with optic neuritis, on ocrelizumab.", "MS", "multiple sclerosis"],
    ["Severe rheumatic MS with a mitral valve area of 0.9.", "MS", "mitral stenosis"],
    ["Echo shows a dilated RA and tricuspid regurgitation.", "RA", "right atrium"],
    ["Saturating 95% on RA.", "RA", "room air"],
  ])("follows the context in %j", (text, form, expansion) => {
    expect(mentionOf(form, text)).toMatchObject({ status: "resolved", expansion });
  });

  it("is uncertain when nothing decides it, and then lists its rivals best first", () => {
    const mention = mentionOf("PA", "PA", {}, { alternatives: "uncertain" });
    const confidences = [mention, ...mention.alternatives].map(({ confidence }) => confidence);
    expect(mention.status).toBe("uncertain");
    expect(confidences.length).toBeGreaterThan(2);
    expect(confidences).toEqual(confidences.toSorted((a, b) => b - a));
  });

  it("is not guessed to be a rare one where a word stands in capitals", () => {
    const mentions = annotator.annotate("Give antibiotics FIRST, then tap when feasible.");
    expect(mentions.filter(({ expansion }) => expansion)).toEqual([]);
  });

  it("names the words that decided it", () => {
    const { evidence } = mentionOf("RA", "Her RA is treated with methotrexate.", {}, { evidence: true });
    expect(evidence).toContain("methotrexate");
  });

  it("takes the section from the caller when the text has no heading", () => {
    const chance = (section) => mentionOf("ROM", "ROM noted", {}, { section }).confidence;
    expect(chance("Physical Examination")).not.toBe(chance(undefined));
  });

  it("leans to the country of the note's other shorthand, or to the site's locale", () => {
    const british = (text, settings?) => {
      const mention = mentionOf("NAD", text, settings, { alternatives: "all" });
      return [mention, ...mention.alternatives].find(({ expansion }) => expansion === "no abnormality detected")
        .confidence;
    };
    const far = `\n${"and then ".repeat(400)}\nNAD`;
    expect(british(`paracetamol QDS, amoxicillin TDS, FBC, U&E${far}`)).toBeGreaterThan(british(far));
    expect(british("NAD", { locale: "UK" })).toBeGreaterThan(british("NAD", { locale: "US" }));
  });
});

describe("an unseen form", () => {
  it("takes the note's definition at every mention, with the concept of its wording", () => {
    const found = annotator.annotate(
      "ZQTC was excised. The thyroglossal duct cyst (TDC) was small. TDC recurs rarely.",
    );
    expect(found.map(({ status }) => status)).toEqual(["unknown", "resolved", "resolved"]);
    expect(found[2]).toMatchObject({ expansion: "thyroglossal duct cyst", cui: expect.stringMatching(/^C\d{7}$/) });
  });

  it("is guessed, and no more, from a phrase with its initials", () => {
    const text = "Referred to the wound healing outreach group. Her own bed. WHOG will visit.";
    expect(mentionOf("WHOG", text)).toMatchObject({ status: "uncertain", expansion: "wound healing outreach group" });
  });

  it("is guessed from the words that it begins", () => {
    expect(mentionOf("hypertens", "Known hypertens and diabetes.")).toMatchObject({
      status: "uncertain",
      expansion: "hypertension",
    });
  });
});

describe("an error-prone form", () => {
  it("is flagged", () =>
    expect(mentionOf("QD", "Aspirin 81 mg QD.")).toMatchObject({ status: "resolved", errorProne: true }));

  it.each([
    ["MS", "Give MS 4 mg IV for pain."],
    ["OD", "Ramipril 5 mg OD."],
    ["HS", "Zolpidem 5 mg PO HS."],
  ])("stays uncertain in an order when it has rivals: %s", (form, text) => {
    expect(mentionOf(form, text, { threshold: 0.1 })).toMatchObject({ status: "uncertain", errorProne: true });
  });

  it("is resolved in an order once the note or the site defines it", () => {
    const rules = [{ action: "pin", abbreviation: "OD", expansion: "once daily" }];
    expect(mentionOf("OD", "Ramipril 5 mg OD.", { rules }).status).toBe("resolved");
    expect(annotator.annotate("Morphine sulfate (MS) was started. Give MS 4 mg IV.")[1].status).toBe("resolved");
  });
});

describe("a site's settings", () => {
  const text = "Saturating 95% on RA.";

  it("set the threshold", () => expect(mentionOf("RA", text, { threshold: 1 }).status).toBe("uncertain"));

  it("forbid a sense", () => {
    const rules = [{ action: "forbid", abbreviation: "ra", expansion: "Room air" }];
    const mention = mentionOf("RA", text, { rules }, { alternatives: "all" });
    expect([mention, ...mention.alternatives].map(({ expansion }) => expansion)).not.toContain("room air");
  });

  it("keep a form from being resolved", () => {
    const rules = [{ action: "never-resolve", abbreviation: "RA" }];
    expect(mentionOf("RA", text, { rules })).toMatchObject({ status: "uncertain", expansion: "room air" });
  });
});

describe("any text", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "RA",
      "pt",
      "b.i.d.",
      "n/v/d",
      "q6h",
      "(",
      ")",
      "/",
      ".",
      " ",
      "\r\n",
      "room air",
      "in",
      "5",
      "🙂",
      "XQZ",
    ),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const note = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(""));

  it("gives ordered mentions whose offsets select their text, whatever was read before", () => {
    return forAll(note, (text) => {
      const found = annotator.annotate(text, { alternatives: "all" });
      for (const [n, { start, end, text: form, confidence }] of found.entries()) {
        expect(text.slice(start, end)).toBe(form);
        expect(start).toBeGreaterThanOrEqual(found[n - 1]?.end ?? 0);
        expect(end).toBeGreaterThan(start);
        expect(confidence >= 0 && confidence <= 1).toBe(true);
      }
      expect(createAnnotator(model).annotate(text, { alternatives: "all" })).toEqual(found);
    });
  });

  it("is refused past the limit of mentions", () => {
    expect(() => annotator.annotate("HTN ".repeat(LIMITS.mentions + 1))).toThrow(MentionLimitError);
  });
});
