import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SSM } from "@aws-sdk/client-ssm";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { accompaniedBy, isCompanion } from "../../lib/documents/fhir/companion.ts";
import { isOwnExtension } from "../../lib/documents/fhir/extensions.ts";
import { digestOf } from "../../lib/io/digest.ts";
import { FhirTestServer } from "../support/fhir-server.ts";
import { httpEvent } from "../support/notifications.ts";
import { AWKWARD, DEMANDED_META } from "../support/quirks.ts";
import { base64, expansionsOf, linkedNote, narrativesOf, ON_ROOM_AIR, textNote } from "../support/server-notes.ts";
import { Container, deliverBatch, messagesIn, notesBucket, outputs } from "./stack.ts";

const WORKERS = 4;
const PLANTED_NAME = "Quillfeather";
const SECRET = "a-long-hook-secret";
const textOf = (edition: string) => `Mr. ${PLANTED_NAME}, ${edition}. ${ON_ROOM_AIR}`;

test.each([
  { count: 1000, name: "well-behaved", quirks: {}, mode: "on" },
  { count: 400, name: "awkward", quirks: AWKWARD, mode: "on" },
  { count: 200, name: "awkward", quirks: AWKWARD, mode: "companion" },
])(
  "$count notes of the $name server lose no edit and leak no name under faults, with WriteBack $mode",
  async ({ count, quirks, mode }) => {
    const server = await FhirTestServer.start(quirks);
    onTestFinished(server.close);
    server.admits = () => true;
    await new SSM().putParameter({ Name: "/faults/secret", Type: "SecureString", Value: SECRET, Overwrite: true });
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
      const body = JSON.stringify(resource ?? {});
      const headers = {
        "x-signature": createHmac("sha256", SECRET).update(body).digest("hex"),
        ...(!resource && { "x-medplum-deleted-resource": reference }),
      };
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
        LONGHAND_WRITE_BACK: mode,
        LONGHAND_CREATED_META: JSON.stringify(DEMANDED_META),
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
    // Where If-Match is ignored, an edit in this gap is answered with 200 and then lost.
    server.midWrite = (reference) => texts.has(reference) && roll() < 10 && edit(reference);
    let creates = 0;
    server.fault = async ({ method, path, body }) => {
      // The worst moment to die: the note is written and its Provenance is not, or a companion is on its way.
      const isCreate = path === (mode === "on" ? "Provenance" : "DocumentReference");
      if (isCreate && ++creates % Math.floor(0.3 * count) === 0) {
        for (const worker of workers) worker.kill();
        return inject("killed", mode === "on" ? "hang" : "lose-reply");
      }
      const dice = roll();
      const racing = mode === "on" ? method !== "GET" && path : isCreate && JSON.parse(body).identifier[0].value;
      if (texts.has(racing) && dice >= 95) return inject("edit", await edit(racing));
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
    for (let number = 0; number < count; number++) {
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
    // The rarest faults need the longest run.
    expect(Object.keys(injected).length).toBeGreaterThanOrEqual(count < 1000 ? 6 : 8);
    expect([...statuses]).toEqual([204]);
    expect(await messagesIn(outputs.DeadLetterQueueUrl)).toBe(0);

    const all = async (type: string) =>
      ((await server.read(`${type}?_count=${3 * count}`)).entry ?? []).map(({ resource }) => resource);
    const companions = Map.groupBy((await all("DocumentReference")).filter(isCompanion), accompaniedBy);
    expect([...companions.values()].map(({ length }) => length)).toEqual(mode === "on" ? [] : Array(count).fill(1));
    const writes: string[] = [];
    for (const [reference, text] of texts) {
      const versions = server.versions(reference);
      const note = versions.at(-1);
      const result = companions.get(reference)?.[0] ?? note;
      expect(expansionsOf(result), reference).toContain("room air");
      expect(narrativesOf(result), reference).toEqual([{ outcome: "read", digest: digestOf(text) }]);
      if (text.includes("edition")) expect(note.description, reference).toBe(text);
      versions.slice(1).forEach((version, index) => {
        const own = ({ extension }) => JSON.stringify(extension?.filter(isOwnExtension));
        const isOurs = own(version) !== own(versions[index]);
        // Each of our writes holds the annotations of the very text beside them, and each other version is an edit.
        if (isOurs) writes.push(`${reference} ${version.meta.lastUpdated}`);
        if (isOurs) expect(version.content, reference).toEqual(versions[index].content);
        else expect(version.description, reference).not.toBe(versions[index].description);
      });
    }
    const provenances = await all("Provenance");
    expect(provenances.map(({ target, recorded }) => `${target[0].reference} ${recorded}`).sort()).toEqual(
      writes.sort(),
    );

    const logs = containers.map(({ log }) => log).join("");
    expect(logs).toContain('"NotesWritten":1');
    for (const output of [logs, messages.join(""), JSON.stringify(provenances)]) {
      expect(output).not.toMatch(
        new RegExp(`${PLANTED_NAME}|room air|${base64(`Mr. ${PLANTED_NAME}`).slice(0, 16)}`, "i"),
      );
    }
    for await (const { key } of notesBucket.list("outbox/notes/")) expect.unreachable(`${key} was not written back`);
  },
);
