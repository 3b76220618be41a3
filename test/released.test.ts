// What users stored with release 0.1.0 opens whole. test/fixtures/released/README.md says what each file is.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { invokeFunction } from "../lib/cli/local-stack/functions.ts";
import { openAnnotator, readEnrichment } from "../lib/index.ts";
import { folderWith, jsonLines, longhand } from "./support/command.ts";
import { localStack } from "./support/local-stack.ts";
import { MemoryBucket } from "./support/memory-bucket.ts";
import { scratchFolder } from "./support/scratch-folder.ts";
import { serve } from "./support/served.ts";
import { expansionsOf, textNote } from "./support/server-notes.ts";
import { labels, PROBES } from "./support/training-data.ts";

const fixture = (path: string) => join(import.meta.dirname, "fixtures/released", path);
const textOf = (path: string) => readFileSync(fixture(path), "utf8");
const jsonOf = (path: string) => JSON.parse(textOf(path));

const [PROMOTED, FORCED] = ["8ab8d69c35fa4556", "3afe3c8c1df7aefa"];
const EXECUTIONS = jsonOf("executions.json");
const SWEPT_AT = Date.parse("2027-01-05T17:08:28Z");

function copyOf(folder: string) {
  const copy = scratchFolder();
  cpSync(fixture(folder), copy, { recursive: true });
  return copy;
}

/** Today's functions on the released buckets, beside a server that holds the same notes. */
async function upgradedStack(settings = {}) {
  const [notes, models] = [new MemoryBucket("notes"), new MemoryBucket("models")];
  const stack = await localStack(
    { NOTES: "s3://notes", MODELS: "s3://models", BASE_MODEL: fixture("base.lhm"), ...settings },
    { openStore: async (location) => (location.startsWith("s3://models") ? models : notes) },
  );
  // The server gives its own address, version ids and times, which the records must name.
  const renamed = new Map([["https://fhir.example.org/fhir", stack.server.baseUrl]]);
  for (const { meta, ...note } of jsonOf("server.json")) {
    const saved = await stack.server.save({ ...note, meta: { tag: meta.tag } });
    renamed.set(meta.versionId, saved.meta.versionId);
    renamed.set(`${note.id}@${Date.parse(meta.lastUpdated)}`, `${note.id}@${Date.parse(saved.meta.lastUpdated)}`);
  }
  for (const [name, bucket] of Object.entries({ notes, models })) {
    for (const file of readdirSync(fixture(name), { recursive: true, withFileTypes: true })) {
      if (!file.isFile()) continue;
      const path = join(file.parentPath, file.name);
      let bytes = readFileSync(path, "latin1");
      for (const [before, now] of renamed) bytes = bytes.replaceAll(before, now);
      await bucket.put(relative(fixture(name), path), Buffer.from(bytes, "latin1"));
    }
  }
  const invoke = (name, event = {}) => invokeFunction(name, event, stack.services);
  return {
    ...stack,
    notes,
    invoke,
    text: (key: string) => notes.objects.get(key)?.toString(),
    keys: (prefix: string) => [...notes.objects.keys()].filter((key) => key.startsWith(prefix)),
    /** Does what the backfill's state machine does, from the state that it was in. */
    async carryOn(after, execution = after.run) {
      let next = after.stage ? after : await invoke("backfill", { execution, after });
      for (; next.stage; next = await invoke("backfill", { execution, after: next })) {
        for await (const { key } of notes.list(next.prefix)) await invoke("backfill", { stage: next, key });
      }
      return (await invoke("backfill", { command: "status", run: execution })).run;
    },
  };
}

const idsIn = (ndjson: string) => [...ndjson.matchAll(/"id":"(\w+)"/g)].map(([, id]) => id);

describe("a site's model", () => {
  const readings = [
    ...Object.entries(PROBES).map(([sense, text]) => [text, "ZQP", sense]),
    ["Had a CABG last year.", "CABG", "coronary artery bypass graft", "C0010055"],
    ["Had a QZV this morning.", "QZV", "quiet zone visit"],
    ["Triage nurse sent him to RA from the waiting area.", "RA", "rapid assessment"],
    ["Sats 96% on RA at rest.", "RA", "room air"],
    ["Methotrexate controls her RA well.", "RA", "rheumatoid arthritis", "C0003873"],
  ];
  async function expectItsSenses(model: string) {
    const annotator = await openAnnotator({ model });
    for (const [text, form, expansion, cui] of readings) {
      const mention = annotator.annotate(text).find((found) => found.text === form);
      expect(mention, text).toMatchObject({ expansion, ...(cui && { cui }) });
    }
  }

  it("keeps the senses of the site's lexicon and labels, and tells them apart", () =>
    expectItsSenses(fixture("site.lhm")));

  it("can be trained further", async () => {
    const cwd = folderWith({ "more.jsonl": jsonLines(...labels("QXW", "quiet ward", ["Moved to the QXW."], 6)) });
    const args = ["train", "--model", fixture("site.lhm"), "--labelled", "more.jsonl", "--out", "next.lhm"];
    expect(longhand(args, { cwd }).status).toBe(0);
    await expectItsSenses(join(cwd, "next.lhm"));
  });
});

describe("a registry", () => {
  it("lists its versions, shows its reports and rolls back", () => {
    const registry = copyOf("models");
    const models = (...args) => longhand(["models", ...args, "--registry", registry]).stdout;
    expect(JSON.parse(models("list", "--json"))).toMatchObject({
      current: FORCED,
      previous: PROMOTED,
      held: false,
      versions: [
        { version: FORCED, built: "2027-01-05", verdict: "refused" },
        { version: PROMOTED, built: "2027-01-05", verdict: "promoted" },
      ],
    });
    for (const name of readdirSync(fixture("models/reports"))) {
      const { format, ...report } = jsonOf(`models/reports/${name}`);
      expect(JSON.parse(models("report", report.candidateVersion, "--json"))).toMatchObject(report);
    }
    expect(models("report", FORCED)).toMatch(/refused/i);
    expect(models("rollback")).toContain(PROMOTED);
  });

  it("gives the functions its live model", async () => {
    const { enrich } = await upgradedStack();
    const [narrative] = await readEnrichment(await enrich(textNote("a", "Had a QZV this morning.")));
    expect(narrative).toMatchObject({ modelVersion: FORCED, abbreviations: [{ expansion: "quiet zone visit" }] });
  });
});

describe("enriched resources", () => {
  it("are read back", async () => {
    const narratives = await readEnrichment(jsonOf("resources/enriched.json"));
    expect(narratives).toMatchObject(jsonOf("resources/narratives.json"));
  });

  it.each(["json", "xml"])("are stripped to the original %s, and enriched again as it is", (type) => {
    const [original, enriched] = ["original", "enriched"].map((name) => fixture(`resources/${name}.${type}`));
    expect(longhand(["strip", enriched]).stdout).toBe(readFileSync(original, "utf8"));
    const enrich = (path: string) => longhand(["enrich", "--model", fixture("site.lhm"), path]).stdout;
    expect(enrich(enriched)).toMatch(/room air/);
    expect(enrich(enriched)).toBe(enrich(original));
  });
});

describe("the review page's records", () => {
  it("still correct their mentions", async () => {
    const { enrich } = await upgradedStack();
    const [{ abbreviations }] = await readEnrichment(
      await enrich(textNote("a", "Sent to RA for GERD, then 20 mg given.")),
    );
    expect(abbreviations).toMatchObject([
      { text: "RA", start: 8, status: "resolved", expansion: "right atrium", cui: "C0225844", confidence: 1 },
      { text: "GERD" },
    ]);
  });

  it("resume an audit", async () => {
    const data = scratchFolder();
    cpSync(fixture("notes"), join(data, "notes"), { recursive: true, filter: (path) => !path.endsWith("inbox") });
    const { call } = await serve({ data });
    const audit = await call("audit");
    expect(audit).toMatchObject({ model: PROMOTED, population: 4, size: 4, labelled: 3, item: { text: "GERD" } });
    expect(audit.scored).toBe(2);
    const choice = { sense: audit.item.senses[0].expansion };
    expect(await call("label", { audit: audit.id, index: 3, choice })).toMatchObject({
      score: { all: { right: 2, of: 3 }, resolved: { right: 2, of: 3 } },
    });
  });
});

describe("retraining", () => {
  it("carries out a round that was planned, and learns from all that the bucket holds", async () => {
    const { invoke, keys } = await upgradedStack();
    const before = keys("retraining/shards/");
    await invoke("retrain", { step: "harvest", shard: EXECUTIONS.retrain.shards[0] });
    expect([keys("batch/retrain/"), keys("retraining/shards/").length]).toEqual([[], before.length + 1]);
    const { verdict } = await invoke("retrain", { step: "merge", round: EXECUTIONS.retrain.round });
    expect(verdict).toMatch(/promoted|refused/);
  });

  // A release that harvests in another way reads the objects again. Either way nothing is lost or counted twice.
  it("builds the same model with the stored harvests as without them", async () => {
    const [kept, emptied] = [await upgradedStack(), await upgradedStack()];
    for (const key of emptied.keys("retraining/shards/")) await emptied.notes.delete(key);
    const run = await kept.invoke("retrain");
    expect(run).toMatchObject({ currentVersion: FORCED, skipped: 1, training: { notes: 47 } });
    const { candidateVersion, training } = await emptied.invoke("retrain");
    expect(run).toMatchObject({ candidateVersion, training });
  });

  it("knows which objects the live model was built from", async () => {
    const { invoke, notes } = await upgradedStack({ PROMOTION: "manual" });
    await notes.delete("training/notes/a.jsonl");
    // The copy of a server's note was deleted before the fixture was saved.
    expect(await invoke("retrain")).toMatchObject({ withdrawn: 2 });
  });
});

describe("a backfill", () => {
  it("that had finished keeps its report", async () => {
    const { invoke } = await upgradedStack();
    const { run, partsDone } = await invoke("backfill", { command: "status", run: "2027-01-05-b946237e" });
    expect(run).toMatchObject({ action: "enrich", files: "s3://notes/inbox/bad.ndjson", rate: 50, isApproved: true });
    expect(run.report).toMatchObject({ counts: { found: 1, outbox: 1 }, failures: 1 });
    expect([partsDone, run.report.firstFailures[0].what]).toEqual([1, "bad.ndjson, line 2"]);
  });

  it("goes on in the middle of a file", async () => {
    const { carryOn, text } = await upgradedStack();
    expect((await carryOn(EXECUTIONS.files)).report).toMatchObject({ counts: { found: 5, outbox: 5 }, failures: 0 });
    const result = text("outbox/files/large.ndjson");
    expect(idsIn(result)).toEqual(["f0", "f1", "f2", "f3", "f4"]);
    expect([result.split(PROMOTED).length - 1, result.split(FORCED).length - 1]).toEqual([2, 3]);
  });

  it("takes over a file that the worker had handed on", async () => {
    const { carryOn } = await upgradedStack();
    expect((await carryOn(EXECUTIONS.backfill, "file-1")).report.counts).toEqual({ found: 5, outbox: 5 });
  });

  it("goes on with the server's notes that were left", async () => {
    const { carryOn, server } = await upgradedStack();
    expect((await carryOn(EXECUTIONS.server)).report.counts).toEqual({ found: 4, unchanged: 1, outbox: 3 });
    const asked = new Set(server.requests.map(({ path }) => path));
    expect([...asked]).toEqual(["DocumentReference/n2", "DocumentReference/n3"]);
  });

  it("goes on with its survey", async () => {
    const { carryOn } = await upgradedStack();
    expect((await carryOn(EXECUTIONS.survey)).report).toMatchObject({ counts: { found: 6 }, failures: 0 });
  });
});

it("a sweep starts at its checkpoint, and queues nothing twice", async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ["Date"], now: SWEPT_AT, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { invoke, queued } = await upgradedStack({ SWEEP_TYPES: "DocumentReference" });
  vi.setSystemTime(SWEPT_AT + 86_400_000);
  await invoke("sweep");
  expect(queued.map((body) => JSON.parse(body).reference).sort()).toEqual([
    "DocumentReference/j",
    "DocumentReference/k",
  ]);
});

describe("the worker", () => {
  it("reads the message for a changed note", async () => {
    const { deliver, text } = await upgradedStack();
    expect(await deliver([textOf("queue/changed.json")])).toEqual([]);
    expect(text("outbox/notes/DocumentReference/n1.json")).toContain(FORCED);
  });

  it("reads the message for a deleted note, and finds it in the index of files", async () => {
    const { deliver, server, text } = await upgradedStack({ FILES_FROM_SERVER: "true" });
    await server.call("DELETE", "DocumentReference/n1");
    expect(await deliver([textOf("queue/deleted.json")])).toEqual([]);
    expect(text("outbox/notes/DocumentReference/n1.json")).toBeUndefined();
    expect(idsIn(text("outbox/files/export.ndjson"))).toEqual(["n2"]);
  });

  it("leaves a note that was removed earlier out of a new file", async () => {
    const { deliver, notes, text } = await upgradedStack({ FILES_FROM_SERVER: "true" });
    await notes.put("inbox/new.ndjson", jsonLines(textNote("gone"), textNote("here")));
    const s3 = { bucket: { name: "notes" }, object: { key: "inbox/new.ndjson" } };
    await deliver([JSON.stringify({ Records: [{ eventName: "ObjectCreated:Put", s3 }] })]);
    expect(idsIn(text("outbox/files/new.ndjson"))).toEqual(["here"]);
  });

  it("records the Provenance of a write whose reply was lost", async () => {
    const { announce, server, keys } = await upgradedStack({ WRITE_BACK: "on" });
    const written = server.versions("DocumentReference/j")[1];
    expect(expansionsOf(written)).toEqual(["room air"]);
    await announce("DocumentReference/j");
    const recorded = (await server.call("GET", "Provenance")).entry.map(({ resource }) => JSON.stringify(resource));
    const ofThatWrite = recorded.filter((text) => text.includes(`j/_history/${written.meta.versionId}`));
    expect(ofThatWrite).toEqual([expect.stringContaining(PROMOTED)]);
    expect(keys("journal/DocumentReference/j")).toEqual([]);
  });

  it("does not take the mark of a write that the server dropped for a write to finish", async () => {
    const { announce, keys } = await upgradedStack({ WRITE_BACK: "on" });
    expect(await announce("DocumentReference/k")).toBe("NotesWritten");
    expect(keys("journal/DocumentReference/k")).toEqual([expect.stringContaining("@not-kept-")]);
  });
});
