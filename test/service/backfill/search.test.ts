import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { type Cursor, cursorAt, nextPage } from "../../../lib/service/backfill/search.ts";
import { LONG_AGO, manyNotes } from "../../support/backfill.ts";
import { listenOnLoopback } from "../../support/fhir-server.ts";
import { localStack } from "../../support/local-stack.ts";
import { SearchIndex } from "../../support/search-index.ts";

async function serverWith(count: number, timeOf: (index: number) => number) {
  const { server, services } = await localStack();
  const index = new SearchIndex(server);
  await index.save(manyNotes(count), timeOf);
  const client = await services.server();
  async function walk(afterPage: (page: number) => unknown = () => {}, from = 0) {
    const ids = [];
    let pages = 0;
    for (let cursor: Cursor = cursorAt(from); cursor; await afterPage(++pages)) {
      const page = await nextPage(client, { type: "DocumentReference" }, cursor);
      ids.push(...page.resources.map(({ id }) => id));
      cursor = page.next && JSON.parse(JSON.stringify(page.next));
    }
    return ids;
  }
  return { server, index, walk };
}

const bundle = (resources: object[], next?: string) => ({
  status: 200,
  body: {
    resourceType: "Bundle",
    entry: resources.map((resource) => ({ resource })),
    link: next ? [{ relation: "next", url: next }] : [],
  },
});
const changedAt = (id: string, time: number) => ({
  resourceType: "DocumentReference",
  id,
  meta: { lastUpdated: new Date(time).toISOString() },
});

test.each([
  ["a second apart", (index) => LONG_AGO + 1000 * index],
  ["all at one instant", () => LONG_AGO],
  ["in ties of just over a page", (index) => LONG_AGO + 1000 * Math.floor(index / 101)],
  ["a millisecond apart", (index) => LONG_AGO + index],
  ["just now", () => Date.now()],
])("notes that changed %s are each given once", async (_, timeOf) => {
  const { walk } = await serverWith(350, timeOf);
  expect(await walk()).toEqual(manyNotes(350).map(({ id }) => id));
});

test("no note is missed, whatever the ties and whichever notes are edited or deleted between pages", async () => {
  const { server, index, walk } = await serverWith(0, () => 0);
  const notes = manyNotes(330);
  const change = fc.record({ page: fc.integer({ min: 1, max: 3 }), note: fc.nat(329), deletes: fc.boolean() });
  const property = fc.property(fc.integer({ min: 1, max: 330 }), fc.array(change), async (tie, changes) => {
    await index.save(notes, (at) => LONG_AGO + 1000 * Math.floor(at / tie));
    const found = await walk(async (now) => {
      for (const { note, deletes } of changes.filter(({ page }) => page === now)) {
        await (deletes ? server.call("DELETE", `DocumentReference/n${note}`) : server.save(notes[note]));
      }
    });
    const kept = notes.filter((_, at) => !changes.some(({ note, deletes }) => deletes && note === at));
    expect(kept.filter(({ id }) => !found.includes(id))).toEqual([]);
  });
  await fc.assert(property, { seed: 6, numRuns: 15 });
});

test("a page that ends in a note edited a moment ago does not move the search past the rest", async () => {
  const { index, walk } = await serverWith(5, (at) => LONG_AGO + 1000 * at);
  index.fault = () => {
    index.fault = () => undefined;
    return bundle([changedAt("n0", LONG_AGO), changedAt("n1", LONG_AGO + 1000), changedAt("n2", Date.now())], "?more");
  };
  expect(await walk()).toEqual(expect.arrayContaining(["n3", "n4"]));
});

test("empty pages, and entries that are not matches, are passed over", async () => {
  const { server, index, walk } = await serverWith(0, () => 0);
  index.fault = ({ path }) => {
    if (path === "?page=3") return bundle([changedAt("a", LONG_AGO)]);
    const page = path === "?page=2" ? 3 : 2;
    return bundle([{ resourceType: "OperationOutcome" }], `${server.baseUrl}?page=${page}`);
  };
  expect(await walk()).toEqual(["a"]);
});

test("a paging link to another origin is asked of the server itself", async () => {
  let strayRequests = 0;
  const other = await listenOnLoopback((_, response) => response.end(`${++strayRequests}`));
  onTestFinished(other.close);
  const { index, walk } = await serverWith(250, () => LONG_AGO);
  index.linkBase = `${other.origin}/inner/fhir`;
  expect(await walk()).toHaveLength(250);
  expect(strayRequests).toBe(0);
});

test("an expired link starts the tie again, and gives no note twice", async () => {
  const { index, walk } = await serverWith(250, () => LONG_AGO);
  index.fault = ({ path }) => {
    if (!path.includes("_offset=200")) return undefined;
    index.fault = () => undefined;
    return { status: 410 };
  };
  expect(await walk()).toHaveLength(250);
});

test.each([
  ["ignores _lastUpdated", bundle([changedAt("a", 0)])],
  ["has no meta.lastUpdated", bundle([{ resourceType: "DocumentReference", id: "a" }])],
  ["links to itself", bundle([], "?again")],
  ["HTTP 403", { status: 403 }],
])("a search that cannot be trusted is refused: %s", async (cause, reply) => {
  const { index, walk } = await serverWith(0, () => 0);
  index.fault = () => reply;
  await expect(walk(undefined, LONG_AGO)).rejects.toThrow(cause);
});
