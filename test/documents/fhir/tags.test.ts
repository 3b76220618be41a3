import { expect, it } from "vitest";
import { taggedConcepts } from "../../../lib/documents/fhir/tags.ts";
import { CONCEPT_SYSTEM, openAnnotator, readEnrichment, stripResource } from "../../../lib/index.ts";
import { documentReference, enrich, enrichFile, inline, xhtml } from "../../support/notes.ts";
import { faultsOf } from "../../support/validation.ts";

const annotator = await openAnnotator();
const HYPERTENSION = "C0020538";
const RESTRICTED = { system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code: "R" };
const tagged = async (note, options = {}) => (await enrich(note, { annotator, tags: true, ...options })).resource;
const cuisOf = (note) => taggedConcepts(note).map(({ cui }) => cui);

it.each([
  ["History of HTN.", true],
  ["HYPERTENSION, controlled.", true],
  ["Essential hypertension", true],
  ["Hypertension, pulmonary embolism", true],
  ["Known pulmonary\nhypertension.", false],
  ["Severe pulm HTN on echo.", false],
  ["Idiopathic pulmonary arterial hypertension", false],
  ["Cirrhosis with portal HTN.", false],
  ["Prehypertension, on antihypertensives.", false],
])("%j names hypertension: %s", async (text, isNamed) => {
  expect(cuisOf(await tagged(documentReference(text))).includes(HYPERTENSION)).toBe(isNamed);
});

it("tags what an expansion names", async () => {
  const { meta } = await tagged(documentReference("Admitted with HFrEF."));
  expect(meta.tag).toContainEqual({ system: CONCEPT_SYSTEM, code: "C0018801", display: "heart failure" });
});

it("writes valid tags and codes once, reads the codes back, and strips both", async () => {
  const note = { ...documentReference("History of HTN."), meta: { tag: [{ system: "urn:site", code: "ours" }] } };
  const enriched = await tagged(note);
  expect([faultsOf(enriched), await tagged(enriched), stripResource(enriched).resource]).toEqual([[], enriched, note]);
  const [{ abbreviations }] = await readEnrichment(enriched);
  expect(abbreviations[0].codes).toMatchObject([{ system: "http://snomed.info/sct", code: "38341003" }]);
});

it("has none by default, and follows an amendment", async () => {
  const enriched = await tagged(documentReference("History of HTN."));
  expect(cuisOf((await enrich(enriched, { annotator })).resource)).toEqual([]);
  expect(cuisOf(await tagged({ ...enriched, ...documentReference("Heart failure.") }))).toEqual(["C0018801"]);
});

it("keeps them while an attachment cannot be fetched", async () => {
  const note = documentReference({ contentType: "text/plain", url: "Binary/1" });
  const fetchAttachment = async () => ({ bytes: Buffer.from("Hypertension."), contentType: "text/plain" });
  expect(cuisOf(await tagged(await tagged(note, { fetchAttachment })))).toEqual([HYPERTENSION]);
});

const label = {
  url: "http://hl7.org/fhir/uv/security-label-ds4p/StructureDefinition/extension-inline-sec-label",
  valueCoding: RESTRICTED,
};
const cda = `<ClinicalDocument xmlns="urn:hl7-org:v3"><confidentialityCode code="R"/><component><structuredBody><component>
  <section><text>Hypertension</text></section></component></structuredBody></component></ClinicalDocument>`;

it.each([
  ["the note", { ...documentReference("Hypertension"), meta: { security: [RESTRICTED] } }],
  [
    "one section",
    {
      resourceType: "Composition",
      text: xhtml("Hypertension"),
      section: [{ extension: [label], text: xhtml("Well") }],
    },
  ],
  ["a CDA attachment", documentReference(inline(cda, "application/xml"))],
])("has none where %s is restricted, even if it may be read", async (_, note) => {
  for (const allowRestricted of [false, true]) expect(cuisOf(await tagged(note, { allowRestricted }))).toEqual([]);
});

it("tags XML", async () => {
  const xml = '<DiagnosticReport xmlns="http://hl7.org/fhir"><conclusion value="History of HTN."/></DiagnosticReport>';
  const enriched = await enrichFile(xml, { annotator, tags: true });
  expect(enriched).toMatch(/<tag>\s*<system value="[^"]*concept"\/>\s*<code value="C0020538"\/>\s*<display /);
  expect(await enrichFile(enriched, { annotator, tags: true })).toBe(enriched);
});
