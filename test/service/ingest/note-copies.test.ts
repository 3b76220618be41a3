import { expect, test } from "vitest";
import { noteMessage } from "../../../lib/service/stack/jobs.ts";
import { localStack } from "../../support/local-stack.ts";
import { base64, expansionsOf, linkedNote, narrativesOf, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const NOTE = "DocumentReference/a";
const OUTBOX = `outbox/notes/${NOTE}.json`;
const TRAINING = `training/enriched/${NOTE}.json`;

test("by default the server is only read, the result goes to the outbox, and nothing is learned", async () => {
  const { server, announce, keys, text } = await localStack();
  await server.save(textNote("a"));
  expect(await announce(NOTE)).toBe("NotesToOutbox");
  expect(await announce(NOTE)).toBe("NotesUnchanged");
  expect(new Set(server.requests.map(({ method }) => method))).toEqual(new Set(["GET"]));
  expect(await keys()).toEqual([OUTBOX]);
  expect(expansionsOf(JSON.parse(await text(OUTBOX)))).toContain("room air");
});

test("the outbox keeps the server's own digits", async () => {
  const { server, announce, text } = await localStack();
  const body = JSON.stringify(textNote("a")).replace("{", '{"extension":[{"url":"x","valueDecimal":1.50}],');
  server.fault = () => ({ status: 200, body });
  await announce(NOTE);
  expect(await text(OUTBOX)).toContain('"valueDecimal":1.50');
});

test("a presigned link that differs with each read is no change", async () => {
  const { server, announce } = await localStack();
  server.fault = () => ({ status: 200, body: linkedNote("a", `https://files.invalid/a?s=${server.requests.length}`) });
  expect([await announce(NOTE), await announce(NOTE)]).toEqual(["NotesToOutbox", "NotesUnchanged"]);
});

test("with learning on, the training copy holds the fetched text and the patient, and no more", async () => {
  const { server, announce, text } = await localStack({ LEARN_FROM_NOTES: "true", WRITE_BACK: "on" });
  await server.save({ resourceType: "Binary", id: "b", contentType: "text/html", data: base64("<p>On RA</p>") });
  await server.save({ ...linkedNote("a", "Binary/b", "text/html"), subject: { reference: "Patient/p", display: "Q" } });
  expect(await announce(NOTE)).toBe("NotesWritten");
  const { subject, content } = JSON.parse(await text(TRAINING));
  expect(subject).toEqual({ reference: "Patient/p" });
  expect(atob(content[0].attachment.data).trim()).toBe("On RA");
});

test.each([
  ["deleted", (server) => server.call("DELETE", NOTE)],
  ["retracted", (server) => server.save(textNote("a", ON_ROOM_AIR, { status: "entered-in-error" }))],
])("a note that is %s leaves the outbox and the training prefix", async (_, change) => {
  const { server, announce, keys } = await localStack({ LEARN_FROM_NOTES: "true" });
  await server.save(textNote("a"));
  await announce(NOTE);
  expect(await keys()).toEqual([OUTBOX, TRAINING]);
  await change(server);
  expect(await announce(NOTE)).toBe("NotesRemoved");
  expect(await keys()).toEqual([]);
});

test("a note that becomes restricted is no longer learned from", async () => {
  const { server, announce, keys, text } = await localStack({ LEARN_FROM_NOTES: "true" });
  await server.save(textNote("a"));
  await announce(NOTE);
  await server.save(textNote("a", ON_ROOM_AIR, { securityLabel: [{ coding: [{ code: "R" }] }] }));
  await announce(NOTE);
  expect(await keys()).toEqual([OUTBOX]);
  expect(narrativesOf(JSON.parse(await text(OUTBOX)))).toEqual([{ outcome: "restricted" }]);
});

test("a late delete event does not remove a note that exists again", async () => {
  const { server, deliver, keys } = await localStack();
  await server.save(textNote("a"));
  await deliver([noteMessage({ reference: NOTE, deleted: true })]);
  expect(await keys()).toEqual([OUTBOX]);
});

test.each([
  ["a delete", (server) => server.call("DELETE", NOTE), undefined],
  ["an amendment", (server) => server.save(textNote("a", "History of HTN.")), ["hypertension"]],
])("a slow worker does not undo %s that another worker has dealt with", async (_, change, expansions) => {
  const { server, announce, text } = await localStack();
  await server.save(linkedNote("a", "Binary/slow"));
  server.fault = async ({ path }) => {
    if (path !== "Binary/slow") return undefined;
    await change(server);
    await announce(NOTE);
    return { status: 200, headers: { "content-type": "text/plain" }, body: ON_ROOM_AIR };
  };
  await announce(NOTE);
  const copy = await text(OUTBOX);
  expect(copy && expansionsOf(JSON.parse(copy))).toEqual(expansions);
});
