import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { digestOf } from "../../../lib/io/digest.ts";
import { auditView } from "../../../lib/review/api/audit-view.ts";
import { Audits, drawSample } from "../../../lib/review/audits/audit.ts";
import { noteMessage } from "../../../lib/service/stack/jobs.ts";
import { localStack } from "../../support/local-stack.ts";
import { fixedAnnotator, xhtml } from "../../support/notes.ts";
import { fileMessage } from "../../support/notifications.ts";
import { base64, linkedNote, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const NOTE = "DocumentReference/a";
const line = (resource: object) => `${JSON.stringify(resource)}\n`;
const bundle = (type: string, ...resources: object[]) => ({
  resourceType: "Bundle",
  type,
  entry: resources.map((resource) => ({ resource })),
});
const retract = (server) => server.save(textNote("a", ON_ROOM_AIR, { status: "entered-in-error" }));
const RESTRICTED = { system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code: "R" };
const restrict = (server) => server.save(textNote("a", ON_ROOM_AIR, { meta: { security: [RESTRICTED] } }));
const remove = (server) => server.call("DELETE", NOTE);

async function stackWithNote(settings = {}) {
  const stack = await localStack({ FILES_FROM_SERVER: "true", ...settings });
  await stack.server.save(textNote("a"));
  return {
    ...stack,
    async drop(name: string, body) {
      await stack.notes.put(`inbox/${name}`, body);
      expect(await stack.deliver([fileMessage(`inbox/${name}`)])).toEqual([]);
    },
    async correct(text: string) {
      const correction = { shortForm: "RA", sense: "room air", text, start: 0, end: 2, place: { start: 0, end: 2 } };
      await (await stack.services.corrections()).replace(digestOf(text), correction.place, correction);
    },
  };
}

test.each([remove, retract])(
  "a removed note is cut out of a file, whose other lines stay as they were",
  async (change) => {
    const { server, drop, announce, notes } = await stackWithNote();
    const lines = async () => String(gunzipSync((await notes.get("outbox/files/x.ndjson.gz")).bytes)).split("\n");
    await drop(
      "x.ndjson.gz",
      gzipSync(`${line(textNote("b"))}{broken\n\n${line(textNote("a"))}${line(textNote("ab"))}`),
    );
    const before = await lines();
    await change(server);
    expect(await announce(NOTE)).toBe("NotesRemoved");
    expect(await lines()).toEqual(before.toSpliced(3, 1));
  },
);

test("a Bundle loses the note's entry and its Binary, and a file of the note or its document goes", async () => {
  const { server, drop, announce, text, keys } = await stackWithNote();
  const binary = { resourceType: "Binary", id: "t", contentType: "text/plain", data: base64(ON_ROOM_AIR) };
  await drop("bundle.json", JSON.stringify(bundle("collection", linkedNote("a", "Binary/t"), textNote("b"), binary)));
  await drop("document.json", JSON.stringify(bundle("document", { resourceType: "Composition" }, textNote("a"))));
  await drop("note.json", JSON.stringify(textNote("a"), null, 2));
  const entry = (id) => `<entry><resource><Composition><id value="${id}"/></Composition></resource></entry>`;
  await drop("bundle.xml", `<Bundle xmlns="http://hl7.org/fhir">${entry("gone")}${entry("kept")}</Bundle>`);
  await remove(server);
  await announce(NOTE);
  await server.save({ resourceType: "Composition", id: "gone", status: "entered-in-error" });
  await announce("Composition/gone");
  expect(await keys("outbox/")).toEqual(["outbox/files/bundle.json", "outbox/files/bundle.xml"]);
  expect(JSON.parse(await text("outbox/files/bundle.json")).entry).toMatchObject([{ resource: { id: "b" } }]);
  expect((await text("outbox/files/bundle.xml")).match(/<id value="\w+"/g)).toEqual(['<id value="kept"']);
});

test("an export that arrives after the delete loses the note too, unless the note has come back", async () => {
  const { server, drop, announce, text } = await stackWithNote();
  const exported = line(textNote("a")) + line(textNote("b"));
  await remove(server);
  await announce(NOTE);
  await drop("x.ndjson", exported);
  expect(await text("outbox/files/x.ndjson")).not.toContain('"id":"a"');
  await server.save(textNote("a"));
  await announce(NOTE);
  await drop("x.ndjson", exported);
  expect(await text("outbox/files/x.ndjson")).toContain('"id":"a"');
});

test("a file that is not the server's keeps a note that has the same id", async () => {
  const { server, drop, announce, keys } = await stackWithNote({ FILES_FROM_SERVER: "false" });
  await drop("x.json", line(textNote("a")));
  await remove(server);
  await announce(NOTE);
  expect(await keys()).toEqual(["inbox/x.json", "outbox/files/x.json"]);
});

test.each([remove, retract])("the corrections of each version of a removed note go, and no others", async (change) => {
  const { server, correct, announce, keys } = await stackWithNote();
  await server.save(textNote("a", "RA is enlarged."));
  for (const text of [ON_ROOM_AIR, "RA is enlarged.", "RA flare."]) await correct(text);
  await change(server);
  expect(await announce(NOTE)).toBe("NotesRemoved");
  expect(await keys("training/")).toEqual([`training/corrections/${digestOf("RA flare.")}.jsonl`]);
});

test("with no history and no Binary left, the outbox's copy leads to the corrections", async () => {
  const { server, correct, announce, deliver, keys } = await stackWithNote();
  await server.save({ resourceType: "Binary", id: "t", contentType: "text/plain", data: base64(ON_ROOM_AIR) });
  await server.save(linkedNote("a", "Binary/t"));
  await announce(NOTE);
  await correct(ON_ROOM_AIR);
  server.fault = () => ({ status: 404 });
  await deliver([noteMessage({ reference: NOTE, deleted: true })]);
  expect(await keys("training/")).toEqual([]);
});

test("a 404 that no delete explains costs neither a correction nor a file", async () => {
  const { server, correct, drop, announce, keys } = await stackWithNote();
  await drop("x.json", line(textNote("a")));
  await announce(NOTE);
  await correct(ON_ROOM_AIR);
  server.fault = () => ({ status: 404 });
  expect(await announce(NOTE, 4)).toBe("NotesNotFound");
  expect([(await keys("training/")).length, await keys("outbox/")]).toEqual([1, ["outbox/files/x.json"]]);
});

test("a server that refuses a Provenance does not keep a retracted note in the bucket", async () => {
  const { server, announce, keys } = await stackWithNote({ LEARN_FROM_NOTES: "true", WRITE_BACK: "on" });
  await announce(NOTE);
  server.fault = ({ method }) => (method === "POST" ? { status: 403 } : undefined);
  await server.save(textNote("a", "History of HTN."));
  await announce(NOTE);
  expect(await keys("training/")).toHaveLength(1);
  await retract(server);
  await announce(NOTE);
  expect(await keys("training/")).toEqual([]);
});

test.each([
  ["false", []],
  ["true", [`training/corrections/${digestOf(ON_ROOM_AIR)}.jsonl`]],
])("with AllowRestricted %s, a note that becomes restricted keeps the corrections %j", async (allowed, left) => {
  const { server, correct, announce, keys } = await stackWithNote({ ALLOW_RESTRICTED: allowed });
  await correct(ON_ROOM_AIR);
  await restrict(server);
  await announce(NOTE);
  expect(await keys("training/")).toEqual(left);
});

test("a section that becomes restricted loses its corrections, and the others keep theirs", async () => {
  const { server, correct, announce, keys } = await stackWithNote();
  const extension = [
    {
      url: "http://hl7.org/fhir/uv/security-label-ds4p/StructureDefinition/extension-inline-sec-label",
      valueCoding: RESTRICTED,
    },
  ];
  const section = [{ text: xhtml("RA open") }, { extension, text: xhtml("RA closed") }];
  for (const text of ["RA open", "RA closed"]) await correct(text);
  await server.save({ resourceType: "Composition", id: "c", status: "final", section });
  await announce("Composition/c");
  expect(await keys("training/")).toEqual([`training/corrections/${digestOf("RA open")}.jsonl`]);
});

test.each([
  ["deleted", remove, true],
  ["retracted", retract, true],
  ["restricted", restrict, true],
  ["deleted, and was drawn by the first release,", remove, false],
])("a note that is %s leaves an audit's sample and labels, and the audit goes on", async (_, change, hasDigests) => {
  const { server, notes, announce, keys, text } = await stackWithNote();
  const audits = new Audits(notes);
  const texts = [ON_ROOM_AIR, "RA flare.", "RA dilated."].map((text) => ({ text }));
  const draw = await drawSample(texts, fixedAnnotator, 3, (limit) => limit - 1);
  if (!hasDigests) for (const { excerpt } of draw.items) delete excerpt.digest;
  const { id } = await audits.begin(draw);
  for (const item of [0, 1]) await audits.label(id, item, () => ({ sense: "room air" }));
  await notes.put("training/audit/ours.jsonl", "RA|room air|RA|0|2||RA");
  await change(server);
  await announce(NOTE);
  for (const key of await keys()) expect(await text(key)).not.toContain(ON_ROOM_AIR);
  expect(auditView(await audits.latest())).toMatchObject({
    size: 2,
    labelled: 1,
    item: { index: 2, position: 1, after: " dilated." },
  });
});

test.each([
  ["retracted", { status: "entered-in-error" }, []],
  ["restricted", { meta: { security: [RESTRICTED] } }, [expect.stringMatching(/enrichment$/)]],
  [
    "a restricted draft",
    { docStatus: "preliminary", meta: { security: [RESTRICTED] } },
    [expect.stringMatching(/enrichment$/)],
  ],
])(
  "a note that is now %s loses its annotations on the server, also while its history fails",
  async (_, change, left) => {
    const { server, correct, announce, keys } = await stackWithNote({ WRITE_BACK: "on" });
    await announce(NOTE);
    await correct(ON_ROOM_AIR);
    await server.save({ ...(await server.read(NOTE)), content: textNote("a", "Filed in error.").content, ...change });
    server.fault = ({ path }) => (path.includes("_history") ? { status: 503 } : undefined);
    expect(await announce(NOTE)).toBe("Retries");
    expect(((await server.read(NOTE)).extension ?? []).map(({ url }) => url)).toEqual(left);
    expect(await keys("training/")).toEqual([]);
    server.fault = () => undefined;
    expect(await announce(NOTE)).not.toBe("Retries");
    expect(server.versions(NOTE)).toHaveLength(4);
  },
);
