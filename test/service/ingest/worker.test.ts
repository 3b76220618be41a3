import { expect, test } from "vitest";
import { noteMessage } from "../../../lib/service/stack/jobs.ts";
import { localStack } from "../../support/local-stack.ts";
import { healthLakeEvent } from "../../support/notifications.ts";
import { linkedNote, narrativesOf, textNote } from "../../support/server-notes.ts";

const messages = (...ids: string[]) => ids.map((id) => noteMessage({ reference: `DocumentReference/${id}` }));

async function stackWithNotes(settings = {}) {
  const stack = await localStack(settings);
  for (const id of ["a", "b", "c"]) await stack.server.save(textNote(id));
  return stack;
}

test("only the messages that failed come again", async () => {
  const { server, deliver, keys } = await stackWithNotes();
  server.fault = ({ path }) => (path.endsWith("/b") ? { status: 500 } : undefined);
  expect(await deliver([...messages("a", "b"), "not a message", ...messages("c")])).toEqual(["1", "2"]);
  expect(await keys()).toHaveLength(2);
});

test.each([
  [1, 1, 2],
  [6, 32, 64],
  [19, 1800, 3600],
])("delivery %i is retried after %i to %i seconds", async (deliveries, least, most) => {
  const { server, deliver, postponed } = await stackWithNotes();
  server.fault = () => ({ status: 503 });
  await deliver(messages("a"), deliveries);
  expect(postponed[0]).toBeGreaterThanOrEqual(least);
  expect(postponed[0]).toBeLessThanOrEqual(most);
});

test("a short Retry-After is waited out before the next note", async () => {
  const { server, deliver, postponed, slept } = await stackWithNotes();
  server.fault = ({ path }) => (path.endsWith("/a") ? { status: 429, headers: { "retry-after": "7" } } : undefined);
  expect(await deliver(messages("a", "b"))).toEqual(["0"]);
  expect([postponed, slept]).toEqual([{ 0: 7 }, [7000]]);
});

test("a long Retry-After, given as a date, postpones the whole batch without another request", async () => {
  const { server, deliver, postponed } = await stackWithNotes();
  server.fault = () => ({ status: 503, headers: { "retry-after": new Date(Date.now() + 600_000).toUTCString() } });
  expect(await deliver(messages("a", "b"))).toEqual(["0", "1"]);
  expect(server.requests).toHaveLength(1);
  expect(Math.min(postponed[0], postponed[1])).toBeGreaterThan(540);
});

test("a paused worker touches nothing and loses no event", async () => {
  const { server, deliver } = await stackWithNotes({ WRITE_BACK: "paused" });
  expect(await deliver(messages("a", "b"))).toEqual(["0", "1"]);
  expect(server.requests).toEqual([]);
});

test("what is left when time runs short goes straight back to the queue", async () => {
  const { server, deliver, postponed } = await stackWithNotes();
  const context = { getRemainingTimeInMillis: () => (server.requests.length > 0 ? 50_000 : 300_000) };
  expect(await deliver(messages("a", "b"), 1, context)).toEqual(["1"]);
  expect(postponed).toEqual({ 1: 0 });
});

test("a note that the server does not know yet is retried, and in the end counted", async () => {
  const { announce } = await localStack();
  expect(await announce("DocumentReference/x", 3)).toBe("Retries");
  expect(await announce("DocumentReference/x", 4)).toBe("NotesNotFound");
});

test.each([{ status: 429 }, { status: 502 }, { status: 401 }, "hang", "lose-reply"])(
  "a Binary that fails with %o is retried, and never recorded as not read",
  async (fault) => {
    const { server, announce, keys } = await localStack({ FHIR_TIMEOUT_SECONDS: fault === "hang" ? "0.5" : "" });
    await server.save(linkedNote("a", "Binary/b"));
    server.fault = ({ path }) => (path === "Binary/b" ? fault : undefined);
    expect(await announce("DocumentReference/a", 19)).toBe("Retries");
    expect(await keys()).toEqual([]);
  },
);

test("a Binary is recorded as missing only after it has had time to arrive", async () => {
  const { server, announce, text } = await localStack();
  await server.save(linkedNote("a", "Binary/b"));
  expect(await announce("DocumentReference/a")).toBe("Retries");
  await announce("DocumentReference/a", 4);
  expect(narrativesOf(JSON.parse(await text("outbox/notes/DocumentReference/a.json")))).toEqual([
    { outcome: "not-found" },
  ]);
});

test("S3's test event and a redriven HealthLake event are understood", async () => {
  const { deliver, keys } = await stackWithNotes();
  const redriven = healthLakeEvent({ notificationEvent: [{ focus: "DocumentReference/a" }] });
  expect(await deliver(['{"Event":"s3:TestEvent"}', JSON.stringify(redriven)])).toEqual([]);
  expect(await keys()).toHaveLength(1);
});

test("what a server or a library says about a failure is not logged", async () => {
  const { server, services, deliver, reports } = await stackWithNotes();
  server.fault = ({ path }) => (path.endsWith("/a") ? { status: 200, body: "<p>Quillfeather" } : undefined);
  services.annotator = () => Promise.reject(new TypeError("Quillfeather"));
  expect(await deliver([...messages("a", "b"), "Quillfeather"])).toHaveLength(3);
  expect(reports[1].cause).toMatch(/^TypeError at /);
  expect(JSON.stringify(reports)).not.toContain("Quillfeather");
});
