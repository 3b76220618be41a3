import { describe, expect, test } from "vitest";
import { parsePatients } from "../../../lib/service/backfill/patients.ts";
import { type Cursor, cursorAt, nextPage } from "../../../lib/service/backfill/search.ts";
import { sweep } from "../../../lib/service/backfill/sweep.ts";
import { backfill, continueRun, createRun, LONG_AGO, manyNotes, virtualClock } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

describe("a server that does not sort", () => {
  test.each([
    ["in no order", (index) => LONG_AGO + 1000 * ((index * 37) % 250)],
    ["in order on the first page by chance", (index) => LONG_AGO + 1000 * (index < 100 ? 500 + index : index)],
  ])("gives each note once, with times %s", async (_, timeOf) => {
    const { server, services } = await localStack();
    const notes = manyNotes(250).map((note, at) => ({ ...note, meta: { lastUpdated: new Date(timeOf(at)) } }));
    server.fault = ({ path }) => {
      const query = new URLSearchParams(path.split("?")[1]);
      const from = Date.parse(query.get("_lastUpdated")?.slice(2)) || 0;
      const matches = notes.filter(({ meta }) => meta.lastUpdated >= from);
      const [start, count] = ["_offset", "_count"].map((name) => Number(query.get(name)));
      query.set("_offset", `${start + count}`);
      const link = start + count < matches.length ? [{ relation: "next", url: `DocumentReference?${query}` }] : [];
      const entry = matches.slice(start, start + count).map((resource) => ({ resource }));
      return { status: 200, body: { resourceType: "Bundle", entry, link } };
    };
    const ids = [];
    for (let cursor: Cursor = cursorAt(0); cursor; ) {
      const page = await nextPage(await services.server(), { type: "DocumentReference" }, cursor);
      ids.push(...page.resources.map(({ id }) => id));
      cursor = page.next && JSON.parse(JSON.stringify(page.next));
    }
    expect(ids).toEqual(notes.map(({ id }) => id));
  });

  test.each(["ignored", "refused"] as const)("is counted and swept whole when _sort is %s", async (sort) => {
    const { server, services, queued } = await localStack({}, { clock: virtualClock() }, { sort });
    for (const note of manyNotes(120)) await server.save(note);
    const { survey } = await continueRun(services, await createRun(services), {}, false);
    expect(survey).toMatchObject({ counts: { found: 120 }, failures: 0 });
    await sweep(services);
    await sweep(services);
    expect([queued.length, new Set(queued).size]).toEqual([120, 120]);
  });
});

describe("a server that searches only by patient", () => {
  async function stackOn(quirks = {}) {
    const stack = await localStack({}, { clock: virtualClock() }, { needsPatient: true, sort: "refused", ...quirks });
    for (const [index, patient] of ["p", "p", "q", "r"].entries()) {
      const members = { subject: { reference: `Patient/${patient}` }, date: `202${index}-01-01T00:00:00Z` };
      await stack.server.save(textNote(`n${index}`, ON_ROOM_AIR, members));
    }
    const done = async () => (await stack.keys("outbox/")).map((key) => /n\d/.exec(key)[0]);
    return { ...stack, done };
  }

  test("is backfilled from a list, within the selection", async () => {
    const { services, done } = await stackOn();
    const report = await backfill(services, { patients: ["p", "nobody", "q"], selection: { since: "2021-01-01" } });
    expect([report.failures, await done()]).toEqual([0, ["n1", "n2"]]);
  });

  test("is backfilled from a Group's active members", async () => {
    const { server, services, done } = await stackOn();
    const member = [{ entity: { reference: "Patient/r" } }, { entity: { reference: "Patient/p" }, inactive: true }];
    await server.save({ resourceType: "Group", id: "g", member });
    await backfill(services, { group: "Group/g" });
    expect(await done()).toEqual(["n3"]);
    await expect(backfill(services, { group: "h" })).rejects.toThrow("The server has no Group/h");
  });

  test("gives no other patient's notes when it ignores the parameter", async () => {
    const { services, done } = await stackOn({ ignoresParameters: ["patient"] });
    const { firstFailures } = await backfill(services, { patients: ["p"] });
    expect([firstFailures.map(({ what }) => what), await done()]).toEqual([["DocumentReference of Patient/p"], []]);
  });

  test("is not asked for every patient of a type that it refuses", async () => {
    const { server, services, done } = await stackOn();
    server.fault = ({ path }) => (path.startsWith("Composition") ? { status: 404 } : undefined);
    const { firstFailures } = await backfill(services, { patients: [..."abcdefghijklmnopq"] });
    expect([firstFailures.length, firstFailures.at(-1).what]).toEqual([11, "Composition of 7 more patients"]);
    expect(await done()).toEqual(["n0", "n1", "n2"]);
  });

  test("makes the sweep report once, and never fail", async () => {
    const { services, reports } = await stackOn();
    for (const _ of [1, 2, 3]) await sweep(services);
    expect(reports.filter(({ metric }) => metric === "SweepRefused")).toHaveLength(services.config.sweep.types.length);
  });
});

test.each([
  "a\nb.1\n",
  "\ufeff a \r\n\r\nPatient/b.1\r\na",
  "https://example.org/fhir/Patient/a\rb.1\r",
  'id,Patient\n7,"Patient/a"\n,\n8,b.1\n',
  "Our cohort\n\nname;FHIR ID\nx;a\ny;b.1\n",
  "patient_id\tward\na\t3\nb.1\t4\nTotal\t7",
])("the list %j names two patients", async (text) => {
  expect(await parsePatients(text, "list")).toEqual(["a", "b.1"]);
});

test.each([
  ["a\nAnn Quillfeather\n", "list, row 2: not a Patient's id. Write ID or Patient/ID"],
  ["1.23457E+11\n", "list, row 1: not a Patient's id"],
  ["mrn,name\n1,x\n", "several columns"],
  ["patient\n", "names no patient"],
])("the list %j is refused", async (text, message) => {
  await expect(parsePatients(text, "list")).rejects.toThrow(message);
});
