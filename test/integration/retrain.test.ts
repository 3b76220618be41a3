import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { listReports, readReport } from "../../lib/service/retrain/reports.ts";
import { jsonLines } from "../support/command.ts";
import { listenOnLoopback } from "../support/fhir-server.ts";
import { LEXICON, POISONED, PROBES, PROTOCOL, PUMP, siteNotes } from "../support/training-data.ts";
import { Container, modelsBucket, notesBucket, outputs } from "./stack.ts";
import { passOn, runStateMachine } from "./state-machine.ts";

const SCHEDULE = JSON.parse(readFileSync("samples/events/retrain-schedule.json", "utf8"));
const WITHIN_A_MINUTE = { timeout: 60_000, interval: 1000 };
const NOTE = {
  resourceType: "DocumentReference",
  status: "current",
  content: [...Object.values(PROBES), "Oxygen saturation is 98% on RA."].map((text) => ({
    attachment: { contentType: "text/plain", data: Buffer.from(text).toString("base64") },
  })),
};

async function empty(store, prefix: string) {
  for await (const { key } of store.list(prefix)) await store.delete(key);
}

async function forgetAll() {
  await Promise.all([empty(modelsBucket, ""), empty(notesBucket, "training/"), empty(notesBucket, "retraining/")]);
}

beforeEach(forgetAll);
afterAll(forgetAll);

async function dropNotesAndLexicon() {
  await notesBucket.put("training/lexicon/ours.csv", LEXICON);
  for (const n of [0, 1, 2]) {
    await notesBucket.put(`training/notes/${n}.jsonl.gz`, gzipSync(jsonLines(...siteNotes(8, 8 * n))));
  }
}

const models = (...args: string[]) =>
  promisify(execFile)(process.execPath, ["lib/cli/main.ts", "models", ...args], {
    env: { ...process.env, LONGHAND_MODELS: `s3://${outputs.ModelsBucket}` },
  });

function expansionsIn({ extension }) {
  const partsOf = ({ extension: parts }) => Object.fromEntries(parts.map(({ url, valueString }) => [url, valueString]));
  return extension.map(partsOf).flatMap(({ expansion }) => expansion ?? []);
}

test("a warm function learns a new abbreviation, poison is refused, and a rollback restores its output", async () => {
  const [enrich, retrain] = [new Container("enrich"), new Container("retrain")];
  const expansions = async () => expansionsIn(await enrich.invoke(NOTE));
  const before = await enrich.invoke(NOTE);
  expect(expansionsIn(before)).toEqual(["room air"]);

  await dropNotesAndLexicon();
  const { verdict, candidateVersion } = await retrain.invoke(SCHEDULE);
  expect(verdict).toBe("promoted");
  await expect.poll(expansions, WITHIN_A_MINUTE).toEqual([PROTOCOL, PUMP, "room air"]);

  await notesBucket.put("training/labelled/poisoned.jsonl", POISONED);
  expect((await retrain.invoke(SCHEDULE)).verdict).toBe("refused");
  expect(JSON.parse((await models("list", "--json")).stdout).current).toBe(candidateVersion);
  expect(retrain.log).toContain('"RetrainRefused":1');
  expect(retrain.log).not.toMatch(/training\/|quartz|oxygen/);

  await models("rollback");
  await notesBucket.delete("training/labelled/poisoned.jsonl");
  expect((await retrain.invoke(SCHEDULE)).verdict).toBe("waiting");
  await expect.poll(() => enrich.invoke(NOTE), WITHIN_A_MINUTE).toEqual(before);
});

test("site rules reach a warm function within a minute, and so does the alarm for a damaged version", async () => {
  const enrich = new Container("enrich");
  await enrich.invoke(NOTE);
  await dropNotesAndLexicon();
  const { candidateVersion } = await new Container("retrain").invoke(SCHEDULE);
  await modelsBucket.put(`versions/${candidateVersion}.lhm`, "damaged");
  await modelsBucket.put("site-rules.csv", "action,abbreviation,expansion\npin,RA,ambient air\n");
  for (const container of [enrich, new Container("enrich")]) {
    await expect.poll(async () => expansionsIn(await container.invoke(NOTE)), WITHIN_A_MINUTE).toEqual(["ambient air"]);
    expect(container.log).toContain('"ModelDamaged":1');
  }
});

test("a cold function reads a retrained model from its difference", async () => {
  await dropNotesAndLexicon();
  const { candidateVersion } = await new Container("retrain").invoke(SCHEDULE);
  await modelsBucket.put("site-rules.csv", "action,abbreviation,expansion\npin,RA,ambient air\n");
  const requests = [];
  const { origin, close } = await listenOnLoopback((request, response) => {
    requests.push(request);
    passOn(process.env.AWS_ENDPOINT_URL, request, response);
  });
  onTestFinished(close);
  const enrich = new Container("enrich", { AWS_ENDPOINT_URL: origin });
  expect(expansionsIn(await enrich.invoke(NOTE))).toEqual([PROTOCOL, PUMP, "ambient air"]);
  const whole = `/${outputs.ModelsBucket}/versions/${candidateVersion}.lhm`;
  expect(requests.flatMap(({ url }) => (url.startsWith(whole) ? url : []))).toEqual([
    expect.stringContaining(".from-"),
  ]);
});

test("the state machine's shards and merge give the model that one function gives", async () => {
  await dropNotesAndLexicon();
  const single = await new Container("retrain", { LONGHAND_PROMOTION: "manual" }).invoke(SCHEDULE);
  await empty(notesBucket, "retraining/");

  const steps: string[] = [];
  const substitutions = { Invoke: "arn:aws:states:::lambda:invoke", Function: "retrain" };
  const { sfn, stateMachineArn, variables } = await runStateMachine("RetrainMachine", substitutions, (_, event) => {
    steps.push(event.step);
    return retrain.invoke(event);
  });
  const retrain = new Container("retrain", {
    ...variables,
    LONGHAND_RETRAIN_MACHINE: stateMachineArn,
    LONGHAND_RETRAIN_SHARD_MEGABYTES: "0",
  });
  expect((await retrain.invoke(SCHEDULE)).verdict).toBe("sharded");
  const [{ executionArn }] = (await sfn.listExecutions({ stateMachineArn })).executions;
  const ending = async () => ({ ...(await sfn.describeExecution({ executionArn })), steps });
  await expect.poll(ending, { timeout: 120_000, interval: 1000 }).not.toMatchObject({ status: "RUNNING" });
  expect(await ending()).toMatchObject({ status: "SUCCEEDED", steps: ["harvest", "harvest", "harvest", "merge"] });
  expect(await readReport(modelsBucket, (await listReports(modelsBucket)).at(-1))).toMatchObject({
    verdict: "promoted",
    candidateVersion: single.candidateVersion,
    training: single.training,
  });
});
