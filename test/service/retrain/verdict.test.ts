import { describe, expect, it } from "vitest";
import { listReports, readReport } from "../../../lib/service/retrain/reports.ts";
import { jsonLines, longhand } from "../../support/command.ts";
import { retrainingSite } from "../../support/retraining.ts";
import { labels, ON_ROOM_AIR, POISONED } from "../../support/training-data.ts";

const QUIET = jsonLines(...labels("QZV", "quiet zone visit", ["Had a QZV this morning."], 5));
const WITH_FAILURE = ["Known CHF on furosemide.", "Diuresed for CHF."];
const lessonOf = ({ lessons }, form: string) => lessons.find(({ shortForm }) => shortForm === form);

describe("an offending form", () => {
  it("is set aside while the rest goes live, and the whole candidate stays refused", async () => {
    const site = retrainingSite();
    const result = await site.retrain({ "labelled/bad.jsonl": POISONED, "corrections/c.jsonl": QUIET });
    expect(result).toMatchObject({ verdict: "promoted", setAside: ["RA"] });
    expect(await site.reading("Had a QZV today.", "QZV")).toBe("quiet zone visit");
    expect(await site.reading(ON_ROOM_AIR[0], "RA")).toBe("room air");
    expect(lessonOf(result, "RA")).toMatchObject({ learned: false, advice: expect.stringContaining("set aside") });
    expect(site.metrics).toEqual(["RetrainRefused", "RetrainPromoted"]);

    const [refused, promoted] = await listReports(site.models);
    expect((await readReport(site.models, promoted)).lessons).toEqual(result.lessons);
    const models = (...args: string[]) => longhand(["models", ...args, "--registry", site.models.address("")]);
    expect(models("promote", refused.candidateVersion).status).toBe(3);
    expect(models("report").stdout).toMatch(/QZV +quiet zone visit +corrections +5 of 5 +learned/);
    expect((await site.retrain()).verdict).toBe("unchanged");
  });

  it("such as initials that were marked as no abbreviation, blocks no later teaching", async () => {
    const site = retrainingSite();
    const initials = jsonLines(...labels("CHF", "(word)", WITH_FAILURE, 30));
    expect((await site.retrain({ "corrections/a.jsonl": initials })).verdict).toBe("refused");
    const result = await site.retrain({ "corrections/c.jsonl": QUIET });
    expect(result).toMatchObject({ verdict: "promoted", setAside: ["CHF"] });
    expect(lessonOf(result, "CHF").advice).toMatch(/not-an-abbreviation rule/);
    expect(await site.reading(WITH_FAILURE[0], "CHF")).toBe("congestive heart failure");
  });

  it("keeps what it was taught earlier", async () => {
    const site = retrainingSite();
    const [alarm, sleep] = ["The QZV alarmed and its battery was changed.", "Slept well in the QZV with dim lights."];
    const sound = [...labels("QZV", "quartz valve", [alarm], 30), ...labels("QZV", "quiet zone", [sleep], 30)];
    await site.retrain({ "labelled/a.jsonl": jsonLines(...sound) });
    const result = await site.retrain({
      "labelled/b.jsonl": jsonLines(...labels("QZV", "quiet zone", [`${alarm} Again.`], 200)),
      "ours.csv": "abbreviation,expansion\nZQXV,valve clinic",
    });
    expect(result).toMatchObject({ verdict: "promoted", setAside: ["QZV"] });
    expect(await site.reading(alarm, "QZV")).toBe("quartz valve");
  });
});

describe("the verdict", () => {
  it("says of each thing taught whether it was learned, and what to do", async () => {
    const site = retrainingSite();
    await site.models.put("site-rules.csv", "action,abbreviation,expansion\npin,CHF,cardiac failure");
    const { lessons, reason } = await site.retrain({
      "corrections/c.jsonl": QUIET,
      "corrections/own.jsonl": jsonLines(...labels("AOKW", "Adaeze Okwuosa", ["AOKW will call."], 1)),
      "labelled/a.jsonl": jsonLines(...labels("CHF", "congestive heart failure", WITH_FAILURE, 4)),
      "ours.csv": "abbreviation,expansion\nZQXV,valve clinic",
      "a.txt": "Referred to the ZQXV.",
    });
    expect(lessons).toMatchObject([
      { sense: "(a wording of its own)", learned: false, advice: expect.stringContaining("five patients") },
      { shortForm: "CHF", source: "labels", learned: false, advice: expect.stringContaining("site rule") },
      { shortForm: "QZV", sense: "quiet zone visit", source: "corrections", right: 5, learned: true },
      { shortForm: "ZQXV", sense: "valve clinic", source: "lexicon", mentions: 1, right: 1, learned: true },
    ]);
    expect(reason).toContain("Not learned: 2 of 4 taught.");
    expect(JSON.stringify(lessons)).not.toMatch(/AOKW|Okwuosa/);
  });

  it("counts the resolved mentions that a passing candidate reads otherwise", async () => {
    const { verdict, reason } = await retrainingSite().retrain({
      "ours.csv": "abbreviation,expansion\nCABG,heart bypass",
      "a.txt": "Status post three-vessel CABG. Sternotomy healing well after CABG.",
    });
    expect([verdict, reason]).toEqual(["promoted", expect.stringContaining("reads otherwise or doubts: 2.")]);
  });
});
