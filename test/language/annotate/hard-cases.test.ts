import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { openAnnotator } from "../../../lib/language/annotate/open-annotator.ts";
import { acceptorOf } from "../../../lib/language/lexicon/same-sense.ts";

const annotator = await openAnnotator();
const lines = readFileSync(new URL("../../fixtures/hard-cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

it.each(lines.map((line) => JSON.parse(line)))("reads the hard case $id", ({ text, abbreviations }) => {
  const found = annotator.annotate(text);
  const within = ({ start, end }) => found.filter((mention) => mention.start >= start && mention.end <= end);
  for (const gold of abbreviations) {
    const expansion = within(gold)
      .map((mention) => mention.expansion)
      .join(" ");
    expect(acceptorOf(gold.expansions)(expansion), `${gold.text} was read as "${expansion}"`).toBe(true);
  }
  expect(abbreviations.flatMap(within)).toEqual(found);
});
