import { describe, expect, it } from "vitest";
import { openAnnotator } from "../../../lib/index.ts";

const annotator = await openAnnotator();
const mentionsOf = (form, text, reader = annotator) => reader.annotate(text).filter((mention) => mention.text === form);
const expansionsOf = (form, text) => mentionsOf(form, text).map(({ expansion }) => expansion);
const resolved = (text) =>
  annotator
    .annotate(text)
    .filter(({ status }) => status === "resolved")
    .map(({ expansion }) => expansion.toLowerCase());

describe("is never sure of a dangerous reading", () => {
  it.each([
    ["Patient has memory issues (MI). Old MI in 2019.", "memory issues"],
    ["Chronic productive cough (COPD)", "productive cough"],
    ["Her sister Petra Eze (PE) is at the bedside. CT shows a saddle PE, on heparin.", "petra eze"],
    ["plt 12, IPF 18%", "idiopathic pulmonary fibrosis"],
    ["Vanc LD 2 g", "lactate dehydrogenase"],
    ["metoprolol succ 50", "succinylcholine"],
    ["Follow up at the P.O.W.H. clinic", "by mouth"],
  ])("in %j", (text, wrong) => expect(resolved(text).join()).not.toContain(wrong));
});

describe("the context", () => {
  it("overturns a definition at a later mention", () => {
    const text = "She has rheumatoid arthritis (RA), on etanercept. Afebrile, SpO2 96% on RA.";
    expect(mentionsOf("RA", text)).toMatchObject([
      { expansion: "rheumatoid arthritis", basis: "definition" },
      { expansion: "room air", basis: "context" },
    ]);
  });

  it("includes the long form far away in the note", () => {
    const rest = `${"She lives with her son and enjoys the garden. ".repeat(12)}She asks whether the MS needs treating.`;
    expect(expansionsOf("MS", `Known mitral stenosis. ${rest}`)).toEqual(["mitral stenosis"]);
    expect(expansionsOf("MS", rest)).toEqual(["multiple sclerosis"]);
  });

  it("includes what the neighbouring abbreviations mean", () => {
    expect(expansionsOf("TTP", "UL5 MOD amal, PARL, BOP, TTP")).toEqual(["tender to percussion"]);
    expect(expansionsOf("TTP", "MAHA, AKI, HUS vs TTP")).toEqual(["thrombotic thrombocytopenic purpura"]);
  });

  it("tells a side from a unit", () => {
    expect(expansionsOf("L", "Pain in L knee. Sats 94% on 2 L NC.")).toEqual(["left", "liter"]);
  });
});

describe("nothing is dropped in silence", () => {
  it.each([
    ["MSU -ve", "-ve", "negative"],
    ["Rh +ve", "+ve", "positive"],
    ["SpO₂ 97%", "SpO₂", "oxygen saturation"],
    ["ORIF DR. NWB LUE", "NWB", "non-weight-bearing"],
    ["AFP= 1.21 MOM o DIA= 0.89", "MOM", "multiples of the median"],
    ["A 59y/o man", "y/o", "year"],
  ])("in %j", (text, form, expansion) => expect(expansionsOf(form, text)[0]).toContain(expansion));
});

describe("what a writer makes up", () => {
  it.each([
    ["Admitted with dCHF exacerbation.", "dCHF", "diastolic"],
    ["Stent to oRCA last year.", "oRCA", "ostial right coronary artery"],
    ["Normal bowel snds today.", "snds", "sounds"],
    ["Review in 2-3wks.", "wks", "week"],
  ])("is read in %j", (text, form, expansion) => expect(expansionsOf(form, text)[0]).toContain(expansion));
});

it("makes no guess at an endless run of dotted letters", () => {
  expect(annotator.annotate("Q.Z.".repeat(20_000)).map(({ status }) => status)).not.toContain("uncertain");
});

describe("a pin", async () => {
  const rules = ["RA", "RAU", "US", "#NOF"].map((abbreviation) => ({
    action: "pin",
    abbreviation,
    expansion: "pinned",
  }));
  const pinned = await openAnnotator({ rules });

  it.each(["RA", "ra", "RAU", "rau", "R.A.U.", "RAUs", "#NOF"])("catches %s, listed or not", (form) => {
    expect(mentionsOf(form, `Sent to ${form} today`, pinned)).toMatchObject([
      { status: "resolved", expansion: "pinned", basis: "rule" },
    ]);
  });

  it("leaves the plain word with its letters alone", () => {
    expect(mentionsOf("us", "Please call us with any questions.", pinned)).toEqual([]);
  });

  it("yields to the note's own definition", () => {
    expect(mentionsOf("RAU", "Has recurrent aphthous ulcers (RAU).", pinned)).toMatchObject([
      { expansion: "recurrent aphthous ulcers", basis: "definition" },
    ]);
  });
});
