import { validateResource } from "@medplum/core";
import { expect, test } from "vitest";
import { ENRICHED_TAG } from "../../../lib/documents/fhir/extensions.ts";
import { stripResource } from "../../../lib/documents/fhir/strip.ts";
import { digestOf } from "../../../lib/io/digest.ts";
import { localStack } from "../../support/local-stack.ts";
import { expansionsOf, narrativesOf, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const NOTE = "DocumentReference/a";
const OUTBOX = `outbox/notes/${NOTE}.json`;

async function stackWithNote(members = {}, settings = {}) {
  const stack = await localStack({ WRITE_BACK: "on", ...settings });
  const { server } = stack;
  await server.save(textNote("a", ON_ROOM_AIR, members));
  return {
    ...stack,
    patches: () => server.requests.filter(({ method }) => method === "PATCH"),
    provenances: async () => ((await server.read("Provenance")).entry ?? []).map(({ resource }) => resource),
    /** Does something the next time that a request of this method arrives. */
    onNext(method: string, action) {
      server.fault = (request) => {
        if (request.method !== method) return undefined;
        server.fault = () => undefined;
        return action();
      };
    },
  };
}

test("only Longhand's extensions and tag are written, with one Provenance that names the model", async () => {
  const others = { extension: [{ url: "https://example.org/x", valueString: "kept" }], meta: { tag: [{ code: "x" }] } };
  const { server, services, announce, provenances, keys } = await stackWithNote(others);
  expect(await announce(NOTE)).toBe("NotesWritten");
  const [before, after] = server.versions(NOTE);
  expect(expansionsOf(after)).toContain("room air");
  expect(after.meta.tag).toEqual([{ code: "x" }, ENRICHED_TAG]);
  expect({ ...stripResource(after).resource, meta: before.meta }).toEqual(before);
  const [provenance, ...more] = await provenances();
  expect(more).toEqual([]);
  expect(provenance.target).toContainEqual({ reference: `${NOTE}/_history/${after.meta.versionId}` });
  expect(provenance.agent[0].who.identifier.value).toBe((await services.annotator()).modelVersion);
  expect(validateResource(provenance).filter(({ severity }) => severity === "error")).toEqual([]);
  expect(await keys()).toEqual([]);
});

test("the event of Longhand's own write, and duplicates at the same time, change nothing", async () => {
  const { server, announce, provenances } = await stackWithNote();
  await Promise.all([announce(NOTE), announce(NOTE), announce(NOTE)]);
  expect(await announce(NOTE)).toBe("NotesUnchanged");
  expect(server.versions(NOTE)).toHaveLength(2);
  expect(await provenances()).toHaveLength(1);
});

test("a new model that finds the same does not write the note again", async () => {
  const { server, services, announce } = await stackWithNote();
  await announce(NOTE);
  const annotator = await services.annotator();
  services.annotator = async () => ({ modelVersion: "next", annotate: annotator.annotate.bind(annotator) });
  expect(await announce(NOTE)).toBe("NotesUnchanged");
  expect(server.versions(NOTE)).toHaveLength(2);
});

test("an amended note is enriched afresh, though it kept the tag and the old extensions", async () => {
  const { server, announce, provenances } = await stackWithNote();
  await announce(NOTE);
  await server.save({ ...(await server.read(NOTE)), content: textNote("a", "History of HTN.").content });
  expect(await announce(NOTE)).toBe("NotesWritten");
  expect(expansionsOf(await server.read(NOTE))).toEqual(["hypertension"]);
  expect(await provenances()).toHaveLength(2);
});

test.each([undefined, 409, 412])("a concurrent edit is kept and enriched (stale status %s)", async (status) => {
  const { server, announce, onNext, provenances, keys } = await stackWithNote();
  server.staleStatus = status;
  onNext("PATCH", async () => void (await server.save(textNote("a", "History of HTN."))));
  expect(await announce(NOTE)).toBe("NotesWritten");
  expect(narrativesOf(await server.read(NOTE))).toEqual([{ outcome: "read", digest: digestOf("History of HTN.") }]);
  expect(server.versions(NOTE)).toHaveLength(3);
  expect(await provenances()).toHaveLength(1);
  expect(await keys()).toEqual([]);
});

test.each(["PATCH", "POST"])("a lost reply to the %s leaves one write and one Provenance", async (method) => {
  const { server, announce, onNext, provenances, keys } = await stackWithNote();
  onNext(method, () => "lose-reply");
  expect(await announce(NOTE)).toBe("Retries");
  await server.save({ ...(await server.read(NOTE)), description: "edited since" });
  expect(await announce(NOTE, 2)).toBe("NotesUnchanged");
  const ours = server.versions(NOTE)[1].meta.versionId;
  expect((await provenances()).map(({ target }) => target[1].reference)).toEqual([`${NOTE}/_history/${ours}`]);
  expect(await keys()).toEqual([]);
});

test("a server that answers a patch with no body still gets its Provenance", async () => {
  const { server, announce, provenances } = await stackWithNote();
  server.fault = async ({ method, path, body }) =>
    method === "PATCH" ? (await server.call(method, path, JSON.parse(body))) && { status: 204 } : undefined;
  expect(await announce(NOTE)).toBe("NotesWritten");
  expect(await provenances()).toHaveLength(1);
});

test("a server that takes the write and drops the extensions is not written to in a loop", async () => {
  const { server, announce, patches, provenances, text } = await stackWithNote();
  server.fault = async ({ method }) =>
    method === "PATCH" ? { status: 200, body: await server.save(textNote("a")) } : undefined;
  expect(await announce(NOTE)).toBe("WritesNotKept");
  await announce(NOTE);
  expect(patches()).toHaveLength(1);
  expect(await provenances()).toEqual([]);
  expect(expansionsOf(JSON.parse(await text(OUTBOX)))).toContain("room air");
});

test("a server that keeps the extensions and drops the tag is not written to in a loop", async () => {
  const { server, announce, patches } = await stackWithNote();
  server.fault = async ({ method, path, body }) => {
    if (method !== "PATCH") return undefined;
    const withoutTag = JSON.parse(body).filter((operation) => !operation.path.startsWith("/meta"));
    return { status: 200, body: await server.call(method, path, withoutTag) };
  };
  expect([await announce(NOTE), await announce(NOTE)]).toEqual(["NotesWritten", "NotesUnchanged"]);
  expect(patches()).toHaveLength(1);
});

test.each([405, 422])("a patch that is rejected with %i sends the result to the outbox", async (status) => {
  const { announce, onNext, keys } = await stackWithNote();
  onNext("PATCH", () => ({ status }));
  expect(await announce(NOTE)).toBe("WritesNotKept");
  expect(await keys("outbox/")).toEqual([OUTBOX]);
});

test("a server that keeps no versions is never written to", async () => {
  const { server, announce, patches } = await stackWithNote();
  server.fault = () => ({ status: 200, body: textNote("a") });
  expect(await announce(NOTE)).toBe("WritesNotKept");
  expect(patches()).toEqual([]);
});

test.each(["stated", "met"])("past a write limit that is %s, the marker says so", async (how) => {
  const { server, announce } = await stackWithNote({}, how === "stated" ? { MAX_WRITE_BYTES: "1000" } : {});
  server.fault = ({ body }) => (body.includes("room air") ? { status: 413 } : undefined);
  expect(await announce(NOTE)).toBe("NotesWritten");
  expect(await announce(NOTE)).toBe("NotesUnchanged");
  expect(narrativesOf(await server.read(NOTE))).toMatchObject([{ outcome: "write-limit" }]);
});

test.each([{ status: "entered-in-error" }, { docStatus: "entered-in-error" }])("%o is left alone", async (members) => {
  const { announce, patches, keys } = await stackWithNote(members);
  expect(await announce(NOTE)).toBe("NotesRemoved");
  expect([patches(), await keys()]).toEqual([[], []]);
});

test.each([
  [{ WRITE_BACK: "" }, "final", "NotesToOutbox"],
  [{ WRITE_BACK_TYPES: "Composition" }, "final", "NotesToOutbox"],
  [{ WRITE_BACK_TYPES: "Composition, documentreference" }, "final", "NotesWritten"],
  [{ WRITE_BACK_TYPES: "18842-5" }, "final", "NotesWritten"],
  [{ WRITE_BACK_TYPES: "http://loinc.org|18842-5" }, "final", "NotesWritten"],
  [{}, "preliminary", "NotesToOutbox"],
  [{ WRITE_BACK_STATUSES: "current" }, "preliminary", "NotesToOutbox"],
  [{ WRITE_BACK_STATUSES: "final" }, "amended", "NotesToOutbox"],
  [{ WRITE_BACK_STATUSES: "final,Preliminary" }, "preliminary", "NotesWritten"],
  [{ WRITE_BACK_STATUSES: "all" }, "preliminary", "NotesWritten"],
])("with %o, a discharge summary that is %s counts as %s", async (settings, docStatus, result) => {
  const type = { coding: [{ system: "http://loinc.org", code: "18842-5" }] };
  const { announce, patches } = await stackWithNote({ type, docStatus }, settings);
  expect(await announce(NOTE)).toBe(result);
  expect(patches()).toHaveLength(Number(result === "NotesWritten"));
});

test("a document Bundle is never updated: its derived copy goes to the outbox", async () => {
  const { server, announce, patches, text } = await stackWithNote();
  const div = `<div xmlns="http://www.w3.org/1999/xhtml">${ON_ROOM_AIR}</div>`;
  const entry = [{ resource: { resourceType: "Composition", status: "final", text: { div } } }];
  await server.save({ resourceType: "Bundle", id: "d", type: "document", identifier: { value: "1" }, entry });
  expect(await announce("Bundle/d")).toBe("NotesToOutbox");
  const copy = JSON.parse(await text("outbox/notes/Bundle/d.json"));
  expect([copy.id, patches()]).toEqual([undefined, []]);
  expect(expansionsOf(copy.entry[0].resource)).toContain("room air");
});

test("a report that lost its narrative loses the words from it", async () => {
  const { server, announce } = await stackWithNote();
  await server.save({ resourceType: "DiagnosticReport", id: "r", status: "final", conclusion: ON_ROOM_AIR });
  await announce("DiagnosticReport/r");
  await server.save({ ...(await server.read("DiagnosticReport/r")), conclusion: undefined });
  expect(await announce("DiagnosticReport/r")).toBe("NotesWritten");
  expect(JSON.stringify(await server.read("DiagnosticReport/r"))).not.toContain("longhand");
});
