import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { readSiteNotes } from "../../../lib/learning/training/site/site-notes.ts";
import { jsonLines } from "../../support/command.ts";
import { gather } from "../../support/seeded.ts";

const TEXT = "Sats 98% on RA.";
const read = (content, options = {}) => gather(readSiteNotes([Buffer.from(content)], "input", options));
const patientsIn = async (...records) =>
  new Set((await read(jsonLines(...records))).map(({ patient }) => patient)).size;

const document = (text, rest = {}) => ({
  resourceType: "DocumentReference",
  content: [{ attachment: { contentType: "text/plain", data: Buffer.from(text).toString("base64") } }],
  ...rest,
});

it.each([
  ["plain text", TEXT],
  ["UTF-16 text", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["one JSON line", JSON.stringify({ text: TEXT })],
  ["gzipped JSON Lines with CRLF", gzipSync(`\ufeff${JSON.stringify({ text: TEXT })}\r\n\r\n`)],
  ["a JSON array", JSON.stringify([{ text: TEXT }], null, 2)],
  ["FHIR JSON", JSON.stringify(document(TEXT), null, 2)],
  ["FHIR XML", `<DiagnosticReport xmlns="http://hl7.org/fhir"><conclusion value="${TEXT}"/></DiagnosticReport>`],
  ["HTML", `<html><body>${TEXT}</body></html>`],
])("knows %s by its content", async (_, content) => {
  expect((await read(content)).map(({ text }) => text.trim())).toEqual([TEXT]);
});

it("counts one patient however the reference is written", async () => {
  const references = ["Patient/17", "https://fhir.example/r4/Patient/17", "Patient/17/_history/2"];
  const notes = references.map((reference) => document(reference, { subject: { reference } }));
  expect(await patientsIn(...notes, { text: "a", patient: 17 }, { text: "b", patient: "17" })).toBe(1);
});

it("counts one patient across documents that each give them a new address", async () => {
  const bundle = (fullUrl, value) => ({
    resourceType: "Bundle",
    entry: [
      { resource: document(fullUrl, { subject: { reference: fullUrl } }) },
      { fullUrl, resource: { resourceType: "Patient", identifier: [{ system: "urn:mrn", value }] } },
    ],
  });
  expect(await patientsIn(bundle("urn:uuid:1", "A"), bundle("urn:uuid:2", "A"), bundle("urn:uuid:3", "B"))).toBe(2);
});

it("counts a note that names no patient once, with all its sections and copies", async () => {
  const section = (text) => ({ text: { div: `<div>${text}</div>` } });
  expect(await patientsIn({ resourceType: "Composition", section: ["a", "b", "c"].map(section) })).toBe(1);
  expect(await patientsIn({ text: "a\nb" }, { text: "a\r\nb\r\n" }, { text: "c" })).toBe(2);
});

it("passes over a note entered in error, and a restricted one unless it is allowed", async () => {
  const content = jsonLines(
    document("wrong", { status: "entered-in-error" }),
    document("secret", { meta: { security: [{ code: "R" }] } }),
  );
  expect(await read(content)).toEqual([]);
  expect(await read(content, { allowRestricted: true })).toMatchObject([{ text: "secret" }]);
});

it("reports a bad line by its place, never its text, and reads the others", async () => {
  const content = `{"text": "one"}\n{"text": "secret\n{"note": "secret"}\n{"text": "two"}\n`;
  const messages = [];
  expect(await read(content, { onProblem: ({ message }) => messages.push(message) })).toHaveLength(2);
  expect(messages).toEqual([
    expect.stringMatching(/^input, line 2: not JSON/),
    expect.stringMatching(/^input, line 3: neither/),
  ]);
  expect(messages.join()).not.toContain("secret");
  await expect(read(content)).rejects.toThrow("input, line 2");
});
