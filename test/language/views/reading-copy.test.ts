import { DomUtils, parseDocument } from "htmlparser2";
import { expect, it } from "vitest";
import { copyOfPassages } from "../../../lib/documents/notes/note-copy.ts";
import { readingCopy } from "../../../lib/index.ts";
import { forAll, soupOf } from "../../support/seeded.ts";

/** Reads `{RA=room air}` as resolved, `{MS?guess}` as uncertain, and `{ZQ}` as unknown. `!` makes one error-prone. */
function copyOf(marked, format) {
  const mentions = [];
  let removed = 0;
  const text = marked.replace(/\{(!?)([^=?}]+)([=?]?)([^}]*)\}/g, (whole, prone, form, sign, expansion, at) => {
    const status = { "=": "resolved", "?": "uncertain", "": "unknown" }[sign];
    const start = at - removed;
    mentions.push({ start, end: start + form.length, status, expansion, ...(prone && { errorProne: true }) });
    removed += whole.length - form.length;
    return form;
  });
  return readingCopy(text, mentions, format);
}

it.each([
  ["spells a sense out once", "{BID=twice a day}, {b.i.d.=twice a day}", "BID [twice a day], b.i.d."],
  [
    "spells it out again when the letters change their sense",
    "{RA=room air} {RA=right atrium} {RA=room air} {RA=room air}",
    "RA [room air] RA [right atrium] RA [room air] RA",
  ],
  [
    "leaves everyday units alone",
    "5 {mg=milligram}, 9 {mg/dL=milligrams per deciliter}, 20 {mEq=milliequivalent}",
    "5 mg, 9 mg/dL, 20 mEq [milliequivalent]",
  ],
  [
    "names a unit whose letters meant something else",
    "{Mg=magnesium} 2 {mg=milligram}",
    "Mg [magnesium] 2 mg [milligram]",
  ],
  [
    "repeats no definition",
    "Room air ({RA=room air}), {RA=room air}; {EF=ejection fraction} (ejection fraction)",
    "Room air (RA), RA; EF (ejection fraction)",
  ],
  ["explains a form that merely stands in brackets", "Sats fine ({RA=room air})", "Sats fine (RA [room air])"],
  [
    "marks every doubt and shows no guess",
    "{MS?mitral stenosis} {!MS?morphine} {ZQ}",
    "MS [uncertain abbreviation] MS [uncertain and error-prone abbreviation] ZQ [unknown abbreviation]",
  ],
  [
    "marks an error-prone form each time, even a unit",
    "5 {!ug=microgram}, 6 {!ug=microgram}",
    "5 ug [microgram; error-prone abbreviation], 6 ug [error-prone abbreviation]",
  ],
])("%s", (_, marked, copy) => expect(copyOf(marked)).toBe(copy));

it("says the same in HTML, where a note and an expansion stay text", async () => {
  const pieces = ["<script>", "</div>", "&amp;", '"', "\n", " ", '{RA="><img src=x>}', "{<b>?x}", "{!U=units}"];
  await forAll(soupOf(...pieces), (marked) => {
    const page = parseDocument(copyOf(marked, "html"));
    expect(DomUtils.textContent(page)).toBe(copyOf(marked));
    expect(DomUtils.findAll(({ name }) => !["abbr", "mark", "span"].includes(name), page.children)).toHaveLength(1);
  });
});

it("puts a section's title above its text", () => {
  const passages = [{ section: "Family <history>", text: "None\x07", mentions: [] }];
  expect(copyOfPassages(passages, "text")).toBe("Family <history>\nNone\x07");
  expect(copyOfPassages(passages, "html")).toMatch(/^<h3>Family &#60;history&#62;<\/h3>\n<div .*>None <\/div>$/);
});

it("refuses a format that it does not have", () => {
  expect(() => readingCopy("", [], "HTML5")).toThrow("format: use text or html");
});
