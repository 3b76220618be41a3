import { enrichResource } from "../../lib/documents/notes/enrich.ts";
import { enrichStream, stripStream } from "../../lib/documents/notes/stream.ts";
import { gather } from "./seeded.ts";

const SENSES = {
  RA: { status: "resolved", expansion: "room air", cui: "C0000001", confidence: 0.99 },
  SpO2: { status: "resolved", expansion: 'oxygen <saturation> & "more"', confidence: 0.9 },
  QD: { status: "resolved", expansion: "daily", confidence: 0.95, errorProne: true },
  MS: {
    status: "uncertain",
    expansion: "multiple sclerosis",
    cui: "C0000002",
    confidence: 0.6,
    alternatives: [{ expansion: "mitral stenosis", confidence: 0.3 }],
  },
  ZQX: { status: "unknown", confidence: 0 },
};

/** Knows five forms, so that tests of everything around the annotator do not depend on a model. */
export const fixedAnnotator = {
  modelVersion: "test-1",
  annotate: (text) =>
    [...text.matchAll(/\b(?:RA|SpO2|QD|MS|ZQX)\b/g)].map(({ 0: form, index }) => ({
      start: index,
      end: index + form.length,
      text: form,
      ...SENSES[form],
    })),
};

export const inline = (content, contentType = "text/plain") => ({
  contentType,
  data: Buffer.from(content).toString("base64"),
});

export const documentReference = (...attachments) => ({
  resourceType: "DocumentReference",
  id: "n1",
  status: "current",
  content: attachments.map((item) => ({ attachment: typeof item === "string" ? inline(item) : item })),
});

export const xhtml = (body) => ({
  status: "additional",
  div: `<div xmlns="http://www.w3.org/1999/xhtml">${body}</div>`,
});

export const bundleOf = (type, ...resources) => ({
  resourceType: "Bundle",
  type,
  entry: resources.map((resource) => ({ resource })),
});

export const enrich = (resource, options = {}) => enrichResource(resource, { annotator: fixedAnnotator, ...options });

export async function enrichFile(content, options = {}) {
  const chunks = Array.isArray(content) ? content : [Buffer.from(content)];
  return Buffer.concat(
    await gather(enrichStream(chunks, { annotator: fixedAnnotator, name: "in", ...options })),
  ).toString();
}

export async function stripFile(content) {
  return Buffer.concat(await gather(stripStream([Buffer.from(content)], { name: "in" }))).toString();
}
