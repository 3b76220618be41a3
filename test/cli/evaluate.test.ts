import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { longhand } from "../support/command.ts";
import { labelled, samplesOfRa } from "../support/labelled.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const evaluate = (args, input = "") => longhand(["evaluate", ...args], { input });

const lines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");

function fileOf(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

it("scores the starter model on standard input, in tables and a report", () => {
  const report = join(scratchFolder(), "report.html");
  const senses = fileOf("senses.csv", "shortForm,sense,wordings\nRA,no oxygen,ambient air; room air\n");
  const samples = [labelled("Sats 98% on {RA}.", "no oxygen"), labelled("Sats 97% on {RA}.", "red apple")];
  const { stdout, status } = evaluate(["--senses", senses, "--report", report], lines(samples));
  expect(status).toBe(0);
  expect(stdout).toMatch(/^open .* 1\/2 +0\.500$/m);
  expect(stdout).toMatch(/^RA +red apple +room air +1$/m);
  expect(readFileSync(report, "utf8")).toContain("<svg");
});

it("trains classifiers on one file, tests them on another and on a corpus, and prints JSON", () => {
  const samples = samplesOfRa(8);
  const notes = samples.map(({ text, sense }) => ({ text: `${text} ${sense} ${text}` }));
  const files = ["--train", fileOf("train.jsonl", lines(samples)), "--corpus", fileOf("notes.jsonl", lines(notes))];
  const { stdout } = evaluate(
    ["--classifier", "COS,nb", "--json", ...files],
    lines([labelled("flare {RA}", "rheumatoid arthritis")]),
  );
  const { conditions } = JSON.parse(stdout);
  expect(conditions.map(({ name }) => name)).toEqual([
    "train-test",
    "harvested-labelled",
    "labelled-harvested",
    "cv-harvested",
  ]);
  expect(conditions[0].scores).toMatchObject({ nb: { accuracy: { value: 1 } }, cos: { accuracy: { value: 1 } } });
});

it("never writes its report over its input", () => {
  const content = lines([labelled("on {RA}", "room air")]);
  const path = fileOf("labels.jsonl", content);
  expect(evaluate([path, "--report", path])).toMatchObject({ status: 1, stderr: expect.stringContaining("overwrite") });
  expect(readFileSync(path, "utf8")).toBe(content);
});

it.each([
  [[], 1, "standard input: no labelled mentions"],
  [["--classifier", "forest"], 2, "Use all, or any of nb"],
  [["--folds", "5"], 2, "--folds needs --classifier"],
])("explains what is wrong with %j", (args, status, message) => {
  expect(evaluate(args)).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(message) });
});
