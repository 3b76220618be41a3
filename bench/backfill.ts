// What a backfill costs for each note: CPU time, bytes, and requests to the bucket and the server.
// Usage: NOTES.jsonl [COUNT], where each line has a `text`. The texts are repeated to make up the count.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readRecords } from "../lib/io/lines.ts";
import type { ObjectStore } from "../lib/io/stores/object-store.ts";
import { openStore } from "../lib/io/stores/open-store.ts";
import { createServices } from "../lib/service/stack/services.ts";
import { backfill, LONG_AGO } from "../test/support/backfill.ts";
import { textNote } from "../test/support/server-notes.ts";

const [path, count = "10000", role] = process.argv.slice(2);
const texts: string[] = [];
for await (const { value } of readRecords(path)) texts.push((value as { text: string }).text);
const notes = Array.from({ length: Number(count) }, (_, at) => textNote(`n${at}`, texts[at % texts.length]));

/** In a process of its own, so that its CPU time is not counted. */
async function serve(): Promise<void> {
  const server = await (await import("../test/support/fhir-server.ts")).FhirTestServer.start();
  await new (await import("../test/support/search-index.ts")).SearchIndex(server).save(
    notes,
    (at) => LONG_AGO + 1000 * at,
  );
  process.on("message", () => process.send?.(server.requests.splice(0).length));
  process.send?.(server.baseUrl);
}

async function measure(): Promise<void> {
  const server = fork(process.argv[1], [path, count, "server"]);
  const folder = mkdtempSync(join(tmpdir(), "longhand-bench-"));
  const files = join(folder, "notes.ndjson");
  writeFileSync(files, notes.map((note) => `${JSON.stringify(note)}\n`).join(""));
  const calls = new Map<string | symbol, number>();
  const counting = (store: ObjectStore): ObjectStore =>
    new Proxy(store, {
      get(target, name) {
        calls.set(name, (calls.get(name) ?? 0) + 1);
        return Reflect.get(target, name)?.bind(target);
      },
    });
  const [baseUrl] = await once(server, "message");
  const services = createServices(
    { LONGHAND_NOTES: folder, LONGHAND_FHIR_BASE_URL: baseUrl, LONGHAND_WRITE_BACK: "on" },
    { report() {}, openStore: async (location) => counting(await openStore(location)) },
  );
  await services.annotator();
  const each = (total: number = 0): number => Number((total / notes.length).toFixed(3));
  const rows: Record<string, object> = {};
  for (const [name, request] of Object.entries({ file: { files }, server: {}, "server again": {} })) {
    calls.clear();
    const before = process.cpuUsage();
    const summary = await backfill(services, request, { rate: 1e9, concurrency: 2 });
    const { user, system } = process.cpuUsage(before);
    server.send("requests");
    const [requests] = await once(server, "message");
    const bucket = Object.fromEntries(["put", "list", "get", "delete"].map((verb) => [verb, each(calls.get(verb))]));
    rows[name] = { cpuMs: each((user + system) / 1000), fhirRequests: each(requests), ...bucket, ...summary?.counts };
  }
  console.table(rows);
  const [bytesIn, bytesOut] = [files, join(folder, "outbox/files/notes.ndjson")].map((file) => statSync(file).size);
  console.log({ characters: texts.join("").length / texts.length, bytesIn: each(bytesIn), bytesOut: each(bytesOut) });
  server.kill();
  rmSync(folder, { recursive: true });
}

await (role === "server" ? serve() : measure());
