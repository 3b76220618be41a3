import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parseSectionNames } from "../../../lib/language/text/section-names.ts";

const sections = parseSectionNames(readFileSync("models/sections.tsv", "utf8"));

it("names a section by its long and abbreviated headings", () => {
  const history = sections.find(({ name }) => name === "past medical history");
  expect(history.headings).toEqual(expect.arrayContaining(["past medical history", "PMH"]));
});

it("gives each heading to one section only", () => {
  const headings = sections.flatMap((section) => section.headings.map((heading) => heading.toLowerCase()));
  expect(headings.filter((heading, index) => headings.indexOf(heading) !== index)).toEqual([]);
});
