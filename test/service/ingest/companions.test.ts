import { expect, test } from "vitest";
import { COMPANION_TAG, isCompanion } from "../../../lib/documents/fhir/companion.ts";
import { sweep } from "../../../lib/service/backfill/sweep.ts";
import { noteMessage } from "../../../lib/service/stack/jobs.ts";
import { backfill } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { AWKWARD, DEMANDED_META, OWNER } from "../../support/quirks.ts";
import { base64, expansionsOf, narrativesOf, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";
import { faultsOf } from "../../support/validation.ts";

const NOTE = "DocumentReference/a";
const NORMAL = { system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code: "N" };
const subject = { reference: "Patient/p" };
const encounter = { reference: "Encounter/e" };
const MEMBERS = {
  meta: { security: [NORMAL] },
  subject,
  securityLabel: [{ coding: [NORMAL] }],
  context: { encounter: [encounter] },
};
const noteOf = (text = ON_ROOM_AIR, members = {}) => textNote("a", text, { ...MEMBERS, ...members });

async function stackOn(quirks = {}, settings = {}) {
  const stack = await localStack({ WRITE_BACK: "companion", ...settings }, {}, quirks);
  const { server } = stack;
  await server.save(noteOf());
  const companions = async () =>
    ((await server.read("DocumentReference")).entry ?? []).map(({ resource }) => resource).filter(isCompanion);
  return { ...stack, companions };
}

test("a companion has its note's subject, encounter and labels, a link and the annotations", async () => {
  const { server, announce, companions, keys } = await stackOn();
  expect(await announce(NOTE)).toBe("NotesWritten");
  const [companion, ...more] = await companions();
  expect(companion).toMatchObject({
    ...MEMBERS,
    relatesTo: [{ code: "transforms", target: { reference: NOTE } }],
    context: { encounter: [encounter], related: [{ reference: NOTE }] },
  });
  expect([expansionsOf(companion), faultsOf(companion), more]).toEqual([["room air"], [], []]);
  expect([server.versions(NOTE).length, await keys("outbox/")]).toEqual([1, []]);
  expect(server.requests.filter(({ method, path }) => method !== "GET" && path === NOTE)).toEqual([]);
});

test.each([
  { resourceType: "Composition", date: "2020", confidentiality: "N", text: { div: `<div>${ON_ROOM_AIR}</div>` } },
  { resourceType: "DiagnosticReport", issued: "2020-01-01T00:00:00Z", conclusion: ON_ROOM_AIR },
])("a $resourceType gets a valid one", async (note) => {
  const { server, announce, companions } = await stackOn();
  await server.save({ ...note, id: "b", status: "final", subject, encounter });
  await announce(`${note.resourceType}/b`);
  const [companion] = await companions();
  expect(companion).toMatchObject({ subject, docStatus: "final", context: { encounter: [encounter] } });
  expect(companion.securityLabel).toEqual(note.confidentiality && [{ coding: [NORMAL] }]);
  expect([expansionsOf(companion), faultsOf(companion)]).toEqual([["room air"], []]);
});

test.each([
  ["a well-behaved server", {}],
  ["the awkward server", AWKWARD],
  ["a server that searches only by patient", { needsPatient: true }],
  ["a server that ignores the identifier in a search", { ignoresParameters: ["identifier"] }],
])("on %s it is written once for each change, and goes with its note", async (_, quirks) => {
  const { server, announce, deliver, companions, keys } = await stackOn(quirks, {
    CREATED_META: JSON.stringify(DEMANDED_META),
  });
  await Promise.all([announce(NOTE), announce(NOTE), announce(NOTE)]);
  for (const _ of [1, 2, 3]) {
    await server.save(noteOf());
    expect(await announce(NOTE)).toBe("NotesUnchanged");
  }
  await server.save(noteOf("History of HTN.", { subject: { reference: "Patient/other" } }));
  await announce(NOTE);
  const [companion, ...more] = await companions();
  expect([expansionsOf(companion), companion.subject.reference, more]).toEqual([["hypertension"], "Patient/other", []]);
  expect(companion.meta.security).toEqual([NORMAL, OWNER]);
  expect(server.versions(`DocumentReference/${companion.id}`)).toHaveLength(2);
  await server.call("DELETE", NOTE);
  await deliver([noteMessage({ reference: NOTE, deleted: true })]);
  expect([await companions(), await keys()]).toEqual([[], []]);
});

test("a lost reply, or a lost bucket, makes no second companion, and a deleted one comes back", async () => {
  const { server, notes, announce, companions, keys } = await stackOn();
  server.fault = ({ method }) => (method === "POST" ? "lose-reply" : undefined);
  expect(await announce(NOTE)).toBe("Retries");
  server.fault = () => undefined;
  await announce(NOTE);
  await notes.delete((await keys())[0]);
  expect(await announce(NOTE)).toBe("NotesUnchanged");
  await server.call("DELETE", `DocumentReference/${(await companions())[0].id}`);
  expect([await announce(NOTE), (await companions()).length]).toEqual(["NotesWritten", 1]);
});

test("it is never itself enriched, swept or backfilled", async () => {
  const { services, announce, companions, enrich, queued } = await stackOn();
  await announce(NOTE);
  const [companion] = await companions();
  expect(await announce(`DocumentReference/${companion.id}`)).toBe("NotesUnchanged");
  expect(await enrich(companion)).toEqual(companion);
  await sweep(services);
  expect(queued).toEqual([noteMessage({ reference: NOTE })]);
  expect((await backfill(services)).counts).toEqual({ found: 1, unchanged: 1 });
  expect(await companions()).toEqual([companion]);
});

test("a note that becomes restricted leaves a new companion with its label and none of its words", async () => {
  const { server, announce, companions } = await stackOn();
  await announce(NOTE);
  const meta = { security: [{ ...NORMAL, code: "R" }] };
  await server.save(noteOf(ON_ROOM_AIR, { meta }));
  await announce(NOTE);
  const [companion, ...more] = await companions();
  expect([companion.meta.security, narrativesOf(companion), more]).toEqual([
    meta.security,
    [{ outcome: "restricted" }],
    [],
  ]);
  expect([expansionsOf(companion), companion.content.length]).toEqual([[], 1]);
  expect(server.versions(`DocumentReference/${companion.id}`)).toHaveLength(1);
});

test.each([{ status: "entered-in-error" }, { docStatus: "preliminary" }])(
  "a note with %o has none",
  async (members) => {
    const { server, announce, companions } = await stackOn();
    await announce(NOTE);
    await server.save(noteOf(ON_ROOM_AIR, members));
    await announce(NOTE);
    expect(await companions()).toEqual([]);
  },
);

test("one that cannot be updated is removed, and the result goes to the outbox", async () => {
  const { server, announce, companions } = await stackOn();
  await announce(NOTE);
  await server.save(noteOf("History of HTN."));
  server.fault = ({ method }) => (method === "PUT" ? { status: 422 } : undefined);
  expect([await announce(NOTE), await companions()]).toEqual(["WritesNotKept", []]);
});

test("one that cannot be deleted is emptied, also of a tag that the server keeps", async () => {
  const { server, announce, companions } = await stackOn({ keepsTags: true });
  await announce(NOTE);
  await server.save(noteOf(ON_ROOM_AIR, { status: "entered-in-error" }));
  server.fault = ({ method }) => (method === "DELETE" ? { status: 405 } : undefined);
  await announce(NOTE);
  const [left] = await companions();
  expect([left.status, left.extension, left.meta.tag]).toEqual(["entered-in-error", undefined, [COMPANION_TAG]]);
});

test("a server that drops what marks a companion is sent no second one", async () => {
  const { server, announce } = await stackOn();
  server.fault = (request) => {
    if (request.method !== "POST") return;
    request.body = JSON.stringify({ ...JSON.parse(request.body), meta: undefined, identifier: undefined });
  };
  await server.save(textNote("b"));
  expect([await announce(NOTE), await announce("DocumentReference/b")]).toEqual(["WritesNotKept", "WritesNotKept"]);
  expect(server.requests.filter(({ method }) => method === "POST")).toHaveLength(1);
  expect((await server.read("DocumentReference")).total).toBe(2);
});

test("the limit of a write holds for the companion, and not for its note", async () => {
  const { server, announce, companions } = await stackOn({}, { MAX_WRITE_BYTES: "4000" });
  await server.save(noteOf(ON_ROOM_AIR, { description: "x".repeat(5000) }));
  await announce(NOTE);
  expect(expansionsOf((await companions())[0])).toEqual(["room air"]);
  await server.save(noteOf(`${ON_ROOM_AIR}\n`.repeat(100)));
  await announce(NOTE);
  expect(narrativesOf((await companions())[0])).toMatchObject([{ outcome: "write-limit" }]);
});

test("a backfill finds a note by its companion's model, and removes a companion whose note's delete was missed", async () => {
  const { server, services, announce, companions } = await stackOn();
  await announce(NOTE);
  const selection = { writtenBy: [(await services.annotator()).modelVersion] };
  expect((await backfill(services, { selection })).counts.found).toBe(1);
  await server.call("DELETE", NOTE);
  expect([(await backfill(services)).counts, await companions()]).toEqual([{ found: 1, gone: 1 }, []]);
});

test("strip removes it, on a server that guards no write too", async () => {
  const { server, services, announce, companions, keys } = await stackOn({ ignoresIfMatch: ["PATCH", "PUT"] });
  await announce(NOTE);
  services.config.writeBack.mode = "off";
  expect((await backfill(services, { action: "strip" })).counts).toEqual({ found: 1, stripped: 1 });
  expect([await companions(), await keys("server/"), server.versions(NOTE).length]).toEqual([[], [], 1]);
});

const copiesOf = ({ content }) => content.slice(1).map(({ attachment }) => atob(attachment.data));

test("a companion holds its note's reading copy, until the note is restricted", async () => {
  const { server, announce, companions } = await stackOn();
  await announce(NOTE);
  expect((await companions()).map(copiesOf)).toEqual([[ON_ROOM_AIR.replace("RA", "RA [room air]")]]);
  await server.save(noteOf(ON_ROOM_AIR, { securityLabel: [{ coding: [{ ...NORMAL, code: "R" }] }] }));
  await announce(NOTE);
  expect((await companions()).flatMap(copiesOf)).toEqual([]);
});

test("a companion that is too large with the reading copy keeps its annotations", async () => {
  const { server, announce, companions } = await stackOn({}, { MAX_WRITE_BYTES: "5000" });
  await server.save(noteOf(`${ON_ROOM_AIR} ${"She is feeling well. ".repeat(300)}`));
  await announce(NOTE);
  const [companion] = await companions();
  expect([expansionsOf(companion), copiesOf(companion)]).toEqual([["room air"], []]);
});

async function stackWithBinary(members = {}, settings = {}) {
  const stack = await stackOn({}, settings);
  const binary = { resourceType: "Binary", id: "b", contentType: "text/plain", data: base64(ON_ROOM_AIR) };
  await stack.server.save({ ...binary, ...members });
  await stack.server.save(noteOf("", { content: [{ attachment: { contentType: "text/plain", url: "Binary/b" } }] }));
  await stack.announce(NOTE);
  return stack;
}

test("a restricted Binary that may be annotated is not copied into a companion that lacks its label", async () => {
  const meta = { security: [{ ...NORMAL, code: "R" }] };
  const [companion] = await (await stackWithBinary({ meta }, { ALLOW_RESTRICTED: "true" })).companions();
  expect([expansionsOf(companion), copiesOf(companion)]).toEqual([["room air"], []]);
});

test("a companion keeps its annotations and its copy while the attachment cannot be fetched", async () => {
  const { server, announce, companions } = await stackWithBinary();
  const before = await companions();
  expect(before.flatMap(copiesOf)).toHaveLength(1);
  server.fault = ({ path }) => (path === "Binary/b" ? { status: 403 } : undefined);
  expect([await announce(NOTE, 4), await companions()]).toEqual(["NotesUnchanged", before]);
});
