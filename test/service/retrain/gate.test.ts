import { describe, expect, it } from "vitest";
import { jsonLines } from "../../support/command.ts";
import { CHECK_SET, retrainingSite } from "../../support/retraining.ts";
import { labels, ON_ROOM_AIR, POISONED, WITH_ARTHRITIS } from "../../support/training-data.ts";

const failures = ({ checks }) =>
  Object.fromEntries(checks.filter(({ passed }) => !passed).map(({ name, worseOn }) => [name, worseOn]));

const AFTER_BYPASS = ["Status post three-vessel CABG with a LIMA graft.", "Sternotomy healing well after CABG."];
const lexiconOf = (rows: string[][]) => ["abbreviation,expansion", ...rows].join("\n");

describe("the gate refuses", () => {
  it("poisoned labels, although the held-back labels prefer the candidate", async () => {
    const site = retrainingSite();
    const result = await site.retrain({ "labelled/bad.jsonl": POISONED });
    expect(result.verdict).toBe("refused");
    expect(failures(result)).toMatchObject({ "live model's sure readings": ["RA"] });
    const heldBack = result.checks.find(({ name }) => name === "held-back labels");
    expect(heldBack.candidate).toBeGreaterThan(heldBack.current);
    expect(await site.reading(ON_ROOM_AIR[0], "RA")).toBe("room air");
    expect(site.metrics).toEqual(["RetrainRefused"]);
  });

  it("the same poison as corrections, of which none is held back", async () => {
    const result = await retrainingSite().retrain({ "corrections/bad.jsonl": POISONED });
    expect(failures(result)).toMatchObject({ "live model's sure readings": ["RA"] });
  });

  it("corrections that give a frequent abbreviation a made-up sense", async () => {
    const wrong = labels("CHF", "banana", ["Known CHF on furosemide.", "Diuresed for CHF."], 30);
    const result = await retrainingSite().retrain({ "corrections/bad.jsonl": jsonLines(...wrong) });
    expect(failures(result)).toEqual({ "built-in check set": ["CHF"] });
  });

  it("labels that overturn a site's own abbreviation, which the check set lacks", async () => {
    const site = retrainingSite();
    const teach = (first: string, second: string) => ({
      "labelled/a.jsonl": jsonLines(
        ...labels("QZV", first, ["The QZV alarmed and its battery was changed."], 30),
        ...labels("QZV", second, ["Slept well in the QZV with dim lights."], 30),
      ),
    });
    expect((await site.retrain(teach("quartz valve", "quiet zone"))).verdict).toBe("promoted");
    const swapped = await site.retrain(teach("quiet zone", "quartz valve"));
    expect(failures(swapped)).toEqual({ "live model's sure readings": ["QZV"] });
  });

  it("a candidate that is worse on a clinician's audit, and never trains on the audit", async () => {
    const result = await retrainingSite().retrain({
      "audit/a.jsonl": jsonLines(...labels("CABG", "coronary artery bypass graft", AFTER_BYPASS, 8, { audit: true })),
      "corrections/c.jsonl": jsonLines(...labels("CABG", "cabbage", AFTER_BYPASS, 30)),
    });
    expect(failures(result)).toEqual({ "audit labels": ["CABG"] });
    expect(result.training.labelled).toBe(30);
  });

  it("a lexicon whose columns have slipped", async () => {
    const senses = [...new Map(CHECK_SET.map(({ abbreviations: [{ text, expansions }] }) => [text, expansions[0]]))];
    const slipped = senses.map(([form], n) => [form, senses.at(n - 1)[1]]);
    expect((await retrainingSite().retrain({ "ours.csv": lexiconOf(slipped) })).verdict).toBe("refused");
  });
});

describe("the gate passes", () => {
  it("sound labels, and holds some of them back", async () => {
    const sound = [
      ...labels("RA", "room air", ON_ROOM_AIR, 30),
      ...labels("RA", "rheumatoid arthritis", WITH_ARTHRITIS, 30),
    ];
    const { verdict, checks, training } = await retrainingSite().retrain({ "labelled/a.jsonl": jsonLines(...sound) });
    expect(verdict).toBe("promoted");
    expect(training.labelled + checks.find(({ name }) => name === "held-back labels").size).toBe(60);
  });

  it("a few corrections of readings that the model was sure of", async () => {
    const corrections = jsonLines(...labels("RA", "right atrium", ["Sats in the RA were 70% on the shunt run."], 5));
    expect((await retrainingSite().retrain({ "corrections/c.jsonl": corrections })).verdict).toBe("promoted");
  });

  it("a site's own senses and wordings of checked forms, and still guards those forms", async () => {
    const site = retrainingSite();
    const own = labels("CHF", "chronic heart failure", ["Known CHF on furosemide.", "Diuresed for CHF."], 30);
    const result = await site.retrain({
      "ours.csv": lexiconOf([
        ["CHF", "chronic heart failure"],
        ["SOB", "side of bed"],
        ["RA", "research assistant"],
      ]),
      "labelled/own.jsonl": jsonLines(...own),
    });
    expect(result.verdict).toBe("promoted");
    expect(await site.reading("Known CHF on furosemide.", "CHF")).toBe("chronic heart failure");
    expect((await site.retrain({ "labelled/bad.jsonl": POISONED })).verdict).toBe("refused");
  });
});

it("a report names the expansions that would change, and holds nothing of a note", async () => {
  const result = await retrainingSite().retrain({
    "ours.csv": lexiconOf([["QZV", "quiet zone visit"]]),
    "a.txt": "Mrs Vandersloot had a QZV, then a second QZV.",
    "b.txt": "Seen by Quentin Zebulon Vandersloot (QZV). QZV signed. MRN 4821377.",
  });
  expect(result.changes).toContainEqual({ shortForm: "QZV", from: "(unknown)", to: "quiet zone visit", count: 2 });
  expect(JSON.stringify(result)).not.toMatch(/vandersloot|zebulon|4821377/i);
});

it("every sentence of the check set is marked as model-labelled, and each form has three or more", () => {
  expect(new Set(CHECK_SET.map(({ source }) => source))).toEqual(new Set(["model-labelled"]));
  const forms = CHECK_SET.map(({ abbreviations }) => abbreviations[0].text);
  expect(forms.filter((form) => forms.filter((other) => other === form).length < 3)).toEqual([]);
});
