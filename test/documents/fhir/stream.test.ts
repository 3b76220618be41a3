import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { Fhir } from "fhir";
import { describe, expect, it } from "vitest";
import { openAnnotator } from "../../../lib/language/annotate/open-annotator.ts";
import { jsonLines } from "../../support/command.ts";
import { bundleOf, documentReference, enrich, enrichFile, inline, stripFile, xhtml } from "../../support/notes.ts";
import { chunked, chunkLengths, forAll, soupOf } from "../../support/seeded.ts";

const words = soupOf("RA ", "MS ", "SpO2 ", "😀", "well ").map((text) => `Note ${text}.`);
const optional = (members) => fc.record(members, { requiredKeys: [], noNullPrototype: true });
const others = optional({
  meta: fc.constantFrom({ versionId: "1" }, { tag: [{ code: "x" }] }, { versionId: "1", tag: [{ code: "x" }] }),
  extension: fc.constant([{ url: "https://example.org/x", valueString: '}],"\\' }]),
});
const composition = fc.tuple(words, others).map(([text, more]) => ({
  resourceType: "Composition",
  ...more,
  title: "t",
  section: [{ text: xhtml(`<p>${text}</p>`) }],
}));
const note = fc.oneof(
  composition,
  fc.tuple(words, others).map(([text, more]) => ({ ...documentReference(text), ...more })),
);
const resource = fc.oneof(
  note,
  fc.array(note, { minLength: 1, maxLength: 3 }).map((notes) => bundleOf("collection", ...notes)),
  composition.map((first) => ({ ...bundleOf("document", first), identifier: { system: "urn:x", value: "1" } })),
);

describe("JSON", () => {
  const layouts = fc.tuple(fc.constantFrom("", "  ", "\t"), fc.constantFrom("\n", "\r\n"));

  it("says what enriching the object says, changes no more on a second run, and strips back to the same bytes", () =>
    forAll(resource, fc.json(), layouts, async (plain, unknown, [indent, lineEnd]) => {
      const text = JSON.stringify({ unknown: "?", ...plain }, null, indent)
        .replace('"?"', () => `[1.50, 1e2, 12345678901234567890, "\\u0041", ${unknown}]`)
        .replaceAll("\n", lineEnd);
      const enriched = await enrichFile(text);
      expect(JSON.parse(enriched)).toEqual((await enrich(JSON.parse(text))).resource);
      expect(await enrichFile(enriched)).toBe(enriched);
      expect(await stripFile(enriched)).toBe(text);
    }));

  it("keeps the file's own layout in what it adds", async () => {
    const enriched = await enrichFile(JSON.stringify(documentReference("on RA"), null, 4));
    expect(enriched).toBe(JSON.stringify(JSON.parse(enriched), null, 4));
  });

  it("on one line is the enriched object, byte for byte, with every part that an extension can have", async () => {
    const corrections = async () => [
      { start: 0, end: 2, expansion: 'a "quoted"\x1e \\ \ud800 sense' },
      { start: 3, end: 5 },
    ];
    const annotator = { ...(await openAnnotator({ threshold: 0.95 })), corrections };
    const text = "Pt on RA 😀 with HTN, MS and PE. Give 5 U QD, then 2 mg qhs. MS stable, CP since AM. HTN noted.";
    const fetchAttachment = async () => ({ bytes: Buffer.from(text) });
    const note = documentReference(text, { contentType: "text/plain", url: "Binary/1" }, inline("x", "image/png"));
    const options = { annotator, fetchAttachment, tags: true };
    const enriched = await enrichFile(JSON.stringify(note), options);
    expect(enriched).toBe(JSON.stringify((await enrich(note, options)).resource));
    for (const part of ["candidate", "code", "concept", "concepts", "errorProne", "plainWord", "source"]) {
      expect(enriched).toContain(`{"url":"${part}"`);
    }
  });

  it("may be several resources in a row", async () => {
    const one = `${JSON.stringify(documentReference("on RA"), null, 2)}\n`;
    expect(await enrichFile(one + one)).toBe((await enrichFile(one)).repeat(2));
  });

  it.each([
    ["", "in: not JSON: it is empty"],
    ['{\n"resourceType": Secret\n}', "in: not JSON: syntax error at line 2, column 17"],
    ['{"a":1}', "in: not a FHIR resource: it has no resourceType"],
    ["[]", "in: not a FHIR resource: it is an array; use a Bundle or NDJSON"],
  ])("that is %j is refused by place and cause", (text, message) => expect(enrichFile(text)).rejects.toThrow(message));

  it("is refused when Bundles nest without end", async () => {
    const text = `${'{"resourceType":"Bundle","entry":[{"resource":'.repeat(10_000)}{}${"}]}".repeat(10_000)}`;
    await expect(enrichFile(text)).rejects.toThrow("in: Bundles are nested more than 100 deep");
  });
});

describe("NDJSON", () => {
  it("keeps lines and messages in order, and fetches one attachment at a time", async () => {
    const linked = documentReference({ contentType: "text/plain", url: "Binary/1" });
    const kinds = [documentReference("on RA", "MS"), documentReference(inline("<p>QD</p>", "text/html")), [], linked];
    const lines = Array.from({ length: 100 }, (_, n) => jsonLines(kinds[n % (n < 70 ? 3 : 4)]));
    const fetches = [];
    const fetchAttachment = async () => {
      fetches.push("start");
      await new Promise(setImmediate);
      fetches.push("end");
      return { bytes: Buffer.from("SpO2") };
    };
    const messages = [];
    const options = { fetchAttachment, name: "a.ndjson", onProblem: ({ message }) => messages.push(message) };
    const whole = await enrichFile(lines.join(""), options);
    const bad = lines.flatMap((line, n) => (line === "[]\n" ? n + 1 : []));
    expect(messages.map((message) => Number(/line (\d+)/.exec(message)[1]))).toEqual(bad);
    expect(fetches.join()).toMatch(/^(start,end,?){8}$/);
    let alone = "";
    for (const line of lines) alone += await enrichFile(line, options);
    expect(whole).toBe(alone);
  });

  const line = jsonLines(documentReference("😀 on RA"));
  const savedAs = fc.constantFrom(
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => gzipSync(text),
  );

  it("gives the same lines however it was saved and however it arrives", () =>
    forAll(
      fc.array(resource, { minLength: 1, maxLength: 3 }),
      savedAs,
      chunkLengths,
      async (resources, save, lengths) => {
        const enriched = await Promise.all(resources.map(async (one) => (await enrich(one)).resource));
        expect(await enrichFile(chunked(save(jsonLines(...resources)), lengths))).toBe(jsonLines(...enriched));
      },
    ));

  it("passes bad lines through, the first too, and reports each", async () => {
    const problems = [];
    const output = await enrichFile(`{"cut\n${line}\n{}\r\n${line}`, {
      onProblem: ({ message }) => problems.push(message),
    });
    const enriched = await enrichFile(line);
    expect(output).toBe(`{"cut\n${enriched}\n{}\r\n${enriched}`);
    expect(problems).toEqual([
      "in, line 1: not JSON: it ends too early",
      "in, line 4: not a FHIR resource: it has no resourceType",
    ]);
  });

  it("throws for a bad line when nobody listens", () =>
    expect(enrichFile(`${line}oops\n`)).rejects.toThrow("in, line 2"));

  it("may be empty when its name says what it is", async () => {
    expect(await enrichFile("", { name: "none.ndjson" })).toBe("");
  });
});

describe("XML", () => {
  const fhir = new Fhir();
  const report = (body) => `<DiagnosticReport xmlns="http://hl7.org/fhir">${body}</DiagnosticReport>`;

  it("says what JSON says, in the schema's order, and strips back to the same bytes", async () => {
    for (const plain of await fc.sample(resource, { seed: 20, numRuns: 25 })) {
      const xml = fhir.objToXml(plain);
      const enriched = await enrichFile(xml);
      const expected = fhir.objToXml((await enrich(plain)).resource);
      const namesIn = (text) => text.match(/<\w+/g);
      expect(fhir.xmlToObj(enriched)).toEqual(fhir.xmlToObj(expected));
      expect(namesIn(enriched)).toEqual(namesIn(expected));
      expect(await enrichFile(enriched)).toBe(enriched);
      expect(await stripFile(enriched)).toBe(xml);
    }
  });

  it("keeps comments, prefixes, layout and digits", async () => {
    const xml = `<?xml version="1.0"?>\r\n<!-- a -->\r\n<f:DocumentReference xmlns:f="http://hl7.org/fhir">\r
\t<f:extension url='x'><f:valueDecimal value="1.50" /></f:extension>\r\n\t<!-- b -->\r
\t<f:content><f:attachment><f:contentType value="text/plain"/><f:data value="${inline("RA").data}"/></f:attachment></f:content>\r
</f:DocumentReference>`;
    const enriched = await enrichFile(xml);
    expect(enriched).toContain('\r\n\t\t\t<f:valueString value="room air"/>');
    expect(await stripFile(enriched)).toBe(xml);
  });

  it("is read in its declared encoding, and written as UTF-8", async () => {
    const xml = `<?xml version="1.0" encoding="ISO-8859-1"?>${report('<conclusion value="é RA"/>')}`;
    expect(await enrichFile(Buffer.from(xml, "latin1"))).toMatch(/encoding="UTF-8".*room air.*é RA/);
  });

  it.each([
    [`<!DOCTYPE a [<!ENTITY e "x">]>${report("")}`, "XML that declares entities is not read"],
    [report("<a>".repeat(10_000)), "nested more than 1000 deep"],
    [report("<a></b>"), "not well-formed XML"],
    ["<ClinicalDocument/>", "a CDA document, not a FHIR resource"],
  ])("that is bad is refused by its cause (%#)", (xml, cause) => expect(enrichFile(xml)).rejects.toThrow(cause));
});

it("meets any damage with a result or an InputError", () => {
  const names = [
    "content",
    "attachment",
    "section",
    "text",
    "div",
    "entry",
    "resource",
    "meta",
    "tag",
    "extension",
    "data",
  ];
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, "", "RA", true),
      fc.array(tie("value"), { maxLength: 2 }),
      tie("object"),
    ),
    object: fc
      .tuple(
        fc.constantFrom("Bundle", "Composition", "DocumentReference", "DiagnosticReport"),
        fc.dictionary(fc.constantFrom(...names, "relatesTo", "identifier", "presentedForm"), tie("value"), {
          maxKeys: 5,
        }),
      )
      .map(([resourceType, members]) => ({ resourceType, type: "document", ...members })),
  }));
  return forAll(value, async (damaged) => {
    const output = await enrichFile(JSON.stringify(damaged), { onProblem() {} }).catch((error) => error);
    if (typeof output === "string") expect(JSON.parse(output)).toEqual((await enrich(damaged)).resource);
    else expect(output.name).toBe("InputError");
  });
});
