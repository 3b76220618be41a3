import * as fc from "fast-check";
import { expect, it } from "vitest";
import { packTable } from "../../../lib/language/text/int-table.ts";
import { LOWER, MIXED, TITLE, UPPER } from "../../../lib/language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../lib/language/text/tokens.ts";
import { forAll } from "../../support/seeded.ts";

const tokens = new Tokens(packTable(new Map()));
const split = (text) => Array.from({ length: tokens.read(text).limit - MARGIN }, (_, n) => tokens.slice(MARGIN + n));

it("parts letters, numbers and marks", () => {
  expect(split("BP128/76, T 98.6.")).toEqual(["BP", "128", "/", "76", ",", "T", "98.6", "."]);
});

it("keeps an address or a de-identification mark whole", () => {
  expect(split("to a.b@example.org or https://example.org/pt _%#NAME#%_")).toEqual([
    "to",
    "a.b@example.org",
    "or",
    "https://example.org/pt",
    "_%#NAME#%_",
  ]);
});

it("tells the case of each word", () => {
  expect([...tokens.read("señora Muñoz CHF pH").kind.subarray(MARGIN, tokens.limit)]).toEqual([
    LOWER,
    TITLE,
    UPPER,
    MIXED,
  ]);
});

it("puts every visible character of any text in exactly one token", () => {
  const piece = fc.oneof(
    fc.constantFrom("www", ".", "@", "://", "a", "1", " ", "\r\n", "[**", "**]"),
    fc.string({ unit: "binary" }),
  );
  const visible = (text) =>
    [...text].filter((character) => character > " " && !/[\s\u0085\u200b]/.test(character)).join("");
  return forAll(fc.array(piece), (pieces) => {
    expect(visible(split(pieces.join("")).join(""))).toBe(visible(pieces.join("")));
  });
});

it("grows for a long text", () => expect(split("a 1 ".repeat(5000))).toHaveLength(10_000));
