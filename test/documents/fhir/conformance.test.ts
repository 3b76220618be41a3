import { readdirSync, readFileSync } from "node:fs";
import { parseStructureDefinition } from "@medplum/core";
import { expect, it, onTestFinished } from "vitest";
import { COMPANION_TAG, SYNTHETIC_TAG } from "../../../lib/documents/fhir/companion.ts";
import { ENRICHED_TAG } from "../../../lib/documents/fhir/extensions.ts";
import { OUTCOMES } from "../../../lib/documents/narrative/outcome.ts";
import { openAnnotator } from "../../../lib/index.ts";
import { PROVENANCE_TAG } from "../../../lib/service/server/provenance.ts";
import { derivedFiles } from "../../../scripts/conformance.ts";
import { FhirTestServer } from "../../support/fhir-server.ts";
import { documentReference, enrich, inline } from "../../support/notes.ts";
import { conformance, faultsOf } from "../../support/validation.ts";

const filesIn = (folder, pattern) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);
const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const everyKind = async () =>
  (await enrich(documentReference("RA, MS, QD and SpO2", inline("x", "image/png")))).resource;
const partOf = (extension, url) => extension.extension.find((part) => part.url === url);

it.each(filesIn("samples", /\.json$/))("%s is valid before and after enrichment", async (path) => {
  const { resource, counts } = await enrich(read(path), { annotator: await openAnnotator() });
  expect(counts.resolved).toBeGreaterThan(5);
  expect(faultsOf(read(path))).toEqual([]);
  expect(faultsOf(resource)).toEqual([]);
});

it("writes every kind of part as its definition says", async () => {
  expect(faultsOf(await everyKind())).toEqual([]);
});

it.each([
  ["a missing path", ([ra]) => ra.extension.splice(ra.extension.indexOf(partOf(ra, "path")), 1), "path: wrong count"],
  ["an unknown status", ([ra]) => Object.assign(partOf(ra, "status"), { valueCode: "sure" }), "unknown code"],
  ["a confidence past 1", ([ra]) => Object.assign(partOf(ra, "confidence"), { valueDecimal: 99 }), "out of range"],
  ["a value beside parts", ([ra]) => Object.assign(ra, { valueString: "RA" }), "ext-1"],
  ["an undefined part", ([ra]) => ra.extension.push({ url: "colour", valueString: "red" }), "not defined"],
  [
    "a fraction as an offset",
    ([ra]) => Object.assign(partOf(ra, "span").extension[0], { valueInteger: 0.5 }),
    "integer",
  ],
  ["an uncertain expansion", ([, ms]) => ms.extension.push({ url: "expansion", valueString: "x" }), "lh-2"],
  ["a resolved candidate", ([ra, ms]) => ra.extension.push(partOf(ms, "candidate")), "lh-1"],
  ["a missing digest", (all) => partOf(all.at(-1), "narrative").extension.pop(), "lh-3"],
])("would catch %s", async (_, spoil, fault) => {
  const resource = await everyKind();
  spoil(resource.extension);
  expect(faultsOf(resource).join("\n")).toContain(fault);
});

it.each(filesIn("infra/fhir", /^(StructureDefinition|CodeSystem|ValueSet)-/))("%s is valid", (path) => {
  expect(faultsOf(read(path))).toEqual([]);
});

it("defines each outcome in the words that messages use", () => {
  const { concept } = conformance("CodeSystem/narrative-outcome");
  expect(Object.fromEntries(concept.map(({ code, definition }) => [code, definition]))).toEqual(OUTCOMES);
});

it("has snapshots and a Bundle that are up to date (npm run build:conformance)", () => {
  for (const [path, resource] of Object.entries(derivedFiles())) expect(read(path), path).toEqual(resource);
});

it("has snapshots that Medplum can load", () => {
  const slicesOf = (name) =>
    parseStructureDefinition(conformance(`StructureDefinition/${name}`)).elements.extension.slicing.slices;
  expect(slicesOf("abbreviation")).toContainEqual(expect.objectContaining({ name: "span", min: 1 }));
  expect(slicesOf("enrichment")).toContainEqual(expect.objectContaining({ name: "model", min: 1, max: 1 }));
});

it("loads every resource with one Bundle, and makes no second copy when it is sent again", async () => {
  const server = await FhirTestServer.start();
  onTestFinished(server.close);
  const load = async () =>
    (await server.call("POST", "", read("infra/fhir/Bundle-conformance.json"))).entry.map(
      ({ response }) => response.status,
    );
  const count = filesIn("infra/fhir", /^(?!Bundle|ViewDefinition)/).length;
  expect([await load(), await load()]).toEqual([Array(count).fill("201"), Array(count).fill("200")]);
});

it("defines every tag that is written", () => {
  const written = [ENRICHED_TAG, PROVENANCE_TAG, COMPANION_TAG, SYNTHETIC_TAG].map(({ code }) => code);
  expect(conformance("CodeSystem/tag").concept.map(({ code }) => code)).toEqual(written);
});
