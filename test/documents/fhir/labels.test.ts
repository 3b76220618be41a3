import { readJson } from "@medplum/definitions";
import { expect, it } from "vitest";
import { bundleOf, documentReference, enrich, enrichFile, inline, xhtml } from "../../support/notes.ts";

const ACT_CODE = "http://terminology.hl7.org/CodeSystem/v3-ActCode";
const INLINE = "http://hl7.org/fhir/uv/security-label-ds4p/StructureDefinition/extension-inline-sec-label";
const R = { system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code: "R" };
const secured = (...security) => ({ meta: { security } });
const labelled = (valueCoding = R) => ({ extension: [{ url: INLINE, valueCoding }] });
const note = (more?) => ({ ...documentReference("on RA"), ...more });
const composition = (more?) => ({ resourceType: "Composition", ...more });
const section = (more?) => ({ text: xhtml("on RA"), ...more });
const outcomesOf = async (resource, options?) =>
  (await enrich(resource, options)).notes.flatMap(({ narratives }) => narratives.map(({ outcome }) => outcome));
const confidential = (value) => ({
  extension: [{ url: "http://hl7.org/fhir/StructureDefinition/composition-section-confidentiality", ...value }],
});
const cda = (code) =>
  `<ClinicalDocument xmlns="urn:hl7-org:v3"><confidentialityCode code="${code}"/><component><structuredBody><component><section><text>on RA</text></section></component></structuredBody></component></ClinicalDocument>`;

it.each([
  ["its document's Composition", bundleOf("document", composition({ confidentiality: "R" }), note())],
  ["the meta of its document's Composition", bundleOf("document", composition(secured(R)), note())],
  ["a Bundle that is no document", { ...bundleOf("collection", note()), ...secured(R) }],
  ["an outer Bundle", { ...bundleOf("batch", bundleOf("document", composition(), note())), ...secured(R) }],
  ["a Bundle around its container", { ...bundleOf("batch", { contained: [note()] }), ...secured(R) }],
  ["its section", composition({ section: [section(labelled())] })],
  ["its section, as a code", composition({ section: [section(confidential({ valueCode: "V" }))] })],
  [
    "its section, as a concept",
    composition({ section: [section(confidential({ valueCodeableConcept: { coding: [R] } }))] }),
  ],
  ["a section above", composition({ section: [{ ...labelled(), section: [section()] }] })],
  ["a section's text", composition({ section: [{ text: { ...xhtml("on RA"), ...labelled() } }] })],
  [
    "the section that lists it",
    bundleOf(
      "document",
      composition({ section: [{ ...labelled(), entry: [{ reference: "DocumentReference/n1" }] }] }),
      note(),
    ),
  ],
  ["its attachment", documentReference({ ...inline("on RA"), ...labelled() })],
  ["a conclusion", { resourceType: "DiagnosticReport", conclusion: "on RA", _conclusion: labelled() }],
  ["the note, of 42 CFR Part 2", note(secured({ system: ACT_CODE, code: "42CFRPart2" }))],
  ["the note, of a sensitivity", note({ securityLabel: [{ coding: [{ system: ACT_CODE, code: "ETH" }] }] })],
  ["a CDA document, of a sensitivity", documentReference(inline(cda("PSY"), "text/xml"))],
])("text with a label on %s is read only when that is allowed", async (_, resource) => {
  expect(await outcomesOf(resource)).toEqual(["restricted"]);
  expect(await outcomesOf(resource, { allowRestricted: true })).toEqual(["read"]);
});

it("reads what a label does not cover", async () => {
  expect(await outcomesOf(composition({ section: [section(labelled()), section()] }))).toEqual(["restricted", "read"]);
  expect(await outcomesOf(bundleOf("collection", composition({ confidentiality: "R" }), note()))).toEqual(["read"]);
  const harmless = [
    { ...R, code: "N" },
    { system: ACT_CODE, code: "PROCESSINLINELABEL" },
    { system: "urn:ward", code: "B" },
  ];
  expect(await outcomesOf(note(secured(...harmless)))).toEqual(["read"]);
});

it("finds the label of a primitive in XML", async () => {
  const label = `<extension url="${INLINE}"><valueCoding><code value="R"/></valueCoding></extension>`;
  const report = `<DiagnosticReport xmlns="http://hl7.org/fhir"><conclusion value="on RA">${label}</conclusion></DiagnosticReport>`;
  expect(await enrichFile(report)).toContain('<valueCode value="restricted"/>');
});

it("knows every sensitivity that R4 defines", async () => {
  const below = ({ concept = [] }) => concept.flatMap((child) => [child, ...below(child)]);
  const system = readJson("fhir/r4/v3-codesystems.json").entry.find(({ resource }) => resource.url === ACT_CODE);
  const policy = below(system.resource).find(({ code }) => code === "_InformationSensitivityPolicy");
  const codes = below(policy).flatMap(({ code }) => (code.startsWith("_") ? [] : code));
  expect(codes).toContain("HIV");
  for (const code of codes)
    expect(await outcomesOf(note(secured({ system: ACT_CODE, code }))), code).toEqual(["restricted"]);
});
