import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "../../lib/io/json.ts";
import { childSpans } from "../../lib/io/json-spans.ts";
import { forAll } from "../support/seeded.ts";

it("finds where each member and item stands, as JSON.parse reads them", () => {
  const container = fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()));
  return forAll(container, fc.constantFrom("", " ", "\t"), async (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    const found = childSpans(text, 0).map((span) => [span.key, JSON.parse(text.slice(span.valueStart, span.valueEnd))]);
    expect(found).toEqual(Object.entries(JSON.parse(text)));
  });
});

it("names the place of a fault, and never quotes the text", () =>
  forAll(fc.json(), fc.nat(), async (json, at) => {
    const cut = at % json.length;
    expect(() => parseJson(`[${json.slice(0, cut)}\0Secret${json.slice(cut)}]`, "f")).toThrow(
      /^f: not JSON: syntax error at column \d+$/,
    );
  }));

it("refuses more brackets than memory would hold, but not inside a string", () => {
  const brackets = "[".repeat(10_000_001);
  expect(() => parseJson(brackets, "f")).toThrow("f: more than the limit of 10,000,000 objects and arrays");
  expect(parseJson(`"${brackets}"`, "f")).toHaveLength(brackets.length);
});

it("names line ends of CR alone as the cause", () => {
  expect(() => parseJson("{}\r{}\r", "f")).toThrow("its lines end in CR alone");
});
