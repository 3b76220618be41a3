import { expect, it } from "vitest";
import { parseSiteRules } from "../../../lib/language/lexicon/site-rules.ts";

const parse = (text, encoding = "utf8") => parseSiteRules([Buffer.from(text, encoding)], "rules.csv");
const CLEAN =
  "action,abbreviation,expansion,cui\npin,RA,right atrium,C0000001\nforbid,MS,morphine,\nnever-resolve,U,,\n";
const RULES = [
  { action: "pin", abbreviation: "RA", expansion: "right atrium", cui: "C0000001" },
  { action: "forbid", abbreviation: "MS", expansion: "morphine" },
  { action: "never-resolve", abbreviation: "U" },
];

it("reads the three actions", async () => expect(await parse(CLEAN)).toEqual(RULES));

it("reads them as a spreadsheet saves them", async () => {
  const typed = CLEAN.replace("pin", "Pin").replace("never-resolve", "Never resolve").replace("action", "ACTION");
  expect(
    await parse(`\ufeffOur rules\n\n${typed},,,\n`.replaceAll(",", "\t").replaceAll("\n", "\r\n"), "utf16le"),
  ).toEqual(RULES);
});

it.each([
  ["prefer,RA,room air", "the action is not pin, forbid, never-resolve or not-an-abbreviation"],
  ["pin,PT,", "the expansion is empty"],
  ["pin,RA,room air", "an earlier row pins this abbreviation to another expansion"],
  ["never-resolve,PT,patient", "never-resolve takes no expansion"],
])("refuses the row %s", (row, cause) => expect(parse(CLEAN + row)).rejects.toThrow(`rules.csv, line 5: ${cause}`));
