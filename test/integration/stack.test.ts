import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { SFN } from "@aws-sdk/client-sfn";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { FORMATS } from "../../bench/inputs.ts";
import { S3Store } from "../../lib/io/stores/s3-store.ts";
import { noteMessage } from "../../lib/service/stack/jobs.ts";
import { FhirTestServer } from "../support/fhir-server.ts";
import { httpEvent } from "../support/notifications.ts";
import { behavesAsAnObjectStore } from "../support/object-store-contract.ts";
import { base64, expansionsOf, narrativesOf, ON_ROOM_AIR, textNote } from "../support/server-notes.ts";
import { Container, deliverBatch, drain, messagesIn, modelsBucket, notesBucket, outputs, sqs } from "./stack.ts";

const sampleEvent = (name: string) => JSON.parse(readFileSync(`samples/events/${name}.json`, "utf8"));
const line = (id: string, text?: string) => `${JSON.stringify(textNote(id, text))}\n`;
const read = async (key: string) => Buffer.from((await notesBucket.get(key)).bytes);

async function fhirServer() {
  const server = await FhirTestServer.start();
  onTestFinished(server.close);
  return server;
}

describe("S3Store", () =>
  behavesAsAnObjectStore(async () => new S3Store(outputs.NotesBucket, `batch/${crypto.randomUUID()}/`)));

test("the packaged enrich function answers a direct invoke and $enrich with the starter model", async () => {
  const enrich = new Container("enrich");
  const sample = readFileSync("samples/discharge-summary.json", "utf8");
  const bundle = await enrich.invoke(JSON.parse(sample));
  expect(bundle.entry.flatMap(({ resource }) => expansionsOf(resource)).length).toBeGreaterThan(5);
  expect(JSON.parse((await enrich.invoke(httpEvent("POST", "/$enrich", sample))).body)).toEqual(bundle);
});

const PDF = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>endobj
4 0 obj<</Length 61>>stream
BT /F 12 Tf 50 700 Td (${ON_ROOM_AIR}) Tj ET
endstream endobj
5 0 obj<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>endobj
trailer<</Root 1 0 R>>`;

test.each([
  ["text/html", `<style>p { color: black }</style><p>${ON_ROOM_AIR}</p>`],
  ["text/plain; charset=windows-1252", ON_ROOM_AIR],
  ["text/rtf", `{\\rtf1 ${ON_ROOM_AIR}}`],
  ["application/pdf", PDF],
  [FORMATS.Word.contentType, FORMATS.Word.write(ON_ROOM_AIR)],
  [
    "text/xml",
    `<ClinicalDocument xmlns="urn:hl7-org:v3"><component><structuredBody><component><section><text>${ON_ROOM_AIR}</text>
    </section></component></structuredBody></component></ClinicalDocument>`,
  ],
])("the zip holds the reader of %s", async (contentType, content) => {
  const note = textNote("a", "", { content: [{ attachment: { contentType, data: base64(content) } }] });
  const enriched = await new Container("enrich").invoke(note);
  expect(narrativesOf(enriched)).toMatchObject([{ outcome: "read" }]);
  expect(expansionsOf(enriched)).toContain("room air");
});

test("every lazy chunk of the zip can be loaded", () => {
  const cwd = `${inject("deployment").taskRoot}/functions`;
  const chunks = readdirSync(cwd).filter((name) => /-[\w-]{8}\.mjs$/.test(name));
  expect(chunks.length).toBeGreaterThan(20);
  const script = "for (const name of process.argv.slice(1)) await import('./' + name)";
  execFileSync(process.execPath, ["--input-type=module", "-e", script, ...chunks], { cwd });
});

test("site rules are read from the models bucket", async () => {
  await modelsBucket.put("site-rules.csv", "action,abbreviation,expansion\npin,RA,respiratory assist\n");
  onTestFinished(() => modelsBucket.delete("site-rules.csv"));
  expect(expansionsOf(await new Container("enrich").invoke(textNote("a")))).toContain("respiratory assist");
});

test("as deployed, the hook is closed", async () => {
  expect((await new Container("notify").invoke(sampleEvent("notify-medplum"))).statusCode).toBe(401);
});

test.each(["notify-medplum", "notify-hapi", "notify-healthlake"])("%s leads to the outbox", async (name) => {
  const server = await fhirServer();
  await server.save(sampleEvent("enrich-direct"));
  const { ARN } = await new SecretsManager().createSecret({ Name: name, SecretString: "sample-secret" });
  await new Container("notify", { LONGHAND_HOOK_SECRET: ARN }).invoke(sampleEvent(name));
  await drain(new Container("worker", { LONGHAND_FHIR_BASE_URL: server.baseUrl, LONGHAND_FHIR_AUTH: "sigv4" }));
  const key = "outbox/notes/DocumentReference/ed-note.json";
  expect(expansionsOf(JSON.parse(`${await read(key)}`))).toContain("room air");
  expect(server.requests[0].headers.authorization).toContain("/healthlake/aws4_request");
  await notesBucket.delete(key);
});

test("files in the inbox come out enriched, in parts when they are large, or are reported", async () => {
  const padded = line("a").replace("{", `{"description":"${"x".repeat(100_000)}",`);
  await notesBucket.put("inbox/ward 3/notes.ndjson.gz", gzipSync(line("a") + line("b")));
  await notesBucket.put("inbox/large.ndjson", padded.repeat(120));
  await notesBucket.put("inbox/cut.ndjson.gz", gzipSync(padded.repeat(120)).subarray(0, -100));
  await drain(new Container("worker"));
  const roomAirs = (bytes: Buffer) => `${bytes}`.match(/"room air"/g).length;
  expect(roomAirs(gunzipSync(await read("outbox/files/ward 3/notes.ndjson.gz")))).toBe(2);
  expect(roomAirs(await read("outbox/files/large.ndjson"))).toBe(120);
  expect(`${await read("errors/cut.ndjson.gz.json")}`).toContain("the gzip data is damaged or cut off");
  expect(await notesBucket.get("outbox/files/cut.ndjson.gz")).toBeUndefined();
});

test("a file above the size starts the batch machine once", async () => {
  const sfn = new SFN();
  const { stateMachineArn } = await sfn.createStateMachine({
    name: "stand-in",
    roleArn: "arn:aws:iam::123456789012:role/stand-in",
    definition: JSON.stringify({ StartAt: "End", States: { End: { Type: "Succeed" } } }),
  });
  await notesBucket.put("inbox/batch.ndjson", line("a"));
  const { WorkQueueUrl: QueueUrl } = outputs;
  const [event] = (await sqs.receiveMessage({ QueueUrl, VisibilityTimeout: 0, WaitTimeSeconds: 5 })).Messages;
  await sqs.sendMessage({ QueueUrl, MessageBody: event.Body });
  await drain(new Container("worker", { LONGHAND_BATCH_MACHINE: stateMachineArn, LONGHAND_MAX_FILE_MEGABYTES: "0" }));
  expect((await sfn.listExecutions({ stateMachineArn })).executions).toHaveLength(1);
});

test("a retracted note is cut out of an export that is stored in parts", async () => {
  const server = await fhirServer();
  const worker = new Container("worker", {
    LONGHAND_FHIR_BASE_URL: server.baseUrl,
    LONGHAND_FILES_FROM_SERVER: "true",
  });
  const padded = line("kept").replace("{", `{"description":"${"x".repeat(100_000)}",`);
  await notesBucket.put("inbox/export.ndjson", line("wrong") + padded.repeat(60));
  await drain(worker);
  const before = `${await read("outbox/files/export.ndjson")}`;
  await server.save(textNote("wrong", ON_ROOM_AIR, { status: "entered-in-error" }));
  const MessageBody = noteMessage({ reference: "DocumentReference/wrong" });
  await sqs.sendMessage({ QueueUrl: outputs.WorkQueueUrl, MessageBody });
  await drain(worker);
  expect(`${await read("outbox/files/export.ndjson")}` === before.slice(before.indexOf("\n") + 1)).toBe(true);
});

test("a note that always fails ends in the dead-letter queue, and is enriched when it is sent back", async () => {
  const { WorkQueueUrl, DeadLetterQueueUrl } = outputs;
  const server = await fhirServer();
  await server.save(textNote("a"));
  await sqs.sendMessage({ QueueUrl: WorkQueueUrl, MessageBody: noteMessage({ reference: "DocumentReference/a" }) });
  // All deliveries but the last fail without a worker, whose back-off would take hours.
  for (let deliveries = 0; deliveries < 19; deliveries++) {
    await sqs.receiveMessage({ QueueUrl: WorkQueueUrl, VisibilityTimeout: 0 });
  }
  const worker = new Container("worker", { LONGHAND_FHIR_BASE_URL: server.baseUrl, LONGHAND_WRITE_BACK: "on" });
  server.fault = () => ({ status: 403 });
  const [{ ReceiptHandle, Body }] = (await sqs.receiveMessage({ QueueUrl: WorkQueueUrl })).Messages;
  const record = {
    messageId: "m",
    receiptHandle: ReceiptHandle,
    body: Body,
    attributes: { ApproximateReceiveCount: "20" },
  };
  expect(await worker.invoke({ Records: [record] })).toEqual({ batchItemFailures: [{ itemIdentifier: "m" }] });
  await sqs.changeMessageVisibility({ QueueUrl: WorkQueueUrl, ReceiptHandle, VisibilityTimeout: 0 });
  expect(await deliverBatch(worker)).toEqual([]);
  expect(await messagesIn(DeadLetterQueueUrl)).toBe(1);

  // moto has no StartMessageMoveTask, so the message is moved as that would move it.
  server.fault = () => undefined;
  const [dead] = (await sqs.receiveMessage({ QueueUrl: DeadLetterQueueUrl })).Messages;
  await sqs.sendMessage({ QueueUrl: WorkQueueUrl, MessageBody: dead.Body });
  await sqs.deleteMessage({ QueueUrl: DeadLetterQueueUrl, ReceiptHandle: dead.ReceiptHandle });
  await drain(worker);
  expect(expansionsOf(await server.read("DocumentReference/a"))).toContain("room air");
});
