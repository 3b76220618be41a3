import { describe, expect, it } from "vitest";
import { bundle, hammingDistance, randomBits } from "../../../lib/learning/evaluation/baselines/bit-vectors.ts";
import { CLASSIFIER_NAMES } from "../../../lib/learning/evaluation/baselines/classifier-names.ts";
import { weightedContext } from "../../../lib/learning/evaluation/baselines/finley-features.ts";
import { loadKnowledge } from "../../../lib/learning/evaluation/baselines/knowledge.ts";
import { harvestLongForms } from "../../../lib/learning/evaluation/baselines/long-form-samples.ts";
import { zweigenbaumFeatures } from "../../../lib/learning/evaluation/baselines/maximum-entropy.ts";
import { createTrainers } from "../../../lib/learning/evaluation/baselines/trainers.ts";
import { labelled, samplesOfRa } from "../../support/labelled.ts";

const knowledge = await loadKnowledge([{ key: "ra", expansion: "room air", cui: "C0000001", phrases: [] }]);
const trainers = createTrainers(knowledge);

describe.each(CLASSIFIER_NAMES)("%s", (name) => {
  const classifier = trainers[name](samplesOfRa(16));

  it("chooses the sense that the context points to", () => {
    expect(classifier.classify(labelled("Lungs clear, oxygen {RA} saturation good", "")).sense).toBe("room air");
    expect(classifier.classify(labelled("Stiffness of hands {RA} flare", "")).sense).toBe("rheumatoid arthritis");
  });

  it("has no answer for a short form unlike any that it has seen", () => {
    expect(classifier.classify(labelled("Oxygen {NC}", ""))).toBeUndefined();
  });
});

describe("Finley's features", () => {
  it("are lemmas, classes of numerals and placeholders", () => {
    const features = weightedContext(labelled("_%#NAME#%_ Walked 2 miles {RA}, 98 constructor 1.5", ""));
    expect([...features.keys()].sort()).toEqual([
      "<decimal>",
      "<digit>",
      "<integer>",
      "<name>",
      "constructor",
      "mile",
      "walk",
    ]);
  });

  it("weigh a half at nine words and nothing past twelve", () => {
    const features = weightedContext(labelled("{RA} a b c d e f g h i j k l m", ""));
    expect(features.get("a")).toBeCloseTo(0.917, 3);
    expect(features.get("i")).toBe(0.5);
    expect([features.has("l"), features.has("m")]).toEqual([true, false]);
  });
});

it("bundles bit vectors by weighted majority", () => {
  const [a, b, c] = ["a", "b", "c"].map(randomBits);
  const even = bundle([a, b, c].map((bits) => ({ bits, weight: 1 })));
  expect(even).toEqual(a.map((_, n) => (a[n] & b[n]) | (a[n] & c[n]) | (b[n] & c[n])));
  expect(hammingDistance(bundle([a, b, c].map((bits) => ({ bits, weight: bits === b ? 3 : 1 }))), b)).toBe(0);
});

describe("harvesting long forms", () => {
  const sense = { shortForm: "RA", sense: "room air", phrases: ["room air", "ambient air"] };
  const [before, after] = ["before ".repeat(30), " after".repeat(30)];

  it("puts the short form in place of any search phrase, with 100 characters on each side", async () => {
    const samples = await harvestLongForms([`${before}Room-air${after}`, `${before}ambient air${after}`], [sense]);
    const text = `${before.slice(-100)}RA${after.slice(0, 100)}`;
    expect(samples).toMatchObject(Array(2).fill({ sense: "room air", text, start: 100, end: 102 }));
  });

  it("passes over a long form with under 40 characters of context, or inside a word", async () => {
    expect(await harvestLongForms([`on room air${after}`, `${before}room airway${after}`], [sense])).toEqual([]);
  });

  it("stops at 5,000 notes and 8,000 samples for a sense", async () => {
    const note = `${before}room air${after}`;
    expect(await harvestLongForms(Array(5100).fill(note), [sense])).toHaveLength(5000);
    expect(await harvestLongForms(Array(4100).fill(`${note} ${note}`), [sense])).toHaveLength(8000);
  });
});

describe("Zweigenbaum's system", () => {
  const namesOf = (mention) => [...zweigenbaumFeatures(mention, knowledge).keys()];

  it("has lexical, prefix, section, document-type and concept features", () => {
    const mention = labelled("PMH: asthma.\nPhysical exam: 98% on {RA} today", "", { documentType: "Progress note" });
    expect(namesOf(mention)).toEqual(
      expect.arrayContaining([
        "previous=on",
        "next=today",
        "bigram=on ra",
        "prefix=r",
        "type=progress note",
        "concept=C0000001",
        `section=${knowledge.sectionOf("physical exam")}`,
      ]),
    );
  });

  it("knows a mention's place in a slash pattern", () => {
    expect(namesOf(labelled("no m/{r}/g", ""))).toContain("slashes=m/r/g@2");
  });

  it("reads a form of several tokens whole, also with a zero for its O", () => {
    const classifier = trainers.maxent([
      labelled("{O2 sat} 98%", "oxygen saturation"),
      labelled("on {O2} 2 L", "oxygen"),
    ]);
    expect(classifier.classify(labelled("{02 sat} 95%", "")).sense).toBe("oxygen saturation");
  });

  it("applies header rules in the header only", () => {
    const classifier = trainers.maxent([labelled("Temp 98 {F}", "Fahrenheit")]);
    const type = { documentType: "Discharge summary" };
    expect(classifier.classify(labelled("Sex: {F}", "", type)).sense).toBe("female");
    expect(classifier.classify(labelled("PMH: none. Sex: {F}", "", type)).sense).toBe("Fahrenheit");
  });
});
