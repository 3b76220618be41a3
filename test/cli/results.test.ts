import { globSync, readFileSync } from "node:fs";
import { evalSqlOnFhir } from "@medplum/core";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { companionOf } from "../../lib/documents/fhir/companion.ts";
import { jsonLines, longhand } from "../support/command.ts";
import { bundleOf, documentReference, xhtml } from "../support/notes.ts";
import "../support/validation.ts";

const TEXT = "History of HTN, on MTX 5 mg QD. Hgb 12. Discussed MS.";
const [subject, encounter] = [{ reference: "Patient/p" }, { reference: "Encounter/e" }];
const NOTES = [
  {
    ...documentReference(TEXT),
    subject,
    context: { encounter: [encounter] },
    date: "2026-01-02T03:04:05Z",
    type: { text: "Progress note" },
  },
  {
    resourceType: "Composition",
    id: "c",
    subject,
    encounter,
    date: "2026-01",
    title: "Letter",
    section: [{ text: xhtml(TEXT) }],
  },
  {
    resourceType: "DiagnosticReport",
    id: "d",
    subject: { identifier: { system: "urn:mrn", value: "7" } },
    effectivePeriod: { start: "2026-01-03" },
    code: { coding: [{ display: "Echo" }] },
    conclusion: TEXT,
  },
];
const tableOf = (...notes) =>
  parse(longhand(["annotate", "--csv"], { input: jsonLines(...notes) }).stdout, { columns: true });
const viewed = (resources) =>
  globSync("infra/fhir/ViewDefinition-*.json")
    .flatMap((path) => evalSqlOnFhir(JSON.parse(readFileSync(path, "utf8")), resources))
    .map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, String(value ?? "")])));
const inOrder = (rows) => rows.toSorted((a, b) => a.id.localeCompare(b.id) || a.start - b.start);

it("gives the same table from the command and, by the views, from stored extensions", () => {
  const rows = tableOf(...NOTES);
  expect(Object.keys(rows[0]).join()).toBe(
    "id,start,end,text,status,expansion,cui,confidence,error_prone,patient,encounter,date,note_type,path,basis,snomed,rxnorm,loinc,ucum",
  );
  expect(rows[0]).toMatchObject({
    patient: "Patient/p",
    encounter: "Encounter/e",
    note_type: "Progress note",
    basis: "context",
    snomed: "38341003",
  });
  for (const column of ["rxnorm", "loinc", "ucum", "error_prone"])
    expect(
      rows.some((row) => row[column]),
      column,
    ).toBe(true);
  const enriched = longhand(["enrich", "--tags"], { input: jsonLines(...NOTES) })
    .stdout.trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(enriched[0].meta.tag).toContainEqual(expect.objectContaining({ code: "C0020538" }));
  const stored = rows.filter(({ status }) => status !== "unknown").map((row) => ({ ...row, basis: "" }));
  expect(inOrder(viewed(enriched))).toEqual(inOrder(stored));
  const ofNote = stored.filter(({ id }) => id === "DocumentReference/n1").map((row) => ({ ...row, note_type: "" }));
  expect(inOrder(viewed([{ ...companionOf(enriched[0], []), id: "other" }]))).toEqual(ofNote);
});

it("shows a correction as such in both, with the codes of its sense", () => {
  const enriched = JSON.parse(
    longhand(["enrich"], { input: JSON.stringify(documentReference("History of HTN.")) }).stdout,
  );
  enriched.extension[0].extension.find(({ url }) => url === "confidence").valueDecimal = 1;
  for (const rows of [tableOf(enriched), viewed([enriched])])
    expect(rows).toMatchObject([{ basis: "correction", snomed: "38341003" }]);
});

it("names a patient by more than a reference that holds only in its file", () => {
  const note = (id, reference, members) => ({ ...documentReference("HTN"), id, subject: { reference }, ...members });
  const bundle = bundleOf(
    "collection",
    note("a", "urn:uuid:1"),
    note("b", "#p", { contained: [{ resourceType: "Patient", id: "p" }] }),
  );
  bundle.entry.push({ fullUrl: "urn:uuid:1", resource: { resourceType: "Patient", id: "p1" } });
  expect(tableOf(bundle).map(({ patient }) => patient)).toEqual(["Patient/p1", "DocumentReference/b#p"]);
});

it("prints a concept's CUI, codes, short forms and query", () => {
  expect(longhand(["concepts", "Heart", "failure"]).stdout).toMatch(
    /^heart failure\n.*CUI +C0018801\n.*SNOMED CT +84114007.*short forms +HF.*DocumentReference\?_tag=https:\/\/fhir.longhand.dev\/concept\|C0018801\n$/s,
  );
  expect(JSON.parse(longhand(["concepts", "htn", "--json"]).stdout)).toMatchObject({
    name: "hypertension",
    kind: "condition",
  });
  expect(longhand(["concepts", "zzzz"])).toMatchObject({ status: 3, stdout: "", stderr: /no concept/ });
});
