import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decodeBase64 } from "../../../lib/documents/narrative/base64.ts";
import { OUTCOMES } from "../../../lib/documents/narrative/outcome.ts";
import { LIMITS } from "../../../lib/io/limits.ts";
import { read, seen } from "../../support/narratives.ts";
import { pageOf, pdfOf } from "../../support/pdf.ts";
import { forAll, soupOf } from "../../support/seeded.ts";

describe("base64", () => {
  it("may be wrapped or unpadded, but not spoilt", () =>
    forAll(fc.uint8Array({ minLength: 1 }), async (bytes) => {
      const data = Buffer.from(bytes).toString("base64");
      for (const form of [data, data.replace(/=+$/, ""), data.replace(/.{3}/g, "$&\r\n ")]) {
        expect(decodeBase64(form)).toEqual(Buffer.from(bytes));
      }
      expect(decodeBase64(`*${data.slice(1)}`)).toBeUndefined();
    }));

  it("that is cut off is refused", () => expect(decodeBase64("b24gUkE=".slice(0, 5))).toBeUndefined());
});

describe("plain text", () => {
  it.each([
    [Buffer.from([0x93, 0xb5, 0x67]), 'TEXT/Plain; Charset="windows-1252"', "“µg"],
    [Buffer.from("\ufeffµg", "utf16le"), "text/plain; charset=utf-8", "µg"],
    ["RA", "text/plain; charset=klingon", "unsupported-charset"],
    [gzipSync("RA"), "text/plain", "wrong-type"],
    ["{\\rtf1 RA}", "text/plain", "wrong-type"],
    ["RA", "application/pdf", "wrong-type"],
    ["RA", "image/png", "unsupported-type"],
    ["RA", "not a type", "RA"],
    ["RA", "plain/text", "RA"],
    ["{\\rtf1 RA}", "application/msword", "RA"],
    ["<p>on<br>RA</p>", "application/octet-stream", "on\nRA"],
    [pdfOf(pageOf("RA")), "application/octet-stream", "RA\n"],
    [Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"), "application/octet-stream", "unsupported-type"],
    ['{"resourceType":"Patient"}', "application/octet-stream", "unsupported-type"],
    [Buffer.from("5 µg", "latin1"), "text/plain; charset=us-ascii", "5 µg"],
    [Buffer.from("5 µg é").subarray(0, -1), "text/plain", "5 µg \ufffd"],
    ["", "text/plain", "no-content"],
  ])("case %# gives its text or the true cause", async (content, type, expected) =>
    expect(await seen(content, type)).toBe(expected),
  );

  it("past the limit is refused", async () => {
    expect(await seen(Buffer.alloc(LIMITS.textLength + 1, "a"), "text/plain")).toBe("past textLength");
  });
});

describe("HTML", () => {
  it("sets blocks and cells apart for reading, but adds no offset", async () => {
    const { text, passages } = await read("<p>on</p><table><tr><td>SpO<sub>2</sub><td>R&#65;</table>", "text/html");
    expect([text, passages[0].text]).toEqual(["onSpO2RA", "on\nSpO2\tRA"]);
  });

  it("passes over what is hidden, struck out or in another language", async () => {
    const html = '<style>PT{}</style><p>a<del>MS</del>b <span lang="de">OP</span></p><script>RA</script>';
    expect((await seen(html, "text/html")).trim()).toBe("a b");
    expect(await seen('<html lang="fr"><p>RA</p></html>', "text/html")).toBe("other-language");
  });

  it("is read in the charset of its meta element", async () => {
    expect(await seen(Buffer.from('<meta charset="iso-8859-1"><p>µg', "latin1"), "text/html")).toBe("µg");
  });

  it("is refused when nested 10,000 deep", async () => {
    expect(await seen("<div>".repeat(10_000), "text/html")).toBe("too-deep");
  });
});

describe("CDA", () => {
  const cda = (body, header = "") =>
    `<ClinicalDocument xmlns="urn:hl7-org:v3"><title>T</title>${header}<component>${body}</component></ClinicalDocument>`;
  const sections = (...bodies) =>
    `<structuredBody>${bodies.map((body) => `<component><section>${body}</section></component>`).join("")}</structuredBody>`;
  const embedded = (attributes, bytes) =>
    cda(
      `<nonXMLBody><text representation="B64" ${attributes}>${Buffer.from(bytes).toString("base64")}</text></nonXMLBody>`,
    );

  it("gives each section's narrative under its title, without entries or deleted text", async () => {
    const first =
      '<title>Plan</title><text><item>on</item><item>RA<content revised="delete">MS</content></item></text>';
    const { text, passages } = await read(cda(sections(`${first}<entry><text>PT</text></entry>`)), "application/xml");
    expect(text).toBe("TPlanonRAMSPT");
    expect(passages).toMatchObject([{ section: "Plan", text: "on\nRA" }]);
  });

  it.each([
    [embedded('mediaType="text/rtf"', "{\\rtf1 on RA}"), "on RA"],
    [embedded('compression="GZ"', gzipSync("on RA")), "on RA"],
    [embedded('compression="GZ"', gzipSync(Buffer.alloc(LIMITS.attachmentBytes + 1))), "past attachmentBytes"],
    [cda('<nonXMLBody><text><reference value="a.pdf"/></text></nonXMLBody>'), "not-fetched"],
    [cda(sections("<text>RA</text>"), '<confidentialityCode code="R"/>'), "restricted"],
    [cda(sections("<text>a</text>", '<languageCode code="en"/><text>b</text>'), '<languageCode code="es"/>'), "b"],
    [`<!DOCTYPE a [<!ENTITY e "x">]>${cda(sections("<text>&e;</text>"))}`, "malformed"],
    [cda("<a>".repeat(10_000)), "too-deep"],
    ["<invoice/>", "unsupported-type"],
  ])("case %# gives its text or the true cause", async (xml, expected) =>
    expect(await seen(xml, "text/xml")).toBe(expected),
  );
});

describe("RTF", () => {
  const rtf = (body) =>
    seen(`{\\rtf1\\ansi{\\fonttbl{\\f0 MS Sans;}{\\f1\\fcharset161 Greek;}}{\\*\\generator PT;}${body}}`, "text/rtf");

  it.each([
    ["on {\\b R}A\\par x\\tab y", "on RA\nx\ty"],
    ["\\'b5g \\rquote {\\f1\\'e1}", "µg ’α"],
    ["\\u8805?5 \\uc2\\u-10179??\\u-8704\\'3f\\'3f!", "≥5 😀!"],
    ["a{\\v MS}{\\strike PT}{\\deleted RA}b", "ab"],
    ["a{\\pict\\bin3 }}}}b", "ab"],
    ['{\\field{\\*\\fldinst HYPERLINK "x"}{\\fldrslt RA}}', "RA"],
    ["{cut off", "malformed"],
  ])("reads %s", async (body, expected) => expect(await rtf(body)).toBe(expected));

  it("gives back any text that was escaped into it", () =>
    forAll(fc.string({ unit: "grapheme" }), async (text) => {
      const escaped = text
        .replace(/[\\{}]/g, "\\$&")
        .replace(/[^ -~]/g, (unit) => `\\u${(unit.charCodeAt(0) << 16) >> 16}?`);
      expect(await rtf(escaped)).toBe(text);
    }));

  it("is refused when nested 10,000 deep", async () => expect(await rtf("{".repeat(10_000))).toBe("too-deep"));
});

describe("PDF", () => {
  it.each([
    [
      "its text layer, line by line",
      pdfOf(pageOf("98% on RA", "h/o CHF"), pageOf("Plan")),
      "98% on RA\nh/o CHF\nPlan\n",
    ],
    ["NUL for an unknown glyph", pdfOf(pageOf("as veri~ed on RA")), "as veri\0ed on RA\n"],
    ["no text for a scan", pdfOf("0 0 9 9 re f"), "no-text"],
    ["a cause when it is damaged", "%PDF-1.4 and no more", "malformed"],
    ["a refusal when it is a bomb", pdfOf(Buffer.alloc(LIMITS.pdfMemoryBytes, " ")), "past pdfMemoryBytes"],
  ])("gives %s", async (_, pdf, expected) => expect(await seen(pdf, "application/pdf")).toBe(expected));
});

it.each([
  [
    "text/html",
    "",
    soupOf("<p>", "</p>", "<", ">", "<!--", "-->", "&", "RA", " ", "<td>", "<pre>\n", "<script>", "</x>"),
  ],
  [
    "application/xhtml+xml",
    "<div>",
    soupOf("<br/>", "</div>", "<![CDATA[", "]]>", "RA", "\r\n", "<b>", "</b>", "&nbsp;"),
  ],
  [
    "text/rtf",
    "{\\rtf1",
    soupOf("{", "}", "\\", "\\u", "\\'", "e9", "-1", "\\bin", "\\uc", "9", " ", "\\ansicpg", "\\*"),
  ],
  [
    "text/xml",
    "<section><text>",
    soupOf("RA", " ", "<br/>", "<td>a</td>", "&amp;", "<sub>2</sub>", "</text></section>"),
  ],
])("any %s gives passages that map onto its text, or a known cause", (type, opening, soup) =>
  forAll(soup, async (rest) => {
    const narrative = await read(opening + rest, type);
    if (typeof narrative === "string") expect(OUTCOMES).toHaveProperty(narrative);
    for (const { text, anchors = [{ inPassage: 0, inNarrative: 0 }] } of narrative.passages ?? []) {
      anchors.forEach(({ inPassage, inNarrative }, index) => {
        const run = text.slice(inPassage, anchors[index + 1]?.inPassage).trimEnd();
        expect(narrative.text.slice(inNarrative, inNarrative + run.length)).toBe(run);
      });
    }
  }),
);
