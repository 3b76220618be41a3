import { describe, expect, it } from "vitest";
import { loadKnowledge } from "../../../lib/learning/evaluation/baselines/knowledge.ts";
import { evaluateClassifiers } from "../../../lib/learning/evaluation/evaluate-classifiers.ts";
import { splitIntoFolds } from "../../../lib/learning/evaluation/folds.ts";
import { commonSenses, createGoldReader } from "../../../lib/learning/evaluation/gold-senses.ts";
import { labelled, samplesOfRa } from "../../support/labelled.ts";

const knowledge = await loadKnowledge([]);
const toGold = createGoldReader([], knowledge);
const plan = { classifiers: ["cos"], knowledge, folds: 4 };

it("cross-validates beside the majority and chance baselines", async () => {
  const [condition] = (await evaluateClassifiers(toGold(samplesOfRa(12).slice(4)), plan)).conditions;
  expect(condition).toMatchObject({ name: "cv-labelled", samples: 20, majority: 0.6, chance: 0.5 });
  expect(condition.scores.cos.accuracy.value).toBe(1);
});

it("never tests a sample on a classifier that was trained on it", async () => {
  const samples = ["alpha", "bravo", "delta"].map((word) => labelled(`${word} {RA} ${word}`, `${word} sense`));
  const [{ scores }] = (await evaluateClassifiers(toGold(samples), plan)).conditions;
  expect(scores.cos.accuracy.right).toBe(0);
});

it("runs all four conditions with a corpus, and lists the forms that suffer from harvested samples", async () => {
  // The corpus spells out one sense only, so the other is always missed.
  const corpus = samplesOfRa(8)
    .slice(0, 8)
    .map(({ text }) => `${text} room air ${text}`);
  const { conditions, harvest, gaps } = await evaluateClassifiers(toGold(samplesOfRa(12)), { ...plan, corpus });
  expect(conditions.map(({ name, scores }) => [name, scores.cos.accuracy.value])).toEqual([
    ["cv-labelled", 1],
    ["harvested-labelled", 0.5],
    ["labelled-harvested", 1],
    ["cv-harvested", 1],
  ]);
  expect(harvest).toEqual({ samples: 8, senses: 2, sensesFound: 1 });
  expect(gaps.rows).toEqual([{ shortForm: "RA", senses: 2, harvested: 0.5, supervised: 1 }]);
});

it("scores CUIs strictly and relaxed, split by seen, unseen and CUI-less", async () => {
  const training = toGold([
    labelled("on {RA}", "room air", { cuis: ["C0000001"] }),
    labelled("{NCAT}", "normal head", { cuis: [] }),
  ]);
  const test = toGold([
    labelled("on {RA} now", "room air", { cuis: ["C0000001"] }),
    labelled("on {RA} again", "room air", { cuis: ["C0000002", "C0000001"] }),
    labelled("is {NCAT}", "normal head", { cuis: [] }),
    labelled("is {WNL}", "normal", { cuis: [] }),
  ]);
  const [{ scores }] = (await evaluateClassifiers(test, { ...plan, training })).conditions;
  expect(scores.cos.cui).toMatchObject({
    all: { strict: { right: 2, of: 4 }, relaxed: { right: 3, of: 4 } },
    unseen: { strict: { right: 0, of: 1 }, relaxed: { right: 1, of: 1 } },
    cuiLess: { strict: { right: 1, of: 2 } },
  });
});

it("cuts a sense that has under 1% of its short form's samples", () => {
  const samples = [...Array(100).fill(labelled("{RA}", "room air")), labelled("{RA}", "retinoic acid")];
  expect(
    commonSenses(samples)
      .get("ra")
      .map(({ sense }) => sense),
  ).toEqual(["room air"]);
});

describe("folds", () => {
  it.each([
    [
      "one patient's samples",
      labelled("up {RA} down", "a", { patient: "1" }),
      labelled("in {MS} out", "b", { patient: "1" }),
    ],
    ["one text's samples", labelled("{Pt} on RA", "a"), labelled("Pt on {RA}", "b")],
    [
      "views of one context",
      labelled("She is 98% on {RA}, and walks well.", "a"),
      labelled("is N on {RA} and walks", "a"),
    ],
  ])("keep together %s", (_, one, other) => {
    const folds = splitIntoFolds([one, ...samplesOfRa(4), other], 10);
    expect(folds.find((fold) => fold.includes(one))).toEqual([one, other]);
  });
});
