import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createHandler } from "../../../functions/backfill.ts";
import { enrichStream } from "../../../lib/documents/notes/stream.ts";
import { collect } from "../../../lib/io/bytes.ts";
import { FolderStore } from "../../../lib/io/stores/folder-store.ts";
import { runLocally } from "../../../lib/service/backfill/local-run.ts";
import { backfill, continueRun, createRun, manyNotes, virtualClock } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";
import { base64, expansionsOf, linkedNote, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const lines = (resources: object[]) => resources.map((resource) => `${JSON.stringify(resource)}\n`).join("");
/** 20 MB, which is two parts. */
const LARGE = lines(manyNotes(200).map((note) => ({ ...note, description: "x".repeat(100_000) })));

async function stackWith(contents: Record<string, string | Buffer>, settings = {}) {
  const clock = virtualClock();
  const stack = await localStack(settings, { clock });
  const source = new FolderStore(scratchFolder());
  for (const [name, content] of Object.entries(contents)) await source.put(name, content);
  const enriched = async (name: string) => {
    const options = { name, annotator: await stack.services.annotator(), onProblem() {} };
    return `${await collect(enrichStream([Buffer.from(contents[name])], options), name)}`;
  };
  return { ...stack, clock, source, enriched, files: source.address("") };
}

test("an export comes out byte for byte as the worker would write it, and its parts are removed", async () => {
  const contents = {
    "DocumentReference.ndjson": LARGE,
    "ward 3/more.ndjson.gz": gzipSync(LARGE),
    "saved.ndjson": `\ufeff${lines(manyNotes(2)).replaceAll("\n", "\r\n\r\n").trimEnd()}`,
    "one.json": JSON.stringify(textNote("a"), null, 2),
    "Patient.ndjson": lines([{ resourceType: "Patient" }]),
    "empty.ndjson": "",
  };
  const { services, files, notes, source, keys, enriched } = await stackWith(contents);
  await source.put("manifest.json", '{"output": []}');
  expect(await backfill(services, { files })).toMatchObject({
    counts: { found: 403, outbox: 403 },
    parts: 7,
    failures: 0,
  });
  for (const name of Object.keys(contents)) {
    const { bytes } = await notes.get(`outbox/files/${name}`);
    expect(`${name.endsWith(".gz") ? gunzipSync(bytes) : bytes}` === (await enriched(name)), name).toBe(true);
  }
  expect([...(await keys("batch/")), ...(await keys("errors/"))]).toEqual([]);
});

test("turns that keep running out of time lose and repeat nothing, and keep the lines' numbers", async () => {
  const content = `${LARGE.slice(0, LARGE.indexOf("\n", 1_500_000) + 1)}not FHIR\n${lines(manyNotes(2))}`;
  const { services, files, clock, notes, enriched } = await stackWith({ "a.ndjson.gz": gzipSync(content) });
  clock.now = () => (clock.time += 100_000);
  const report = await backfill(services, { files });
  expect(report).toMatchObject({
    counts: { found: 17, outbox: 17 },
    firstFailures: [{ what: "a.ndjson.gz, line 16" }],
  });
  expect(report.parts).toBeGreaterThan(1);
  expect(`${gunzipSync((await notes.get("outbox/files/a.ndjson.gz")).bytes)}` === (await enriched("a.ndjson.gz"))).toBe(
    true,
  );
});

test("a bad line passes through and is reported, and a damaged file has no result", async () => {
  const { services, files, text, keys } = await stackWith({
    "a.ndjson": `${lines(manyNotes(1))}{"name": Zebedee\n`,
    "cut.ndjson.gz": gzipSync(LARGE).subarray(0, -100),
  });
  const report = await backfill(services, { files });
  expect(report.counts).toEqual({ found: 1, outbox: 1 });
  expect(report.firstFailures).toEqual([
    { what: "cut.ndjson.gz", cause: "the gzip data is damaged or cut off" },
    { what: "a.ndjson, line 2", cause: expect.stringContaining("not JSON") },
  ]);
  expect(await text("outbox/files/a.ndjson")).toContain("Zebedee");
  expect(await keys("outbox/")).toHaveLength(1);
  expect(await keys("errors/")).toEqual(["errors/a.ndjson.json", "errors/cut.ndjson.gz.json"]);
});

test("a narrowed run passes other notes through, and leaves an earlier run's result alone", async () => {
  const content = lines([textNote("a", "Past medical history: HTN."), textNote("b")]);
  const { services, files, text } = await stackWith({ "a.ndjson": content });
  await backfill(services, { files });
  const run = await createRun(services, { files, selection: { abbreviations: ["HTN"] } });
  await continueRun(services, run);
  const expansionsIn = async (name: string) =>
    (await text(`outbox/files/${name}`))
      .trim()
      .split("\n")
      .map((line) => expansionsOf(JSON.parse(line)));
  expect(await expansionsIn(`${run}/a.ndjson`)).toEqual([["hypertension"], []]);
  expect(await expansionsIn("a.ndjson")).toEqual([["hypertension"], ["room air"]]);
});

test("a run inside the export's folder neither reads its own results nor overwrites its input", async () => {
  const { services, notes } = await stackWith({});
  await notes.put("a.ndjson", lines(manyNotes(2)));
  await backfill(services, { files: notes.address("") });
  expect(await backfill(services, { files: notes.address("") })).toMatchObject({ counts: { found: 2 }, failures: 0 });
  await expect(createRun(services, { files: notes.address("outbox/files") })).rejects.toThrow("would overwrite");
});

test("the hidden files that macOS adds to an upload are passed over", async () => {
  const { services, source } = await stackWith({ "a.ndjson": lines(manyNotes(1)), "._a.ndjson": "\0\u0005" });
  await services.notes();
  services.openStore = async () => source;
  expect(await backfill(services, { files: "s3://exports" })).toMatchObject({ counts: { found: 1 }, failures: 0 });
});

test("an export's Binaries are fetched at the set rate, and again after a passing fault", async () => {
  const notes = ["a", "b", "c"].map((id) => linkedNote(id, "Binary/text"));
  const { services, files, server, clock, text } = await stackWith(
    { "a.ndjson": lines(notes) },
    { FILES_FROM_SERVER: "true" },
  );
  await server.save({ resourceType: "Binary", id: "text", contentType: "text/plain", data: base64(ON_ROOM_AIR) });
  server.fault = () => (server.requests.length === 2 ? { status: 503 } : undefined);
  const start = clock.now();
  expect((await backfill(services, { files }, { rate: 1 })).failures).toBe(0);
  expect((await text("outbox/files/a.ndjson")).match(/"room air"/g)).toHaveLength(3);
  expect(clock.now() - start).toBe(3000);
});

test("the result of a file that was replaced meanwhile is not written", async () => {
  const { services, files, source, keys } = await stackWith({ "a.ndjson": lines(manyNotes(1)) });
  const run = await createRun(services, { files });
  await continueRun(services, run, {}, false);
  await source.put("a.ndjson", lines(manyNotes(2)));
  expect((await continueRun(services, run)).report.firstFailures[0].cause).toContain("replaced");
  expect(await keys("outbox/")).toEqual([]);
});

test("a file that the worker hands over is enriched without anyone being asked", async () => {
  const handed = [];
  const { services, notes, deliver, text } = await stackWith({}, { BATCH_MACHINE: "machine", MAX_FILE_MEGABYTES: "0" });
  services.startExecution = async (_, execution, after) => void handed.push({ execution, after });
  await notes.put("inbox/a.ndjson", lines(manyNotes(2)));
  const s3 = { bucket: { name: "notes" }, object: { key: "inbox/a.ndjson" } };
  await deliver([JSON.stringify({ Records: [{ eventName: "ObjectCreated:Put", s3 }] })]);
  const { run, attempt } = await createHandler(services)(handed[0]);
  await runLocally({ run, attempt }, services);
  expect((await text("outbox/files/a.ndjson")).match(/"room air"/g)).toHaveLength(2);
});

test("a stack refuses a bucket that it may not read, and names the setting", async () => {
  const { services } = await stackWith({}, { BATCH_MACHINE: "machine" });
  await expect(createRun(services, { files: "s3://exports/2025/" })).rejects.toThrow("Set SourceBucket to exports");
});
