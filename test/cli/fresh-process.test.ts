import { expect, it } from "vitest";
import { jsonLines, longhand } from "../support/command.ts";

const mentionsIn = (text) =>
  JSON.parse(longhand(["annotate", "--jsonl"], { input: jsonLines({ id: "1", text }) }).stdout).abbreviations;

it("reads a form's later digits before it has seen them open a number", () => {
  const text = "CA-125 raised. HLA-B27 negative. CD20 positive.";
  const readings = (mentions) => mentions.slice(0, 3).map(({ text, expansion, cui }) => [text, expansion, cui]);
  const fresh = readings(mentionsIn(text));
  expect(fresh.map(([written]) => written)).toEqual(["CA-125", "HLA-B27", "CD20"]);
  expect(fresh).toEqual(readings(mentionsIn(`${text} Rooms 0 1 2 3 4 5 6 7 8 9.`)));
});
