import { expect, test } from "vitest";
import { control } from "../../../lib/service/backfill/control.ts";
import { backfill, continueRun, createRun, LONG_AGO, manyNotes, virtualClock } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { SearchIndex } from "../../support/search-index.ts";
import { expansionsOf } from "../../support/server-notes.ts";

async function stackWith(count: number, settings = {}) {
  const clock = virtualClock();
  const stack = await localStack({ WRITE_BACK: "on", ...settings }, { clock });
  const index = new SearchIndex(stack.server);
  await index.save(manyNotes(count), (at) => LONG_AGO + 1000 * at);
  const patches = () => stack.server.requests.filter(({ method }) => method === "PATCH").length;
  return { ...stack, clock, index, patches };
}

test("the notes are counted first, and nothing is written until the run is approved", async () => {
  const { services, server } = await stackWith(510);
  const { survey, report } = await continueRun(services, await createRun(services), {}, false);
  expect(survey).toMatchObject({ counts: { found: 510 }, parts: 2 });
  expect(report).toBeUndefined();
  expect(server.requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("each note is written once with a Provenance, and a second run writes nothing", async () => {
  const { services, server, index, patches } = await stackWith(12);
  expect(await backfill(services)).toMatchObject({ counts: { found: 12, written: 12 }, failures: 0 });
  expect(expansionsOf(await server.read("DocumentReference/n7"))).toContain("room air");
  expect((await backfill(services)).counts).toEqual({ found: 12, unchanged: 12 });
  expect([patches(), index.provenances.size]).toEqual([12, 12]);
});

test("with write-back off the results go to the outbox", async () => {
  const { services, keys, patches } = await stackWith(3, { WRITE_BACK: "off" });
  expect((await backfill(services)).counts).toEqual({ found: 3, outbox: 3 });
  expect(await keys("outbox/")).toHaveLength(3);
  expect(patches()).toBe(0);
});

test("notes are taken at the set rate", async () => {
  const { services, clock, index } = await stackWith(21);
  const times = [];
  index.fault = ({ method }) => void (method === "PATCH" && times.push(clock.now()));
  await backfill(services, {}, { rate: 2 });
  expect(times.at(-1) - times[0]).toBe(10_000);
});

test("the server is left to the worker while the live queue is long", async () => {
  const { services, clock, index } = await stackWith(2, { QUEUE_URL: "live" });
  const quietAt = clock.now() + 600_000;
  services.queue = async () => ({ waiting: async () => (clock.now() < quietAt ? 5000 : 0) }) as never;
  const times = [];
  index.fault = () => void times.push(clock.now());
  expect((await backfill(services)).counts.written).toBe(2);
  expect(times[0]).toBeGreaterThanOrEqual(quietAt);
});

test("passing faults are waited out, Retry-After included, and lose no note", async () => {
  const { services, clock, index, server } = await stackWith(15);
  const start = clock.now();
  const faults = [{ status: 429, headers: { "retry-after": "900" } }, { status: 503 }, "lose-reply"] as const;
  let requests = 0;
  index.fault = () => (++requests % 8 === 0 ? faults[(requests / 8) % 3] : undefined);
  expect((await backfill(services)).failures).toBe(0);
  expect(clock.now() - start).toBeGreaterThan(900_000);
  expect(manyNotes(15).map(({ id }) => server.versions(`DocumentReference/${id}`).length)).toEqual(Array(15).fill(2));
  expect(index.provenances.size).toBe(15);
});

test("failures are listed with their cause, and resuming the finished run retries only them", async () => {
  const { services, index, server, text } = await stackWith(5);
  const statuses = { "DocumentReference/n1": 403, "DocumentReference/n3": 500 };
  index.fault = ({ path }) => statuses[path] && { status: statuses[path] };
  const run = await createRun(services);
  expect((await continueRun(services, run)).report).toMatchObject({ counts: { written: 3 }, failures: 2 });
  expect(
    (await text(`backfill/${run}/failures.ndjson`))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { what: "DocumentReference/n1", cause: "Read of DocumentReference/n1: HTTP 403" },
    { what: "DocumentReference/n3", cause: "Read of DocumentReference/n3: HTTP 500" },
  ]);
  index.fault = () => undefined;
  server.requests.length = 0;
  expect((await continueRun(services, run)).report).toMatchObject({ counts: { found: 5, written: 5 }, failures: 0 });
  expect(server.requests.filter(({ method }) => method === "GET")).toHaveLength(2);
});

test("a run stops when every note fails, and goes on when it is resumed", async () => {
  const { services, index, patches } = await stackWith(30);
  index.fault = ({ method }) => (method === "PATCH" ? { status: 403 } : undefined);
  const run = await createRun(services);
  await expect(continueRun(services, run)).rejects.toThrow(/10 notes in a row failed.*HTTP 403/);
  expect(patches()).toBe(10);
  index.fault = () => undefined;
  expect((await continueRun(services, run)).report).toMatchObject({ counts: { written: 20 }, failures: 10 });
  expect((await continueRun(services, run)).report).toMatchObject({ counts: { written: 30 }, failures: 0 });
});

test("a stopped run writes for at most a few seconds more, and can be resumed", async () => {
  const { services, index, patches } = await stackWith(30);
  const run = await createRun(services);
  index.fault = async ({ method }) => {
    if (method === "PATCH" && patches() === 3) await control({ command: "stop", run }, services);
    return undefined;
  };
  await expect(continueRun(services, run, { rate: 1 })).rejects.toThrow("was stopped");
  expect(patches()).toBeLessThan(10);
  expect((await continueRun(services, run)).report.failures).toBe(0);
  expect(patches()).toBe(30);
});

test("a run that was counted for the outbox does not begin to write when write-back is turned on", async () => {
  const { services } = await stackWith(1, { WRITE_BACK: "off" });
  const run = await createRun(services);
  services.config.writeBack.mode = "on";
  await expect(continueRun(services, run)).rejects.toThrow("began with write-back off");
});

test("a type that cannot be searched is a failure, and the others are done", async () => {
  const { services, index } = await stackWith(2);
  index.fault = ({ path }) => (path.startsWith("Composition?") ? { status: 403 } : undefined);
  expect(await backfill(services)).toMatchObject({
    counts: { written: 2 },
    firstFailures: [{ what: "Composition", cause: "Search of Composition: HTTP 403" }],
  });
});

test("the records hold no note text", async () => {
  const { services, keys, text } = await stackWith(2);
  await backfill(services, { selection: { abbreviations: ["ra"] } });
  const records = await Promise.all((await keys("backfill/")).map(text));
  expect(records.join()).toContain('"written":2');
  expect(records.join()).not.toMatch(/room air|saturation|T3h5Z2Vu/);
});
