import { beforeEach, describe, expect, it } from "vitest";
import { createAnnotator } from "../../../../lib/language/annotate/annotator.ts";
import { wordingKey } from "../../../../lib/language/lexicon/wording.ts";
import { openDraft, readDraft } from "../../../../lib/language/model/draft.ts";
import { applySenses, readSenseTables } from "../../../../lib/learning/training/starter/senses.ts";
import { folderWith } from "../../../support/command.ts";
import { BASE, reading } from "../../../support/site-training.ts";

const SENSES = `expansion\tkind\tcui\tsnomed\trxnorm\tloinc\tucum
milligrams\tunit\t-\t\t\t\tmg|milligram
Gastroesophageal-reflux diseases\tcondition\tC0000001\t1|Reflux (disorder)
rheumatoid arthritis\tcondition\tC0000002
arthritis\tcondition\tC0000003
mock arthritis\tcondition\tC0000004
arthritis score\ttest\tC0000005
lead\ttest\tC0000006
`;
const NAMES = "names\tmeans\nmock arthritis; lead\nsore joints\tarthritis\n";
const tablesOf = (senses) => readSenseTables(folderWith({ "senses.tsv": senses, "concept-names.tsv": NAMES }));

async function smallModel() {
  const draft = readDraft(BASE);
  const lexicon = [{ expansion: "arthritis society", phrases: [] }];
  const concepts = [{ expansion: "acid reflux", cui: "C0000001" }];
  applySenses(draft, { ...(await tablesOf(SENSES)), lexicon, concepts });
  return openDraft(draft);
}

let model = BASE;
beforeEach(async () => {
  if (model === BASE) model = await smallModel();
});
const REFLUX = [{ system: "http://snomed.info/sct", code: "1", display: "Reflux (disorder)" }];

it("gives a sense the CUI and codes of its wording, however that is spelled", () => {
  expect(reading(model, "History of GERD.", "GERD")).toMatchObject({ cui: "C0000001", codes: REFLUX });
  const unit = reading(model, "Take 5 mg po daily.", "mg");
  expect([unit.cui, unit.codes]).toEqual([
    undefined,
    [{ system: "http://unitsofmeasure.org", code: "mg", display: "milligram" }],
  ]);
});

it("gives no code to a guess", () => {
  const rules = [{ action: "never-resolve", abbreviation: "GERD" }];
  const [guess] = createAnnotator(model, { rules }).annotate("History of GERD.");
  expect([guess.status, guess.codes]).toEqual(["uncertain", undefined]);
});

it("goes by the CUI where the wording is a site's own, or the site means another concept by it", () => {
  const annotator = createAnnotator(model);
  expect(annotator.codesOf("bad heartburn", "C0000001")).toEqual(REFLUX);
  expect(annotator.codesOf("gastroesophageal reflux disease", "C0000002")).toBeUndefined();
  expect(annotator.codesOf("gastroesophageal reflux disease", undefined)).toEqual(REFLUX);
});

describe("the concepts of a text", () => {
  function named(text, mentions) {
    const annotator = createAnnotator(model);
    return annotator.conceptsIn(text, mentions ?? annotator.annotate(text)).map(({ cui }) => Number(cui.slice(1)));
  }

  it.each([
    ["History of GERD.", [1]],
    ["Gastroesophageal\n  reflux disease, or ACID REFLUX", [1]],
    ["rheumatoid arthritis", [2, 3]],
    ["rheumatoid; arthritis", [3]],
    ["mock arthritis", [4]],
    ["Not mock\nArthritis: better", [3]],
    ["arthritis score, from the Arthritis Society", [5]],
    ["non-rheumatoid arthritis", [3]],
    ["pseudo-arthritis", []],
    ["sore joints may lead to it", [3]],
  ])("%j names %j", (text, cuis) => expect(named(text)).toEqual(cuis));

  it.each([
    ["a resolved word joins the name", "resolved", [4]],
    ["a guess hides a name and makes none", "uncertain", []],
  ])("%s", (_, status, cuis) => {
    expect(named("mk arthritis", [{ start: 0, end: 2, status, expansion: "mock" }])).toEqual(cuis);
  });

  it("takes a plain word where it is abbreviated, and a reviewer's CUI over the words", () => {
    const mention = { start: 0, end: 2, status: "resolved" };
    expect(named("Pb", [{ ...mention, expansion: "lead", cui: "C0000006" }])).toEqual([6]);
    expect(named("XX", [{ ...mention, expansion: "arthritis", cui: "C0000004", basis: "correction" }])).toEqual([4]);
  });
});

it("names a row whose kind is misspelt", async () => {
  await expect(tablesOf("expansion\tkind\nfever\tcondtion\n")).rejects.toThrow('the kind of "fever"');
});

it("has a sense for all that a name is said to mean", async () => {
  const { senses, conceptNames } = await readSenseTables("models");
  const known = new Set(senses.map(({ wording }) => wordingKey(wording)));
  expect(conceptNames.flatMap(({ means }) => means).filter((one) => !known.has(wordingKey(one)))).toEqual([]);
});
