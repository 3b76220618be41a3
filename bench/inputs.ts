// The same notes in each form that Longhand reads.
import { createZipArchiveSync, ZipEntry } from "node:zlib";
import { DOCX_TYPE } from "../lib/documents/narrative/format.ts";
import { pageOf, pdfOf } from "../test/support/pdf.ts";

const LINES_A_PAGE = 45;

export interface NarrativeFormat {
  contentType: string;
  write(text: string): string | Buffer;
}

const inMarkup = (text: string, tag: string): string =>
  text
    .replace(/[^\P{Cc}\t\n]/gu, " ")
    .replaceAll("&", "&amp;")
    .replace(/[<>]/g, (bracket) => (bracket === "<" ? "&lt;" : "&gt;"))
    .replace(/.+/g, `<${tag}>$&</${tag}>`);

function inRtf(text: string): string {
  const escaped = text
    .replace(/[\\{}]/g, "\\$&")
    .replace(/[\x80-\uffff]/g, (unit) => `\\u${(unit.charCodeAt(0) << 16) >> 16}?`);
  return `{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}\\f0\\fs20 ${escaped.replaceAll("\n", "\\par\n")}}`;
}

function inPdf(text: string): Buffer {
  const lines = text.replace(/[^ -}\n]/g, " ").match(/.{1,70}(?= |$)|.{70}/gm) ?? [];
  const escaped = lines.map((line) => line.replace(/[\\()]/g, "\\$&"));
  const pages = Array.from({ length: Math.ceil(lines.length / LINES_A_PAGE) }, (_, page) =>
    pageOf(...escaped.slice(page * LINES_A_PAGE, (page + 1) * LINES_A_PAGE)),
  );
  return pdfOf(...pages);
}

function inDocx(text: string): Buffer {
  const run = '<w:p><w:r><w:rPr><w:rFonts w:ascii="Arial"/><w:sz w:val="20"/></w:rPr>$&</w:r></w:p>';
  const xml = `<w:document><w:body>${inMarkup(text, "w:t").replace(/.+/g, run)}</w:body></w:document>`;
  return Buffer.concat([...createZipArchiveSync([ZipEntry.createSync("word/document.xml", Buffer.from(xml))])]);
}

const inXhtml = (text: string): string => `<div xmlns="http://www.w3.org/1999/xhtml">${inMarkup(text, "p")}</div>`;

const inCda = (text: string): string =>
  `<ClinicalDocument xmlns="urn:hl7-org:v3"><component><structuredBody><component><section>
<text>${inMarkup(text, "paragraph")}</text></section></component></structuredBody></component></ClinicalDocument>`;

export const FORMATS: Record<string, NarrativeFormat> = {
  "plain text": { contentType: "text/plain; charset=utf-8", write: (text) => text },
  HTML: {
    contentType: "text/html",
    write: (text) => `<!doctype html><html><body>${inMarkup(text, "p")}</body></html>`,
  },
  XHTML: { contentType: "application/xhtml+xml", write: inXhtml },
  CDA: { contentType: "application/xml", write: inCda },
  RTF: { contentType: "application/rtf", write: inRtf },
  Word: { contentType: DOCX_TYPE, write: inDocx },
  PDF: { contentType: "application/pdf", write: inPdf },
};

/** A DocumentReference as a server exports it. */
export function noteJson(text: string, index: number, { contentType, write } = FORMATS["plain text"]): string {
  return JSON.stringify({
    resourceType: "DocumentReference",
    id: `note-${index}`,
    meta: { versionId: "1", lastUpdated: "2026-01-01T00:00:00Z" },
    status: "current",
    type: { coding: [{ system: "http://loinc.org", code: "11506-3", display: "Progress note" }] },
    subject: { reference: `Patient/${index}` },
    date: "2026-01-01T00:00:00Z",
    content: [{ attachment: { contentType, data: Buffer.from(write(text)).toString("base64") } }],
  });
}

export function asNdjson(texts: readonly string[], format?: NarrativeFormat): Buffer {
  return Buffer.from(texts.map((text, index) => `${noteJson(text, index, format)}\n`).join(""));
}

export function asBundle(texts: readonly string[]): Buffer {
  const entries = texts.map((text, index) => `{"resource":${noteJson(text, index)}}`);
  return Buffer.from(`{"resourceType":"Bundle","type":"collection","entry":[${entries.join(",")}]}`);
}

export function asNoteLines(texts: readonly string[]): Buffer {
  return asJsonLines(texts.map((text, id) => ({ id: `note-${id}`, text })));
}

export function asJsonLines(values: readonly object[]): Buffer {
  return Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(""));
}
