import { describe, expect, it } from "vitest";
import { loadKnowledge } from "../../../lib/learning/evaluation/baselines/knowledge.ts";
import { evaluateModel } from "../../../lib/learning/evaluation/evaluate-model.ts";
import { createGoldReader } from "../../../lib/learning/evaluation/gold-senses.ts";
import { modelReport } from "../../../lib/review/report/evaluation-report.ts";
import { labelled } from "../../support/labelled.ts";

const knowledge = await loadKnowledge([{ key: "mi", expansion: "myocardial infarction", phrases: ["heart attack"] }]);

/** Gives each form the same senses wherever it stands. */
const annotatorOf = (senses) => ({
  modelVersion: "test",
  annotate: (text) =>
    Array.from(text.matchAll(new RegExp(Object.keys(senses).join("|"), "g")), ({ 0: form, index }) => {
      const [expansion, ...others] = senses[form];
      const alternatives = others.map((other) => ({ expansion: other, confidence: 0 }));
      return {
        start: index,
        end: index + form.length,
        text: form,
        status: "resolved",
        expansion,
        confidence: 0.95,
        alternatives,
      };
    }),
});

const onSamples = (senses, samples, listed = []) =>
  evaluateModel(
    annotatorOf(senses),
    { samples: createGoldReader(listed, knowledge)(samples), documents: [], listed },
    new Set(),
  );

describe("on samples", () => {
  it("scores the first choice as open and the first common choice as closed", () => {
    const { samples } = onSamples({ RA: ["retinoic acid", "room air"] }, [labelled("on {RA}", "room air")]);
    expect([samples.accuracy.value, samples.closed.value, samples.resolvedRight.value]).toEqual([0, 1, 0]);
    expect(samples.confusions).toEqual([{ shortForm: "RA", sense: "room air", answer: "retinoic acid", count: 1 }]);
  });

  it("takes further wordings and the common senses from a sense list", () => {
    const listed = [
      { shortForm: "RA", sense: "room air", wordings: ["ambient air"], common: true },
      { shortForm: "RA", sense: "right atrium", wordings: [], common: true },
    ];
    const closedWith = (ranked) =>
      onSamples({ RA: ranked }, [labelled("on {RA}", "room air")], listed).samples.closed.value;
    expect([closedWith(["ambient air"]), closedWith(["right atrium", "room air"])]).toEqual([1, 0]);
  });

  it.each([
    ["MI", "heart attack", "myocardial infarction", 1],
    ["LC", "cancer of the lung", "lung cancer", 1],
    ["MPL", "milligrams per liter", "liters per milligram", 0],
  ])("judges %s, labelled %j and answered %j", (form, label, answer, accuracy) => {
    expect(onSamples({ [form]: [answer] }, [labelled(`{${form}}`, label)]).samples.accuracy.value).toBe(accuracy);
  });

  it("wants no mention on a plain word, and leaves out an unsure label", () => {
    const rows = [
      labelled("shell {FISH}", "GENERAL ENGLISH"),
      labelled("{IT} is", "GENERAL ENGLISH"),
      labelled("{IT}", "UNSURED SENSE"),
    ];
    expect(onSamples({ IT: ["intrathecal"] }, rows).samples.accuracy).toEqual({ right: 1, of: 2, value: 0.5 });
  });

  it("measures the gap between confidence and accuracy", () => {
    const rows = [labelled("on {RA}", "room air"), labelled("has {RA}", "arthritis")];
    const { bins, expectedError } = onSamples({ RA: ["room air"] }, rows).samples.calibration;
    expect(bins[9]).toMatchObject({ meanConfidence: 0.95, accuracy: { right: 1, of: 2 } });
    expect(expectedError).toBeCloseTo(0.45);
  });
});

describe("on documents", () => {
  const text = "Pt OK, BP up, 5 mg/dL, Dr AL";
  const span = (form, expansion, rest = {}) => ({
    start: text.indexOf(form),
    end: text.indexOf(form) + form.length,
    expansions: [expansion],
    ...rest,
  });
  const abbreviations = [
    span("Pt", "patient"),
    span("OK", "okay", { optional: true }),
    span("BP", "blood pressure"),
    span("mg/dL", "milligrams per deciliter"),
  ];
  const annotator = annotatorOf({
    Pt: ["platinum"],
    OK: ["Oklahoma"],
    mg: ["milligram"],
    dL: ["decilitre"],
    AL: ["aluminum"],
  });
  const score = (partial) =>
    evaluateModel(annotator, { samples: [], documents: [{ text, abbreviations, partial }], listed: [] }, new Set())
      .documents;

  it("counts a span found in pieces once, and an optional span not at all", () => {
    expect(score(false)).toMatchObject({
      recall: { right: 2, of: 3 },
      precision: { right: 2, of: 3 },
      accuracy: { right: 1, of: 3 },
    });
  });

  it("ignores unmarked mentions in a partial document", () => {
    expect(score(true).precision.value).toBe(1);
  });
});

it("reports with a calibration plot and accuracy per abbreviation, and keeps labels as text", () => {
  const page = modelReport(onSamples({ RA: ["room air"] }, [labelled("Zelda on {RA}", "<script>x</script>")]), [
    "<b>.jsonl",
  ]);
  expect(page).toMatch(/<svg.*<circle.*Accuracy per abbreviation/s);
  expect(page).not.toMatch(/<script|<b>|Zelda/);
});
