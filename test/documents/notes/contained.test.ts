import { expect, it } from "vitest";
import { readEnrichment } from "../../../lib/documents/notes/read-back.ts";
import { LIMITS } from "../../../lib/io/limits.ts";
import { bundleOf, documentReference, enrich, enrichFile, inline, stripFile } from "../../support/notes.ts";

const holding = (...contained) => ({ resourceType: "ServiceRequest", id: "s", contained });

it("a contained note is marked, reads a Binary beside it, and is stripped again", async () => {
  const binary = { resourceType: "Binary", id: "b", ...inline("on RA") };
  const json = JSON.stringify(bundleOf("collection", holding(binary, documentReference({ url: "#b" }))));
  const enriched = await enrichFile(json);
  expect(await readEnrichment(JSON.parse(enriched))).toMatchObject([
    { place: "Bundle.entry[0].resource.contained[1]", abbreviations: [{ text: "RA" }] },
  ]);
  expect(await stripFile(enriched)).toBe(json);
});

it("a contained note and the note around it are both marked in XML", async () => {
  const report = (inner) => `${inner}<conclusion value="on RA"/></DiagnosticReport>`;
  const xml = `<DiagnosticReport xmlns="http://hl7.org/fhir">${report(`<contained><DiagnosticReport>${report("")}</contained>`)}`;
  const enriched = await enrichFile(xml);
  expect(enriched.match(/room air/g)).toHaveLength(2);
  expect(await stripFile(enriched)).toBe(xml);
});

it("a contained note is as restricted as what contains it", async () => {
  const { counts } = await enrich({ ...holding(documentReference("on RA")), meta: { security: [{ code: "R" }] } });
  expect(counts.outcomes).toEqual({ restricted: 1 });
});

it("no control character of a note reaches an extension", async () => {
  const mention = { start: 0, end: 2, text: "RA", status: "resolved", expansion: "non\x1eacute\x01x", confidence: 1 };
  const annotator = { modelVersion: "1", annotate: () => [mention] };
  const xml = '<DiagnosticReport xmlns="http://hl7.org/fhir"><conclusion value="RA"/></DiagnosticReport>';
  expect(await enrichFile(xml, { annotator })).toContain('"non-acute x"');
});

it("too many narratives are refused, in one note or in many", async () => {
  const empty = (length) => ({ resourceType: "DocumentReference", content: Array(length).fill({}) });
  await expect(enrich(empty(LIMITS.narratives + 1))).rejects.toThrow("limit of 10,000 narratives");
  const bundle = bundleOf("batch", ...Array(21).fill(empty(LIMITS.narratives)));
  await expect(enrich(bundle)).rejects.toThrow("limit of 200,000 narratives");
});
