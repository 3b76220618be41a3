import { expect, test } from "vitest";
import { enrichResource } from "../../../lib/documents/notes/enrich.ts";
import { backfill } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { base64, expansionsOf, linkedNote, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const LOINC = "http://loinc.org";
const NOTES = [
  textNote("2019", ON_ROOM_AIR, { date: "2019-12-31T23:30:00-08:00" }),
  textNote("2020", "Past medical history: HTN.", {
    date: "2020-01-01T00:30:00+10:00",
    type: { coding: [{ system: LOINC, code: "18842-5" }] },
  }),
  { resourceType: "DiagnosticReport", id: "report", effectiveDateTime: "2020-06", conclusion: ON_ROOM_AIR },
  { resourceType: "DiagnosticReport", id: "lab", effectiveDateTime: "2020-06-01" },
  { resourceType: "Binary", id: "text", contentType: "text/plain", data: base64("Past medical history: HTN.") },
  linkedNote("linked", "Binary/text"),
];

test.each([
  [{}, ["2019", "2020", "linked", "report"]],
  [{ since: "2020-01-01" }, ["2020", "report"]],
  [{ until: "2019-12-31" }, ["2019"]],
  [{ changedSince: "2999-01-01T00:00:00.000Z" }, []],
  [{ types: ["diagnosticreport"] }, ["report"]],
  [{ types: ["18842-5"] }, ["2020"]],
  [{ types: ["DocumentReference", `${LOINC}|18842-5`] }, ["2020"]],
  [{ abbreviations: ["htn"] }, ["2020", "linked"]],
  [{ abbreviations: ["R.A."], since: "2020-01-01" }, ["report"]],
])("%j selects %j", async (selection, ids) => {
  const { server, services } = await localStack({ WRITE_BACK: "on" });
  for (const note of NOTES) await server.save(note);
  const { counts, failures } = await backfill(services, { selection });
  const patched = server.requests.filter(({ method }) => method === "PATCH").map(({ path }) => path.split("/")[1]);
  expect(patched.sort()).toEqual(ids);
  expect([counts.found ?? 0, failures]).toEqual([ids.length, 0]);
});

async function annotatedBy(modelVersion: string, id: string) {
  const start = ON_ROOM_AIR.indexOf("RA");
  const wrong = {
    start,
    end: start + 2,
    text: "RA",
    status: "resolved",
    expansion: "radium",
    confidence: 0.99,
  } as const;
  return (await enrichResource(textNote(id), { annotator: { modelVersion, annotate: () => [wrong] } })).resource;
}

test("one run repairs what a rolled-back model wrote, and touches nothing else", async () => {
  const { server, services } = await localStack({ WRITE_BACK: "on" });
  for (const note of [await annotatedBy("bad", "a"), await annotatedBy("other", "b"), textNote("c")])
    await server.save(note);
  expect((await backfill(services, { selection: { writtenBy: ["bad"] } })).counts).toEqual({ found: 1, written: 1 });
  const notes = await Promise.all(["a", "b", "c"].map((id) => server.read(`DocumentReference/${id}`)));
  expect(notes.map(expansionsOf)).toEqual([["room air"], ["radium"], []]);
});

test("it also repairs what that model wrote to the outbox", async () => {
  const { server, services, notes, text } = await localStack();
  const key = "outbox/notes/DocumentReference/a.json";
  for (const id of ["a", "b"]) await server.save(textNote(id));
  await notes.put(key, JSON.stringify(await annotatedBy("bad", "a")));
  expect((await backfill(services, { selection: { writtenBy: ["bad"] } })).counts).toEqual({ found: 1, outbox: 1 });
  expect(expansionsOf(JSON.parse(await text(key)))).toEqual(["room air"]);
});

test("a document Bundle is found, and its derived copy goes to the outbox", async () => {
  const { server, services, keys } = await localStack({ WRITE_BACK: "on" });
  const div = `<div xmlns="http://www.w3.org/1999/xhtml">${ON_ROOM_AIR}</div>`;
  const entry = [{ resource: { resourceType: "Composition", text: { status: "additional", div } } }];
  for (const type of ["document", "collection"]) await server.save({ resourceType: "Bundle", id: type, type, entry });
  expect((await backfill(services)).counts).toEqual({ found: 1, outbox: 1 });
  expect(await keys("outbox/")).toEqual(["outbox/notes/Bundle/document.json"]);
});
