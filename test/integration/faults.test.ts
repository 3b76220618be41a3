import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SSM } from "@aws-sdk/client-ssm";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { isOwnExtension } from "../../lib/documents/fhir/extensions.ts";
import { digestOf } from "../../lib/io/digest.ts";
import { FhirTestServer } from "../support/fhir-server.ts";
import { httpEvent } from "../support/notifications.ts";
import { base64, expansionsOf, linkedNote, narrativesOf, ON_ROOM_AIR, textNote } from "../support/server-notes.ts";
import { Container, deliverBatch, messagesIn, notesBucket, outputs } from "./stack.ts";

const NOTES = 1000;
const WORKERS = 4;
const PLANTED_NAME = "Quillfeather";
const SECRET = "a-long-hook-secret";
const textOf = (edition: string) => `Mr. ${PLANTED_NAME}, ${edition}. ${ON_ROOM_AIR}`;

test("1,000 notes are enriched under faults, with no edit lost and no name leaked", async () => {
  const server = await FhirTestServer.start();
  onTestFinished(server.close);
  server.admits = () => true;
  await new SSM().putParameter({ Name: "/faults/secret", Type: "SecureString", Value: SECRET });
  const rolls = await fc.sample(fc.noBias(fc.nat(999)), { seed: 1, numRuns: 50_000 });
  const roll = () => rolls.pop() / 10;
  const injected = {};
  const inject = (kind: string, reply?) => {
    injected[kind] = (injected[kind] ?? 0) + 1;
    return reply;
  };

  const notify = new Container("notify", { LONGHAND_HOOK_SECRET: "/faults/secret" });
  const hooks = new Set<Promise<unknown>>();
  const statuses = new Set();
  server.onChange = (reference, resource) => {
    if (!reference.startsWith("DocumentReference")) return;
    const body = JSON.stringify(resource);
    const headers = { "x-signature": createHmac("sha256", SECRET).update(body).digest("hex") };
    for (const delay of roll() < 10 ? inject("duplicate", [0, roll() * 5]) : [0]) {
      const hook = sleep(delay)
        .then(() => notify.invoke(httpEvent("POST", "/hook", body, headers)))
        .then(({ statusCode }) => statuses.add(statusCode))
        .finally(() => hooks.delete(hook));
      hooks.add(hook);
    }
  };

  const containers = [notify];
  const startWorker = () => {
    const worker = new Container("worker", {
      LONGHAND_FHIR_BASE_URL: server.baseUrl,
      LONGHAND_FHIR_AUTH: "client-credentials",
      LONGHAND_FHIR_TOKEN_URL: server.tokenUrl,
      LONGHAND_FHIR_CLIENT_ID: "longhand",
      LONGHAND_FHIR_SECRET: "/faults/secret",
      LONGHAND_FHIR_TIMEOUT_SECONDS: "2",
      LONGHAND_WRITE_BACK: "on",
    });
    containers.push(worker);
    return worker;
  };
  const workers = Array.from({ length: WORKERS }, startWorker);

  const texts = new Map<string, string>();
  const edit = async (reference: string) => {
    const text = textOf(`edition ${server.versions(reference).length}`);
    texts.set(reference, text);
    const { content } = textNote("", text);
    const changes = [
      { op: "replace", path: "/content", value: content },
      { op: "add", path: "/description", value: text },
    ];
    await server.call("PATCH", reference, changes);
  };
  const complaint = { resourceType: "OperationOutcome", issue: [{ diagnostics: PLANTED_NAME }] };
  let provenances = 0;
  server.fault = async ({ method, path }) => {
    // The worst moment to die: the note is written and its Provenance is not.
    if (path === "Provenance" && ++provenances % 300 === 0) {
      for (const worker of workers) worker.kill();
      return inject("killed", "hang");
    }
    const dice = roll();
    if (method === "PATCH" && dice >= 95) return inject("edit", await edit(path));
    if (dice < 0.3) return inject("429", { status: 429, headers: { "retry-after": "1" }, body: complaint });
    if (dice < 2) return inject("5xx", { status: dice < 1 ? 500 : 503, body: complaint });
    if (dice < 2.2) return inject("time-out", "hang");
    if (dice < 3.2) return inject("lost reply", "lose-reply");
    if (dice < 3.4) inject("revoked token", server.tokens.clear());
  };

  const messages: string[] = [];
  let isFinished = false;
  const polling = workers.map(async (_, slot) => {
    while (!isFinished) {
      if (workers[slot].isKilled) workers[slot] = startWorker();
      const bodies = await deliverBatch(workers[slot]);
      messages.push(...bodies);
      if (bodies.length === 0) await sleep(100);
    }
  });
  for (let number = 0; number < NOTES; number++) {
    const [id, text] = [`n${number}`, textOf(`note ${number}`)];
    texts.set(`DocumentReference/${id}`, text);
    if (number % 10 === 0)
      await server.save({ resourceType: "Binary", id, contentType: "text/plain", data: base64(text) });
    await server.save(number % 10 === 0 ? linkedNote(id, `Binary/${id}`) : textNote(id, text));
    if (number % 10 === 9) await Promise.all(hooks);
    // moto's queue slows with its length, so the notes arrive about as fast as they are enriched.
    while (number % 50 === 49 && (await messagesIn(outputs.WorkQueueUrl)) > 150) await sleep(200);
  }
  // Twice, because a write empties the queue just before its own hook fills it.
  for (let calm = 0; calm < 2; await sleep(250)) {
    calm = hooks.size === 0 && (await messagesIn(outputs.WorkQueueUrl)) === 0 && hooks.size === 0 ? calm + 1 : 0;
  }
  isFinished = true;
  await Promise.all(polling);

  console.info(injected, { deliveries: messages.length, requests: server.requests.length });
  expect(Object.keys(injected)).toHaveLength(8);
  expect([...statuses]).toEqual([200]);
  expect(await messagesIn(outputs.DeadLetterQueueUrl)).toBe(0);

  const writes: string[] = [];
  for (const [reference, text] of texts) {
    const versions = server.versions(reference);
    const note = versions.at(-1);
    expect(expansionsOf(note), reference).toContain("room air");
    expect(narrativesOf(note), reference).toEqual([{ outcome: "read", digest: digestOf(text) }]);
    if (text.includes("edition")) expect(note.description, reference).toBe(text);
    versions.slice(1).forEach((version, index) => {
      const own = ({ extension }) => JSON.stringify(extension?.filter(isOwnExtension));
      const isOurs = own(version) !== own(versions[index]);
      // Each of our writes holds the annotations of the very text beside them, and each other version is an edit.
      if (isOurs) writes.push(`${reference}/_history/${version.meta.versionId}`);
      if (isOurs) expect(version.content, reference).toEqual(versions[index].content);
      else expect(version.description, reference).not.toBe(versions[index].description);
    });
  }
  const { entry } = await server.read(`Provenance?_count=${2 * NOTES}`);
  expect(entry.map(({ resource }) => resource.target[1].reference).sort()).toEqual(writes.sort());

  const logs = containers.map(({ log }) => log).join("");
  expect(logs).toContain('"NotesWritten":1');
  for (const output of [logs, messages.join("")]) {
    expect(output).not.toMatch(
      new RegExp(`${PLANTED_NAME}|room air|${base64(`Mr. ${PLANTED_NAME}`).slice(0, 16)}`, "i"),
    );
  }
  for await (const { key } of notesBucket.list("outbox/notes/")) expect.unreachable(`${key} was not written back`);
});
