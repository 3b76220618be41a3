import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { FolderQueue } from "../../../lib/cli/local-stack/folder-queue.ts";
import { FolderStore } from "../../../lib/io/stores/folder-store.ts";
import { folderWith } from "../../support/command.ts";
import { FhirTestServer } from "../../support/fhir-server.ts";
import { keysOf } from "../../support/object-store-contract.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";
import { placeOf, serve } from "../../support/served.ts";
import { expansionsOf, ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const PATIENCE = { timeout: 20_000 };
const note = textNote("1");

async function fhirServer() {
  const server = await FhirTestServer.start();
  onTestFinished(server.close);
  await server.save(note);
  return server;
}

function hook({ post, data }) {
  const secret = readFileSync(join(data, "hook-secret"), "utf8").trim();
  return post("/hook", JSON.stringify(note), { "x-longhand-secret": secret });
}

const expansionsIn = (data: string, key: string) => () =>
  expansionsOf(JSON.parse(readFileSync(join(data, "notes", key), "utf8")));

it("writes a hooked note back to the named server, with its correction", async () => {
  const server = await fhirServer();
  const served = await serve({ fhirServer: server.baseUrl, writeBack: true });
  await served.call("correct", { ...placeOf(await served.open(ON_ROOM_AIR), "RA"), choice: { sense: "right atrium" } });
  expect((await hook(served)).status).toBe(204);
  await expect
    .poll(async () => expansionsOf(await server.read("DocumentReference/1")), PATIENCE)
    .toEqual(["right atrium"]);
});

it("writes only to the outbox unless write-back is asked for", async () => {
  const server = await fhirServer();
  const served = await serve({ fhirServer: server.baseUrl });
  await hook(served);
  await expect.poll(expansionsIn(served.data, "outbox/notes/DocumentReference/1.json"), PATIENCE).toEqual(["room air"]);
  expect(server.versions("DocumentReference/1")).toHaveLength(1);
});

it("refuses a hook without the secret, and any hook when no server is named", async () => {
  for (const { post } of [await serve({ fhirServer: (await fhirServer()).baseUrl }), await serve()]) {
    expect((await post("/hook", JSON.stringify(note))).status).toBe(401);
  }
});

it("finishes an acknowledged hook after a restart", async () => {
  const server = await fhirServer();
  server.fault = () => ({ status: 503 });
  const options = { fhirServer: server.baseUrl, writeBack: true, data: scratchFolder() };
  const first = await serve(options);
  await hook(first);
  await first.stop();
  server.fault = () => undefined;
  await serve(options);
  await expect.poll(async () => expansionsOf(await server.read("DocumentReference/1")), PATIENCE).toEqual(["room air"]);
});

it("enriches a file that is put in the inbox", async () => {
  const { data } = await serve();
  await new FolderStore(data).put("notes/inbox/ward 3/a+b.json", JSON.stringify(note));
  await expect.poll(expansionsIn(data, "outbox/files/ward 3/a+b.json"), PATIENCE).toEqual(["room air"]);
});

it("has an inbox to copy a file into from its first start", async () => {
  const { data } = await serve();
  writeFileSync(join(data, "notes/inbox/a.json"), JSON.stringify(note));
  await expect.poll(expansionsIn(data, "outbox/files/a.json"), PATIENCE).toEqual(["room air"]);
});

it("delivers after a restart only the inbox's files that have come or changed since", async () => {
  const first = await serve();
  const store = new FolderStore(first.data);
  const enriched = ({ log }) => log.filter((line) => line.includes("FilesEnriched")).length;
  for (const name of ["a", "b"]) await store.put(`notes/inbox/${name}.json`, JSON.stringify(note));
  await expect.poll(() => enriched(first), PATIENCE).toBe(2);
  await first.stop();
  await store.delete("notes/outbox/files/a.json");
  await store.put("notes/inbox/b.json", JSON.stringify(textNote("2")));
  const second = await serve({ data: first.data });
  await expect.poll(() => enriched(second), PATIENCE).toBeGreaterThan(0);
  await second.stop();
  expect([enriched(second), await keysOf(store, "notes/outbox/")]).toEqual([1, ["notes/outbox/files/b.json"]]);
});

it("removes the drafts of a process that was killed, and not those of one that is writing", async () => {
  const drafts = ["0c3151bd-1cbf", `${process.pid}.a`, "99999999.a", `${process.ppid}.a`].map(
    (name) => `notes/outbox/files/.longhand-${name}`,
  );
  const data = folderWith(Object.fromEntries(drafts.map((name) => [name, ON_ROOM_AIR])));
  await serve({ data });
  expect(drafts.map((name) => existsSync(join(data, name)))).toEqual([false, false, false, true]);
});

it("uses folders even where the environment names buckets", async () => {
  const { stack, data } = await serve(
    {},
    { LONGHAND_NOTES: "s3://notes", LONGHAND_MODELS: "s3://models", LONGHAND_LOCALE: "UK" },
  );
  expect(stack.services.config).toMatchObject({
    notes: join(data, "notes"),
    models: join(data, "models"),
    annotator: { locale: "UK" },
  });
});

it("sets a message aside after twenty failed deliveries", async () => {
  const store = new FolderStore(scratchFolder());
  const queue = new FolderQueue(store);
  await queue.send(["stubborn"]);
  const counts: string[] = [];
  for (let round = 0; round < 22; round++) {
    await queue.deliver(async ({ Records: [{ receiptHandle, messageId, attributes }] }) => {
      counts.push(attributes.ApproximateReceiveCount);
      await queue.postpone(receiptHandle, 0);
      return { batchItemFailures: [{ itemIdentifier: messageId }] };
    });
  }
  expect([counts.at(-1), await keysOf(store)]).toEqual(["20", [expect.stringMatching(/^dead-letters\//)]]);
});
