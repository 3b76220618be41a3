import { describe, expect, test } from "vitest";
import { createServices } from "../../../lib/service/stack/services.ts";
import { backfill, virtualClock } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { AWKWARD, DEMANDED_META } from "../../support/quirks.ts";
import { expansionsOf, narrativesOf, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const NOTE = "DocumentReference/a";
const WITH_META = { CREATED_META: JSON.stringify(DEMANDED_META) };

async function stackOn(quirks, settings = {}, replacements = {}) {
  const stack = await localStack({ WRITE_BACK: "on", ...settings }, replacements, quirks);
  const { server } = stack;
  await server.save(textNote("a"));
  return {
    ...stack,
    all: async (type: string) => ((await server.read(type)).entry ?? []).map(({ resource }) => resource),
    amend: async (members = {}) =>
      server.save({ ...(await server.read(NOTE)), content: textNote("a", "History of HTN.").content, ...members }),
    creates: () => server.requests.filter(({ method, path }) => method === "POST" && path === "DocumentReference"),
  };
}

describe("a stale write", () => {
  test("is tested for without any create, on a server that looks at If-Match first", async () => {
    const { server, announce, creates } = await stackOn({});
    server.staleStatus = 409;
    expect(await announce(NOTE)).toBe("NotesWritten");
    expect([creates(), server.versions(NOTE).length]).toEqual([[], 2]);
  });

  test("is otherwise tested for on one synthetic note, once for all workers", async () => {
    const { server, services, announce, creates, all } = await stackOn({});
    await announce(NOTE);
    const other = createServices({}, { config: services.config });
    expect(await other.writeGuard(await (await other.server()).read(NOTE))).toEqual({ method: "PATCH" });
    expect([creates().length, server.versions(NOTE).length]).toEqual([1, 2]);
    expect((await all("DocumentReference")).map(({ id }) => id)).toEqual(["a"]);
  });

  test("loses no edit where PATCH ignores If-Match, since PUT is used", async () => {
    const { server, announce, amend } = await stackOn(AWKWARD, WITH_META);
    let edits = 0;
    const edit = async (reference) => void (reference === NOTE && edits++ === 0 && (await amend()));
    server.midWrite = edit;
    server.fault = ({ method, path }) => (method === "PUT" ? edit(path) : undefined);
    expect(await announce(NOTE)).toBe("NotesWritten");
    expect([expansionsOf(await server.read(NOTE)), server.versions(NOTE).length]).toEqual([["hypertension"], 3]);
  });

  test.each([
    [{ ignoresIfMatch: ["PATCH", "PUT"] }, "PATCH ignores If-Match; PUT ignores If-Match"],
    [AWKWARD, "refuses a synthetic note (HTTP 400)"],
  ])("keeps every note as it is under %o, and the cause is told", async (quirks, cause) => {
    const { server, services, announce, reports, keys } = await stackOn(quirks);
    await announce(NOTE);
    expect(reports.at(-1)).toMatchObject({ metric: "WritesNotKept", cause: expect.stringContaining(cause) });
    expect(await keys("outbox/")).toEqual([`outbox/notes/${NOTE}.json`]);
    await server.save(textNote("b"));
    expect((await backfill(services)).whyNotKept).toContain(cause);
    expect(server.versions(NOTE)).toHaveLength(1);
  });

  test("keeps strip from writing too", async () => {
    const { server, services, enrich } = await stackOn({ ignoresIfMatch: ["PATCH", "PUT"] }, { WRITE_BACK: "off" });
    await server.save(await enrich(textNote("a")));
    expect((await backfill(services, { action: "strip" })).firstFailures[0].cause).toContain("ignores If-Match");
    expect(server.versions(NOTE)).toHaveLength(2);
  });

  test("is tested for again an hour after the server would not let it be", async () => {
    const clock = virtualClock();
    const { server, announce } = await stackOn({}, {}, { clock });
    server.fault = ({ method }) => (method === "POST" ? { status: 403 } : undefined);
    expect(await announce(NOTE)).toBe("WritesNotKept");
    server.fault = () => undefined;
    clock.time += 3_700_000;
    expect(await announce(NOTE)).toBe("NotesWritten");
  });
});

test("a note that the server shows only in part is not put back", async () => {
  const { server, announce } = await stackOn(AWKWARD, WITH_META);
  await server.save(textNote("a", ON_ROOM_AIR, { meta: { security: [{ code: "REDACTED" }] } }));
  expect([await announce(NOTE), server.versions(NOTE).length]).toEqual(["WritesNotKept", 2]);
});

describe("a Provenance", () => {
  test.each([400, 403, 500])("that fails with %i holds up no later update of its note", async (status) => {
    const { server, announce, amend, reports } = await stackOn({});
    server.fault = ({ path }) => (path === "Provenance" ? { status } : undefined);
    await announce(NOTE);
    await amend();
    await announce(NOTE);
    expect(expansionsOf(await server.read(NOTE))).toEqual(["hypertension"]);
    await amend({ meta: { security: [{ code: "R" }] } });
    expect(await announce(NOTE, 4)).toBe("NotesWritten");
    expect(expansionsOf(await server.read(NOTE))).toEqual([]);
    expect(reports.at(-2)).toMatchObject({
      metric: "ProvenanceMissed",
      cause: `Create of a Provenance: HTTP ${status}`,
    });
  });

  test("that was put off by an outage is made at the next look, and holds up no backfill", async () => {
    const { server, services, announce, all } = await stackOn({});
    server.fault = ({ path }) => (path === "Provenance" ? { status: 503 } : undefined);
    expect(await backfill(services)).toMatchObject({ counts: { written: 1 }, failures: 0 });
    server.fault = () => undefined;
    await announce(NOTE);
    expect(await all("Provenance")).toHaveLength(1);
  });

  test("has the meta that the server demands, and no version where that is refused", async () => {
    const { announce, all } = await stackOn(AWKWARD, WITH_META);
    await announce(NOTE);
    const meta = { ...DEMANDED_META, tag: [{ code: "provenance" }] };
    expect(await all("Provenance")).toMatchObject([{ meta, target: [{ reference: NOTE }] }]);
  });

  test("can be turned off", async () => {
    const { announce, all, keys } = await stackOn({}, { WRITE_PROVENANCE: "false" });
    expect([await announce(NOTE), await all("Provenance"), await keys("journal/")]).toEqual(["NotesWritten", [], []]);
  });
});

test.each(["[]", '{"meta": {}}', '{"security": "x"}', "source=x"])("CreatedMeta %s is refused by name", (value) => {
  const environment = { LONGHAND_FHIR_BASE_URL: "http://127.0.0.1", LONGHAND_CREATED_META: value };
  expect(() => createServices(environment)).toThrow("LONGHAND_CREATED_META");
});

test.each([
  { resourceType: "Composition", status: "preliminary", text: { div: `<div>${ON_ROOM_AIR}</div>` } },
  { resourceType: "DiagnosticReport", status: "partial", conclusion: ON_ROOM_AIR },
])("a $resourceType that is $status is written only once it is final", async (draft) => {
  const { server, announce } = await stackOn({});
  await server.save({ ...draft, id: "d" });
  expect(await announce(`${draft.resourceType}/d`)).toBe("NotesToOutbox");
  await server.save({ ...draft, id: "d", status: "final" });
  expect(await announce(`${draft.resourceType}/d`)).toBe("NotesWritten");
});

describe("on Medplum", () => {
  test("a 400 for size gives the marker alone", async () => {
    const { server, announce } = await stackOn({ maxBodyBytes: 800 });
    expect(await announce(NOTE)).toBe("NotesWritten");
    expect(narrativesOf(await server.read(NOTE))).toMatchObject([{ outcome: "write-limit" }]);
  });

  test("the worker waits as long as the spent quota's RateLimit says", async () => {
    const { announce, postponed } = await stackOn({ quota: { points: 50, now: () => 0 } });
    expect([await announce(NOTE), postponed]).toEqual(["Retries", { 0: 60 }]);
  });

  test("a backfill stays within the quota, and leaves some of it to live notes", async () => {
    const clock = virtualClock();
    const { server, services } = await stackOn({ quota: { points: 2000, now: clock.now } }, {}, { clock });
    for (let index = 0; index < 20; index++) await server.save(textNote(`n${index}`));
    const start = clock.time;
    expect(await backfill(services, {}, { concurrency: 1 })).toMatchObject({ counts: { written: 21 }, failures: 0 });
    expect(clock.time - start).toBeGreaterThan(120_000);
    // A request that got 429 would have been sent again.
    const writes = server.requests.filter(({ path, body }) => path === "Provenance" || body.includes("room air"));
    expect(writes).toHaveLength(42);
  });
});
