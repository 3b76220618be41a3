import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { FolderStore } from "../../../lib/io/stores/folder-store.ts";
import { localStack } from "../../support/local-stack.ts";
import { fileMessage } from "../../support/notifications.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";
import { base64, expansionsOf, linkedNote, narrativesOf, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const line = (id: string) => `${JSON.stringify(textNote(id))}\n`;

async function fileStack(settings = {}, replacements = {}) {
  const stack = await localStack(settings, replacements);
  async function drop(name: string, body, context = {}) {
    await stack.notes.put(`inbox/${name}`, body);
    return stack.deliver([fileMessage(`inbox/${name}`)], 1, context);
  }
  return { ...stack, drop };
}

test("a gzipped file comes out gzipped, under its own name", async () => {
  const { drop, notes } = await fileStack();
  expect(await drop("ward 3/a+b.ndjson.gz", gzipSync(line("a") + line("b")))).toEqual([]);
  const { bytes } = await notes.get("outbox/files/ward 3/a+b.ndjson.gz");
  const output = gunzipSync(bytes).toString().trim().split("\n");
  expect(output.map((text) => expansionsOf(JSON.parse(text)).includes("room air"))).toEqual([true, true]);
});

test("a bad line passes through, and is reported in the bucket and not by name in the log", async () => {
  const { drop, text, reports, keys } = await fileStack();
  expect(await drop("Quillfeather.ndjson", `${line("a")}{broken\n${line("b")}`)).toEqual([]);
  expect((await text("outbox/files/Quillfeather.ndjson")).split("\n")[1]).toBe("{broken");
  expect(await text("errors/Quillfeather.ndjson.json")).toContain("Quillfeather.ndjson, line 2: not JSON");
  expect(reports.map(({ metric }) => metric)).toEqual(["FilesWithErrors", "FilesEnriched"]);
  expect(JSON.stringify(reports)).not.toContain("Quillfeather");
  await drop("Quillfeather.ndjson", line("a"));
  expect(await keys("errors/")).toEqual([]);
});

test("a file that is not FHIR is reported once, and leaves no earlier result behind", async () => {
  const { drop, keys, text } = await fileStack();
  await drop("a.json", line("a"));
  expect(await drop("a.json", "[1, 2]")).toEqual([]);
  expect(await keys()).toEqual(["errors/a.json.json", "inbox/a.json"]);
  expect(await text("errors/a.json.json")).toContain("not a FHIR resource");
});

test.each([
  ["false", "not-fetched"],
  ["true", "read"],
])("with FilesFromServer %s, a file's relative Binary is %s", async (FILES_FROM_SERVER, outcome) => {
  const { drop, server, text } = await fileStack({ FILES_FROM_SERVER });
  await server.save({ resourceType: "Binary", id: "b", contentType: "text/plain", data: base64(ON_ROOM_AIR) });
  await drop("a.json", JSON.stringify(linkedNote("a", "Binary/b")));
  expect(narrativesOf(JSON.parse(await text("outbox/files/a.json")))).toMatchObject([{ outcome }]);
});

test("a missing secret fails the file's message, and is not blamed on a line", async () => {
  const auth = { FHIR_AUTH: "client-credentials", FHIR_CLIENT_ID: "c", FHIR_SECRET: "env:UNSET" };
  const { drop, keys } = await fileStack({ FILES_FROM_SERVER: "true", ...auth });
  expect(await drop("a.ndjson", `${line("a")}${JSON.stringify(linkedNote("b", "Binary/b"))}\n`)).toEqual(["0"]);
  expect(await keys()).toEqual(["inbox/a.ndjson"]);
});

test("a file that is replaced midway is enriched again", async () => {
  const { drop, server, notes } = await fileStack({ FILES_FROM_SERVER: "true" });
  server.fault = async () => void (await notes.put("inbox/a.json", line("newer")));
  expect(await drop("a.json", JSON.stringify(linkedNote("a", "Binary/b")))).toEqual(["0"]);
});

test("a file above the size goes to the batch path, under one name however often it is announced", async () => {
  const startExecution = vi.fn();
  const { drop, deliver, keys } = await fileStack(
    { BATCH_MACHINE: "m", MAX_FILE_MEGABYTES: "0.001" },
    { startExecution },
  );
  await drop("small.ndjson", line("a"));
  await drop("large.ndjson", line("a").repeat(20));
  await deliver([fileMessage("inbox/large.ndjson")]);
  const [first, second] = startExecution.mock.calls;
  expect(first[2].file).toMatchObject({ key: "inbox/large.ndjson", outbox: "outbox/files/large.ndjson" });
  expect(second).toEqual(first);
  expect(await keys("outbox/")).toEqual(["outbox/files/small.ndjson"]);
});

test("a large file that is uploaded again with the same bytes gets a new run", async () => {
  const startExecution = vi.fn();
  const { drop, deliver } = await fileStack({ BATCH_MACHINE: "m", MAX_FILE_MEGABYTES: "0" }, { startExecution });
  await drop("a.ndjson", line("a"));
  await deliver([fileMessage("inbox/a.ndjson", "notes", "02")]);
  expect(new Set(startExecution.mock.calls.map(([, name]) => name)).size).toBe(2);
});

test("a file that outlasts the worker's time goes to the batch path, and leaves no part behind", async () => {
  const startExecution = vi.fn();
  const { drop, keys } = await fileStack({ BATCH_MACHINE: "m" }, { startExecution });
  let left = 63_000;
  const getRemainingTimeInMillis = () => (left -= 1000);
  expect(await drop("a.ndjson", line("a").repeat(1000), { getRemainingTimeInMillis })).toEqual([]);
  expect(startExecution).toHaveBeenCalledOnce();
  expect(await keys("outbox/")).toEqual([]);
});

test("of other buckets, only SourceBucket is read, and of its own only the inbox", async () => {
  const stores = { "s3://notes": new FolderStore(scratchFolder()), "s3://ours": new FolderStore(scratchFolder()) };
  const settings = { NOTES: "s3://notes", SOURCE_BUCKET: "ours", MODELS: "" };
  const { deliver } = await localStack(settings, { openStore: async (location) => stores[location] });
  await stores["s3://ours"].put("a.json", line("a"));
  const events = [fileMessage("a.json", "ours"), fileMessage("a.json", "theirs"), fileMessage("outbox/files/a.json")];
  expect(await deliver(events)).toEqual(["1", "2"]);
  expect(await stores["s3://notes"].get("outbox/files/ours/a.json")).toBeDefined();
});
