import { inspect } from "node:util";
import { expect, test } from "vitest";
import { createHandler } from "../../../functions/sweep.ts";
import { LONG_AGO, manyNotes, virtualClock } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { SearchIndex } from "../../support/search-index.ts";
import { expansionsOf, textNote } from "../../support/server-notes.ts";

const MINUTE = 60_000;

async function sweptStack(settings = {}) {
  const clock = virtualClock();
  const stack = await localStack(settings, { clock });
  const index = new SearchIndex(stack.server);
  index.now = clock.now;
  const handler = createHandler(stack.services);
  /** Sweeps after so many minutes, and returns the ids that were queued. */
  async function sweep(minutes = 5) {
    clock.time += minutes * MINUTE;
    await handler({});
    return stack.queued.splice(0).map((body) => JSON.parse(body).reference.split("/")[1]);
  }
  return { ...stack, clock, index, sweep };
}

test("with no hook, the router's own search leads to every new and amended note being written, and then to rest", async () => {
  const { server, services, queued, deliver } = await localStack({ WRITE_BACK: "on" });
  const sweep = async () => {
    await createHandler(services)({});
    expect(await deliver(queued.splice(0))).toEqual([]);
  };
  await server.save(textNote("a"));
  await server.save({ resourceType: "DiagnosticReport", id: "r", conclusion: "Oxygen saturation is 98% on RA." });
  await sweep();
  const { content } = textNote("a", "Past medical history: HTN.");
  await server.save({ ...(await server.read("DocumentReference/a")), content });
  await server.save(textNote("b"));
  for (const _ of [1, 2, 3]) await sweep();
  expect(expansionsOf(await server.read("DocumentReference/a"))).toEqual(["hypertension"]);
  expect(expansionsOf(await server.read("DocumentReference/b"))).toContain("room air");
  expect(expansionsOf(await server.read("DiagnosticReport/r"))).toContain("room air");
  expect(["a", "b"].map((id) => server.versions(`DocumentReference/${id}`).length)).toEqual([4, 2]);
});

test("a server that takes no writes is served into the outbox", async () => {
  const { server, services, queued, deliver, keys } = await localStack();
  await server.save(textNote("a"));
  await createHandler(services)({});
  await deliver(queued);
  expect(await keys("outbox/")).toEqual(["outbox/notes/DocumentReference/a.json"]);
  expect(server.requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("old notes and reports without narrative are left alone, and each version is queued once", async () => {
  const { server, index, sweep } = await sweptStack();
  await index.save([textNote("old")], () => LONG_AGO);
  await server.save({ resourceType: "DiagnosticReport", id: "lab" });
  await server.save(textNote("new"));
  expect(await sweep()).toEqual(["new"]);
  expect(await sweep()).toEqual([]);
  await server.save(textNote("new", "Amended."));
  expect(await sweep()).toEqual(["new"]);
  expect(await sweep(600)).toEqual([]);
});

test("a tie of several pages is queued whole, and so is a note that joins it later", async () => {
  const { clock, index, sweep } = await sweptStack();
  const instant = clock.now();
  await index.save(manyNotes(250), () => instant);
  expect(new Set(await sweep()).size).toBe(250);
  await index.save([textNote("same-instant")], () => instant);
  expect(await sweep()).toEqual(["same-instant"]);
});

test("a change that is committed after later ones were swept is still found", async () => {
  const { server, index, sweep } = await sweptStack();
  await server.save(textNote("slow"));
  index.uncommitted.add("DocumentReference/slow");
  await sweep();
  await server.save(textNote("quick"));
  expect(await sweep()).toEqual(["quick"]);
  index.uncommitted.clear();
  expect(await sweep()).toEqual(["slow"]);
});

test("a server whose clock is hours behind loses nothing", async () => {
  const { server, clock, index, sweep } = await sweptStack();
  index.now = () => clock.now() - 300 * MINUTE;
  await sweep();
  await server.save(textNote("a"));
  expect(await sweep()).toEqual(["a"]);
});

test("after an outage of days, sweeps that run out of time catch up without a gap or a repeat", async () => {
  const { clock, index, sweep } = await sweptStack({ SWEEP_TYPES: "DocumentReference" });
  await sweep();
  const start = clock.now();
  await index.save(manyNotes(450), (at) => start + at * MINUTE);
  index.fault = () => ({ status: 503 });
  await expect(sweep(3000)).rejects.toThrow("HTTP 503");
  index.fault = () => void clock.sleep(2 * MINUTE);
  const rounds = [await sweep(), await sweep(), await sweep(), await sweep()];
  expect(rounds[0].length).toBeLessThan(450);
  expect(rounds.flat()).toEqual(manyNotes(450).map(({ id }) => id));
});

test("a type that the server refuses is reported once, and caught up with when the server relents", async () => {
  const { server, index, reports, sweep } = await sweptStack();
  await server.save(textNote("a"));
  await server.save({ resourceType: "Composition", id: "c" });
  index.fault = ({ path }) => (path.startsWith("Composition") ? { status: 403 } : undefined);
  expect([await sweep(), await sweep(), await sweep(600)]).toEqual([["a"], [], []]);
  expect(reports.filter(({ metric }) => metric !== "Sweeps")).toEqual([
    { metric: "SweepRefused", type: "Composition", cause: "Search of Composition: HTTP 403" },
  ]);
  index.fault = () => undefined;
  expect(await sweep()).toEqual(["c"]);
});

test("notes that the queue refused are found again, and a foreign error's words are not thrown on", async () => {
  const { server, services, sweep } = await sweptStack();
  await server.save(textNote("a"));
  const { queue } = services;
  services.queue = async () => ({ ...(await queue()), send: () => Promise.reject(new Error("Zebedee")) });
  // Lambda logs every member of what is thrown.
  expect(inspect(await sweep().catch((error) => error))).toMatch(/^Error: (?!.*Zebedee)/s);
  services.queue = queue;
  expect(await sweep(60)).toEqual(["a"]);
});

test("what changes during a pause is queued after it", async () => {
  const { server, services, sweep } = await sweptStack();
  await sweep();
  services.config.writeBack.mode = "paused";
  await server.save(textNote("a"));
  expect(await sweep(30 * 24 * 60)).toEqual([]);
  services.config.writeBack.mode = "on";
  expect(await sweep()).toEqual(["a"]);
});
