import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, jsonLines, longhand } from "../support/command.ts";

const mentionsIn = (text) =>
  JSON.parse(longhand(["annotate", "--jsonl"], { input: jsonLines({ id: "1", text }) }).stdout).abbreviations;

it("reads a form's later digits before it has seen them open a number", () => {
  const text = "CA-125 raised. HLA-B27 negative. CD20 positive.";
  const readings = (mentions) => mentions.slice(0, 3).map(({ text, expansion, cui }) => [text, expansion, cui]);
  const fresh = readings(mentionsIn(text));
  expect(fresh.map(([written]) => written)).toEqual(["CA-125", "HLA-B27", "CD20"]);
  expect(fresh).toEqual(readings(mentionsIn(`${text} Rooms 0 1 2 3 4 5 6 7 8 9.`)));
});

it("answers the same from its compile cache, and replaces one that is damaged", () => {
  const folder = folderWith({});
  const run = () => longhand(["strip"], { input: '{"resourceType":"Patient"}', env: { NODE_COMPILE_CACHE: folder } });
  const first = run();
  expect(first.stdout).toBe('{"resourceType":"Patient"}');
  const [path] = globSync(join(folder, "*/longhand-*-strip"));
  expect(run()).toMatchObject({ status: 0, stdout: first.stdout });
  const damaged = readFileSync(path).fill(7, 1000, 2000);
  writeFileSync(path, damaged);
  expect(run()).toMatchObject({ status: 0, stdout: first.stdout });
  expect(readFileSync(path).equals(damaged)).toBe(false);
});
