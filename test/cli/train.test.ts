import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { compileModel, readDraft } from "../../lib/language/model/draft.ts";
import { folderWith, jsonLines, longhand } from "../support/command.ts";
import { BASE } from "../support/site-training.ts";
import { LEXICON, labels, ON_ROOM_AIR, PROBES, siteNotes } from "../support/training-data.ts";

const base = compileModel(readDraft(BASE));

function trainIn(files, ...args) {
  const cwd = folderWith({ ...files, "base.lhm": base });
  return { cwd, ...longhand(["train", "--model", "base.lhm", ...args], { cwd }) };
}

it("writes a model that annotate uses, from notes, labels and a lexicon together", () => {
  const files = {
    "ours.csv": LEXICON,
    "notes/a.jsonl": jsonLines(...siteNotes(8)),
    "notes/b.txt": "On RA.",
    "labels.jsonl": jsonLines(...labels("RA", "room air", ON_ROOM_AIR, 3)),
  };
  const { cwd, status, stdout } = trainIn(
    files,
    ..."--lexicon ours.csv --notes notes --labelled labels.jsonl --out new/site.lhm".split(" "),
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/^notes read +17\n(.*\n)*labels learned from +3\n(.*\n)*senses added +2$/m);
  const input = jsonLines(...Object.values(PROBES).map((text) => ({ text })));
  const lines = longhand(["annotate", "--jsonl", "--model", "new/site.lhm"], { cwd, input }).stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).abbreviations[0].expansion)).toEqual(Object.keys(PROBES));
});

it("learns from the good notes, names the bad one and exits with 1", () => {
  const files = { "notes.jsonl": `${jsonLines(...siteNotes(1))}{"text": cut\n` };
  const { status, stdout, stderr } = trainIn(files, "--notes", "notes.jsonl", "--out", "site.lhm", "--json");
  expect([status, JSON.parse(stdout).notes]).toEqual([1, 2]);
  expect(stderr).toContain("notes.jsonl, line 3");
});

it.each([
  ["a bad lexicon", ["--lexicon", "bad.csv"], 1, "bad.csv, line 2"],
  ["nothing to learn from", ["--notes", "empty.txt"], 1, "nothing to learn from"],
  ["no input", [], 2, "at least one of"],
])("writes no model after %s", (_, args, expected, message) => {
  const { cwd, status, stderr } = trainIn(
    { "bad.csv": "abbreviation,expansion\nZQ,\n", "empty.txt": "" },
    ...args,
    "--out",
    "site.lhm",
  );
  expect([status, existsSync(join(cwd, "site.lhm"))]).toEqual([expected, false]);
  expect(stderr).toContain(message);
});

it("refuses to write over an input", () => {
  const { cwd, status } = trainIn({ "ours.csv": LEXICON }, "--lexicon", "ours.csv", "--out", "ours.csv");
  expect([status, readFileSync(join(cwd, "ours.csv"), "utf8")]).toEqual([1, LEXICON]);
});
