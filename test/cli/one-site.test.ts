import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { FolderStore } from "../../lib/io/stores/folder-store.ts";
import { openAnnotator } from "../../lib/language/annotate/open-annotator.ts";
import { folderWith, longhand } from "../support/command.ts";
import { retrainingSite } from "../support/retraining.ts";
import { placeOf, serve } from "../support/served.ts";
import { expansionsOf, textNote } from "../support/server-notes.ts";

const NOTE = "Referred to the ZQXV for COPD and GERD. Known CHF.";
const LEXICON = "notes/training/lexicon/site-lexicon.csv";
const rules = (...rows: string[]) => ["action,abbreviation,expansion", ...rows].join("\n");
const lexicon = (...rows: string[]) => ["abbreviation,expansion", ...rows].join("\n");
const annotate = (options: string[], input = NOTE) => longhand(["annotate", "--json", ...options], { input });
const readings = ({ stdout }) =>
  Object.fromEntries(JSON.parse(stdout).abbreviations.map(({ text, expansion }) => [text, expansion]));

describe("a rule", () => {
  it("dismisses a form in any case and in the plural, even where the note defines it", async () => {
    const path = join(folderWith({ "rules.csv": rules("Not an abbreviation,PVC,") }), "rules.csv");
    const text = "Premature ventricular contraction (PVC). Frequent PVCs and one pvc, with CHF.";
    expect((await openAnnotator({ rules: path })).annotate(text).map(({ text }) => text)).toEqual(["CHF"]);
  });

  it("that forbids no sense is an error that names it, in every command and the library", async () => {
    const cwd = folderWith({ "rules.csv": rules("forbid,RA,rome air") });
    const message = /forbids "rome air" for RA matches no sense. Its senses are: .*room air/;
    const options = ["--rules", join(cwd, "rules.csv")];
    for (const command of [["annotate"], ["serve", "--port", "0", "--data", join(cwd, "data")]]) {
      const { status, stderr } = longhand([...command, ...options], { input: NOTE, timeout: 30_000 });
      expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    }
    await expect(openAnnotator({ rules: options[1] })).rejects.toThrow(message);
  });

  it("that is stored and forbids no sense raises the alarm, stops nothing and can be withdrawn", async () => {
    const data = folderWith({ "models/site-rules.csv": rules("forbid,RA,banana", "forbid,MS,banana") });
    const { enrich, call, log } = await serve({ data });
    expect(expansionsOf(await enrich(textNote("1", NOTE)))).toContain("congestive heart failure");
    expect(log.join()).toMatch(/RulesDamaged.*banana/);
    await call("withdraw", { action: "forbid", abbreviation: "RA", expansion: "banana" });
    await expect(call("decide", { action: "forbid", abbreviation: "CHF", expansion: "kiwi" })).rejects.toThrow(/kiwi/);
  });

  it("from --rules holds in serve and invoke, in place of the stored rules for its form", async () => {
    const data = folderWith({
      "models/site-rules.csv": rules("not-an-abbreviation,ZQXV,", "pin,GERD,heartburn"),
      "mine.csv": rules("pin,ZQXV,valve clinic"),
    });
    const mine = join(data, "mine.csv");
    const input = JSON.stringify(textNote("1", NOTE));
    const invoked = longhand(["invoke", "enrich", "--data", data, "--rules", mine], { input });
    expect(invoked.stdout).toMatch(/valve clinic.*heartburn/s);
    const { enrich } = await serve({ data, rules: mine });
    expect(expansionsOf(await enrich(JSON.parse(input)))).toEqual(
      expect.arrayContaining(["valve clinic", "heartburn"]),
    );
  });
});

describe("--data", () => {
  it("reads with the page's lexicon, rules and corrections, before any retraining", async () => {
    const { data, call, open, enrich } = await serve();
    await call("decide", { action: "add", abbreviation: "ZQXV", expansion: "valve clinic" });
    await call("decide", { action: "not-an-abbreviation", abbreviation: "COPD" });
    await call("correct", { ...placeOf(await open(NOTE), "GERD"), choice: { sense: "heartburn" } });
    const expected = { ZQXV: "valve clinic", GERD: "heartburn", CHF: "congestive heart failure" };
    expect(readings(annotate(["--data", data]))).toEqual(expected);
    const { stdout } = longhand(["enrich", "--data", data], { input: JSON.stringify(textNote("1", NOTE)) });
    expect(expansionsOf(JSON.parse(stdout))).toEqual(Object.values(expected));
    expect(expansionsOf(await enrich(textNote("1", NOTE)))).toEqual(Object.values(expected));
  });

  it("reads with the retrained model, without a row that was withdrawn since", async () => {
    const data = folderWith({ "notes/training/lexicon/other.csv": lexicon("QZV,quiet zone") });
    const folder = new FolderStore(data);
    await folder.put(LEXICON, lexicon("ZQXV,valve clinic", "QZV,quiet zone"));
    const options = ["--data", data, "--model", retrainingSite().basePath];
    expect(JSON.parse(longhand(["invoke", "retrain", ...options], { input: "{}" }).stdout).verdict).toBe("promoted");
    const text = "Referred to the ZQXV, then to the QZV.";
    expect(readings(annotate(options, text))).toEqual({ ZQXV: "valve clinic", QZV: "quiet zone" });
    await folder.put(LEXICON, lexicon());
    expect(readings(annotate(options, text))).toEqual({ ZQXV: undefined, QZV: "quiet zone" });
  });

  it("refuses a folder that serve never used", () => {
    const { status, stderr } = annotate(["--data", folderWith({ "note.txt": NOTE })]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("no such data folder")]);
  });
});
