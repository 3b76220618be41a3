import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { parseModel } from "../../lib/language/model/model-file.ts";
import { ABSENT, hashText, lookUp } from "../../lib/language/text/int-table.ts";
import { OpenFile } from "../../lib/review/api/open-file.ts";
import { Audits, drawSample } from "../../lib/review/audits/audit.ts";
import { noteMessage } from "../../lib/service/stack/jobs.ts";
import { createServices } from "../../lib/service/stack/services.ts";
import { FhirTestServer } from "../support/fhir-server.ts";
import { xhtml } from "../support/notes.ts";
import { keysOf } from "../support/object-store-contract.ts";
import { AWKWARD, DEMANDED_META } from "../support/quirks.ts";
import { placeOf } from "../support/served.ts";
import { expansionsOf, textNote } from "../support/server-notes.ts";
import { Container, drain, modelsBucket, notesBucket, outputs, sqs } from "./stack.ts";

const SCHEDULE = JSON.parse(readFileSync("samples/events/retrain-schedule.json", "utf8"));
const NAME = /quillfeather/i;
const PLACES = ["ward", "clinic", "home", "theatre", "lounge", "office"];
const FATES = ["deleted", "retracted", "restricted"];
const RESTRICTED = { system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code: "R" };
const ownText = (place: string) =>
  `Zebulon Quillfeather (ZBQF) came to the ${place} with mrs quillfeather. ZBQF is on RA.`;

async function emptyBuckets() {
  for (const store of [notesBucket, modelsBucket]) for (const key of await keysOf(store)) await store.delete(key);
}

beforeEach(emptyBuckets);
afterAll(emptyBuckets);

/** An object as text, with what it holds in base64, in gzip members or as a hash in a model's vocabulary. */
function unpacked(key: string, bytes: Buffer): string {
  if (key.endsWith(".lhm") && lookUp(parseModel(bytes, key).vocabulary, hashText("quillfeather")) !== ABSENT)
    return "quillfeather";
  if (key.startsWith("retraining/shards/")) return String(gunzipSync(bytes.subarray(bytes.indexOf("\n") + 1)));
  return bytes.toString("latin1").replace(/[\w+/]{40,}/g, (run) => run + Buffer.from(run, "base64").toString("latin1"));
}

/** The folders of a bucket that hold the name. */
async function holdersIn(store) {
  const holders = new Set<string>();
  for (const key of await keysOf(store)) {
    if (NAME.test(key + unpacked(key, Buffer.from((await store.get(key)).bytes))))
      holders.add(key.replace(/[^/]*$/, ""));
  }
  return [...holders];
}

function documentAbout(place: string) {
  const fullUrl = `urn:uuid:${crypto.randomUUID()}`;
  const section = [{ text: xhtml(ownText(place)) }];
  const entry = [
    { resource: { resourceType: "Composition", status: "final", subject: { reference: fullUrl }, section } },
    { fullUrl, resource: { resourceType: "Patient", identifier: [{ system: "urn:oid:1.2.3", value: "7" }] } },
  ];
  return { resourceType: "Bundle", id: place, type: "document", entry };
}

/** Confirms the name as a sense, and labels it in an audit, as the review page does. */
async function review(notes) {
  const page = createServices({ LONGHAND_NOTES: `s3://${outputs.NotesBucket}` });
  for (const note of notes) {
    const file = await OpenFile.read(Buffer.from(JSON.stringify(note)), "note.json", {});
    await file.correct(page, placeOf(await file.view(page), "ZBQF"), { sense: "Zebulon Quillfeather" });
  }
  const texts = notes.map(({ id }) => ({ text: ownText(`${id} unit`) }));
  const audits = new Audits(notesBucket);
  const { id, items } = await audits.begin(await drawSample(texts, await page.annotator(), 100));
  for (const item of items.keys())
    await audits.label(id, item, (form) => ({ sense: form === "RA" ? "room air" : "Zebulon Quillfeather" }));
}

test.each([
  ["well-behaved", {}],
  ["awkward", AWKWARD],
])("on the %s server, a patient's name stays with its own notes, and goes with them", async (_, quirks) => {
  const server = await FhirTestServer.start(quirks);
  onTestFinished(server.close);
  const variables = {
    LONGHAND_FHIR_BASE_URL: server.baseUrl,
    LONGHAND_FHIR_AUTH: "sigv4",
    LONGHAND_WRITE_BACK: "on",
    LONGHAND_LEARN_FROM_NOTES: "true",
    LONGHAND_CREATED_META: JSON.stringify(DEMANDED_META),
  };
  const containers = [new Container("retrain")];
  const retrain = () => containers[0].invoke(SCHEDULE);
  /** A new worker each time, which sees the latest model and corrections at once. */
  const announce = async (references: string[]) => {
    for (const reference of references)
      await sqs.sendMessage({ QueueUrl: outputs.WorkQueueUrl, MessageBody: noteMessage({ reference }) });
    containers.push(new Container("worker", variables));
    await drain(containers.at(-1));
  };
  const about = (patient: string) => ({ meta: DEMANDED_META, subject: { reference: `Patient/${patient}` } });
  const notes = FATES.map((id) => textNote(id, ownText(`${id} unit`), about("7")));
  const own = [...notes, ...PLACES.map(documentAbout)];
  const references = own.map(({ resourceType, id }) => `${resourceType}/${id}`);
  const OTHER = "DocumentReference/other";

  for (const resource of own) await server.save(resource);
  for (const place of PLACES) await notesBucket.put(`training/notes/${place}.txt`, ownText(`old ${place}`));
  await notesBucket.put("training/lexicon/ours.csv", "abbreviation,expansion\nVLVC,valve clinic\n");
  await review(notes);
  await announce(references);
  expect(expansionsOf(await server.read(references[0]))).toContain("Zebulon Quillfeather");
  expect(await retrain()).toMatchObject({ verdict: "promoted", training: { notes: 15 } });
  await server.save(textNote("other", "ZBQF was seen in the VLVC, on RA.", about("8")));
  await announce([OTHER]);
  expect(expansionsOf(await server.read(OTHER))).toContain("valve clinic");
  expect(JSON.stringify(await server.read(OTHER))).not.toMatch(NAME);
  expect(await holdersIn(modelsBucket)).toEqual([]);
  expect(await holdersIn(notesBucket)).toEqual([
    "audits/",
    "outbox/notes/Bundle/",
    "retraining/shards/",
    "training/audit/",
    "training/corrections/",
    "training/enriched/Bundle/",
    "training/enriched/DocumentReference/",
    "training/notes/",
  ]);

  const [deleted, retracted, restricted, ...documents] = references;
  for (const reference of [deleted, ...documents]) await server.call("DELETE", reference);
  const { content } = textNote("", "Filed in error.");
  await server.save({ ...(await server.read(retracted)), status: "entered-in-error", content });
  await server.save({ ...(await server.read(restricted)), securityLabel: [{ coding: [RESTRICTED] }] });
  for (const key of await keysOf(notesBucket, "training/notes/")) await notesBucket.delete(key);
  await announce(references);
  await retrain();
  expect([...(await holdersIn(notesBucket)), ...(await holdersIn(modelsBucket))]).toEqual([]);
  // The restricted note's own text is in base64, so only an annotation could match.
  for (const type of ["DocumentReference", "Provenance"]) {
    const { entry } = await server.call("GET", `${type}?_count=100`);
    expect(entry.length).toBeGreaterThan(2);
    expect(JSON.stringify(entry)).not.toMatch(NAME);
  }
  expect(containers.map(({ log }) => log).join()).not.toMatch(NAME);
});
