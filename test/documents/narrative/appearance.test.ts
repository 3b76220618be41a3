import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { ZipFile } from "yazl";
import { DOCX_TYPE } from "../../../lib/documents/narrative/format.ts";
import { annotatePassages, placeMentions } from "../../../lib/documents/narrative/narrative.ts";
import { LIMITS } from "../../../lib/io/limits.ts";
import { read, seen } from "../../support/narratives.ts";
import { pdfOf, pdfWith } from "../../support/pdf.ts";

const words = async (content, type) => (await seen(content, type)).trim().replace(/ +/g, " ");

describe("HTML", () => {
  it.each([
    [`50 <span style="FONT-FAMILY: 'Symbol', serif">m</span>g`, "50 μg"],
    ['<style>span.s{font:10pt Symbol}</style>5 <span class="S">m<font face=Arial>g</font></span>', "5 μg"],
    ['<font face="Symbol">&#xF06D;</font>g <font face="Segoe UI Symbol">mg</font>', "μg mg"],
    ["CKD<sup><a>2</a>,3</sup> HTN<sup>a</sup> B12<sup>[4]</sup> end", "CKD HTN B12 end"],
    ['CKD<span style="vertical-align:super">2</span> end', "CKD end"],
    ["kg/m<sup>2</sup> SpO<sup>2</sup> Ca<sup>2</sup><sup>+</sup> 2<sup>nd</sup>", "kg/m2 SpO2 Ca2+ 2nd"],
    ["CKD<sup>see PMH</sup>", "CKD see PMH"],
    ['a <b hidden>MS</b><i style="visibility:hidden">PT<b style="visibility:visible">b</b></i>', "a b"],
    ['a <span class="x strikethrough">MS</span><b style="text-decoration:red line-through">PT</b> b', "a b"],
    ["<style><!-- .h{display:none} #n .h{display:inline} --></style><p class=h>MS</p><p id=n><b class=h>a", "a"],
    ['<style>.h{display:none!important}</style>a <b class=h style="display:inline">MS</b>', "a"],
    ["<style>@media print{p{display:none}} p:hover{display:none} }{</style><p>a", "a"],
    ['<div style="display:flex"><span>HTN</span><span>CKD</span></div>', "HTN\tCKD"],
    ['<b style="display:inline-block">HTN</b><b style="float:left">CKD</b>', "HTN\tCKD"],
  ])("shows %s", async (html, expected) => expect(await words(html, "text/html")).toBe(expected));

  it("places a form in the Symbol font, or one that is wrapped, on the text as it is written", async () => {
    const narrative = await read('<p>5 <font face="Symbol">m</font>g</p><p>PHQ-<br>9</p>', "text/html");
    const annotate = (text) =>
      Array.from(text.matchAll(/μg|PHQ-\n9/g), ({ 0: form, index }) => ({ start: index, end: index + form.length }));
    expect(placeMentions(narrative, annotatePassages(narrative, { annotate }, {}))).toEqual([
      { start: 2, end: 4, text: "mg" },
      { start: 4, end: 9, text: "PHQ-9" },
    ]);
  });

  it("is refused when its style sheet would take too long", async () => {
    const html = `<style>${"i b{float:left}".repeat(3000)}</style>${"<b>".repeat(900)}`;
    expect(await seen(html, "text/html")).toBe("past styleMatches");
  });
});

it("CDA sets a footnote's mark apart", async () => {
  expect(await words("<section><text>CKD<sup>2</sup> m<sup>2</sup></text></section>", "text/xml")).toBe("CKD m2");
});

describe("RTF", () => {
  const fonts = String.raw`{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Symbol{\*\falt x};}\f2\fcharset2 Wingdings;\f3\fcharset77 Times;}`;
  const rtf = (body, header = "\\ansi") => `{\\rtf1${header}${fonts}${body}}`;

  it.each([
    [String.raw`5 {\f1\'6d}g {\f1\u-3987\'6d}g {\f1\'b3}2`, "5 μg μg ≥2"],
    [String.raw`5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 10}{\fldrslt\f1}}g`, "5 μg"],
    [String.raw`5 {\field{\*\fldinst {SYMBOL 0x6D }{\\f Symbol}}{\fldrslt{\f1 m}}}g`, "5 μg"],
    [String.raw`5 {\field{\fldinst{\f1 SYMBOL 109 \\f "Symbol"}}}g`, "5 μg"],
    [String.raw`CKD\super 2\nosupersub  HTN{\up6 1}\par m{\super 2} SpO{\sub 2}`, "CKD HTN\nm2 SpO2"],
    [String.raw`{\f2 q} HTN {\f3\'d5}`, "❑ HTN ’"],
  ])("shows %s", async (body, expected) => expect(await words(rtf(body), "text/rtf")).toBe(expected));

  it.each([
    ["\\mac", "\\'b5g \\'d5", "µg ’"],
    ["\\pc", "\\'e6g", "µg"],
  ])("is read in the character set %s", async (header, body, expected) =>
    expect(await seen(rtf(body, header), "text/rtf")).toBe(expected),
  );

  it("keeps the extracted text of a document with bullets and footnotes", async () => {
    const { text } = await read(rtf(String.raw`{\f1\'b7}{\f2\'a7} CKD{\super 2}`), "text/rtf");
    expect(text).toBe("·§ CKD2");
  });
});

describe("Word", () => {
  const zipOf = (files) => {
    const zip = new ZipFile();
    for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
    zip.end();
    return buffer(zip.outputStream);
  };
  const styles =
    '<w:styles><w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="B"><w:basedOn w:val="A"/></w:style></w:styles>';
  const docx = (body, more) =>
    zipOf({
      "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
      "word/styles.xml": styles,
      ...more,
    });
  const run = (text, look = "") => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
  const paragraph = (...runs) => `<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>${runs.join("")}</w:p>`;
  const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const field = `${mark("begin")}<w:r><w:instrText>SYMBOL 109 \\f "Symbol"</w:instrText></w:r>${mark("separate")}${run("m")}${mark("end")}`;

  it.each([
    [paragraph(run("H"), run("TN", "<w:b/>")) + paragraph(run("CKD")), "HTN\nCKD"],
    [`<w:tbl><w:tr><w:tc>${paragraph(run("BP"))}</w:tc><w:tc>${paragraph(run("HR"))}</w:tc></w:tr></w:tbl>`, "BP\tHR"],
    [paragraph('<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', run("g "), field, run("g")), "μg μg"],
    [paragraph(run("m", '<w:rFonts w:ascii="Symbol"/>'), run("g")), "μg"],
    [paragraph(run("CKD"), run("2", '<w:vertAlign w:val="superscript"/>')), "CKD"],
    [paragraph(run("MS", "<w:strike/>"), run("PT", '<w:rStyle w:val="B"/>'), run("a", '<w:vanish w:val="0"/>')), "a"],
    [paragraph(`<w:del>${run("MS")}</w:del><w:ins>${run("a")}</w:ins>`), "a"],
  ])("case %# gives what is shown", async (body, expected) =>
    expect(await words(await docx(body), DOCX_TYPE)).toBe(expected),
  );

  it("is known by its content, and has its header first", async () => {
    const file = await docx(paragraph(run("b")), { "word/header1.xml": `<w:hdr>${paragraph(run("a"))}</w:hdr>` });
    expect(await seen(file, "application/octet-stream")).toBe("a\nb\n");
  });

  it("gives the true cause", async () => {
    expect(await seen(await zipOf({ "xl/workbook.xml": "<a/>" }), DOCX_TYPE)).toBe("unsupported-type");
    expect(await seen((await docx("")).subarray(0, 99), DOCX_TYPE)).toBe("malformed");
    expect(await seen(await docx("<w:p/>"), DOCX_TYPE)).toBe("no-text");
    const bomb = await docx("");
    bomb.writeUInt32LE(LIMITS.attachmentBytes + 1, bomb.indexOf("PK\x01\x02") + 24);
    expect(await seen(bomb, DOCX_TYPE)).toBe("past attachmentBytes");
  });
});

describe("PDF", () => {
  const at = (x, y, shown, state = "") => `q BT /F 10 Tf ${state} ${x} ${y} Td ${shown} ET Q `;
  const twice = (x, text) => at(x, 700, `(${text}) Tj`) + at(x + 0.3, 700.2, `(${text}) Tj`);
  const form = (content, keys = "") =>
    `<</Subtype/Form/BBox[0 0 600 800]${keys}/Length ${content.length}>>\nstream\n${content}\nendstream`;

  it.each([
    [
      "bold that is printed twice",
      twice(50, "i") + twice(52.22, "l") + twice(54.44, "l") + twice(60, "CHF"),
      "ill CHF",
    ],
    ["a block that is printed again", (at(50, 700, "(CHF) Tj") + at(50, 680, "(CKD) Tj")).repeat(2), "CHF\nCKD"],
    ["spaced letters", at(50, 700, "(CHF ON 20 MG) Tj", "1.4 Tc"), "CHF ON 20 MG"],
    ["letters spaced one by one", at(50, 700, "[(C)-250(H)-250(F)-900(C)-250(O)-250(P)-250(D)] TJ"), "CHF COPD"],
    ["single letters as they are", at(50, 700, "[(A)-300(x)-300(O)-300(x)-300(3)] TJ"), "A x O x 3"],
    ["cells in reading order", at(300, 700, "(GERD) Tj") + at(50, 700, "(COPD) Tj"), "COPD\tGERD"],
    ["no footnote's mark", at(50, 700, "(CKD) Tj /F 6 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts ( m) Tj 4 Ts (2) Tj"), "CKD m2"],
  ])("gives %s", async (_, content, expected) => expect(await words(pdfOf(content), "application/pdf")).toBe(expected));

  it("sets the text of a form apart", async () => {
    const pdf = pdfWith("", [form(at(50, 600, "(COPD) Tj"))], `${at(50, 700, "(GERD) Tj")} /X Do`);
    expect(await words(pdf, "application/pdf")).toBe("GERD\nCOPD");
  });

  it("gives the fields that are filled and shown, from the top down", async () => {
    const field = (y, keys) => `<</Subtype/Widget/T(f${y})/Rect[50 ${y} 300 ${y + 12}]${keys}>>`;
    const fields = [
      field(500, "/FT/Ch/Opt[[(1)(CKD)][(2)(MS)]]/V(1)"),
      field(600, "/FT/Tx/V(HTN)"),
      field(400, "/FT/Tx/F 2/V(PT)"),
      field(300, "/FT/Btn/V/Yes"),
    ];
    const pdf = pdfWith("/Annots[100 0 R 101 0 R 102 0 R 103 0 R]", fields, "");
    expect(await words(pdf, "application/pdf")).toBe("HTN\nCKD");
  });

  it("is refused when its work doubles with each form, and the next is read", async () => {
    const forms = Array.from({ length: 40 }, (_, n) =>
      form("/X Do /X Do", `/Resources<</XObject<</X ${101 + n} 0 R>>>>`),
    );
    const leaf = form(at(50, 700, "(RA) Tj"), "/Resources<</Font<</F 3 0 R>>>>");
    const files = [pdfWith("", [...forms, leaf], "/X Do"), pdfOf(at(50, 700, "(RA) Tj"))];
    expect(await Promise.all(files.map((pdf) => seen(pdf, "application/pdf")))).toEqual(["past pdfSeconds", "RA\n"]);
  }, 60_000);
});
