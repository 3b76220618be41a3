import { execFile } from "node:child_process";
import { text } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { LONG_AGO, manyNotes } from "../support/backfill.ts";
import { FhirTestServer, listenOnLoopback } from "../support/fhir-server.ts";
import { keysOf } from "../support/object-store-contract.ts";
import { AWKWARD, DEMANDED_META } from "../support/quirks.ts";
import { SearchIndex } from "../support/search-index.ts";
import { expansionsOf, textNote } from "../support/server-notes.ts";
import { Container, drain, notesBucket, outputs } from "./stack.ts";
import { passOn, runStateMachine } from "./state-machine.ts";

const STACK = "longhand-integration";

/** The deployed functions and state machine beside a FHIR server, and the command that reaches them. */
async function site(settings: Record<string, string> = {}, quirks = {}) {
  const server = await FhirTestServer.start(quirks);
  onTestFinished(server.close);
  const variables: Record<string, string> = {
    LONGHAND_FHIR_BASE_URL: server.baseUrl,
    LONGHAND_CREATED_META: JSON.stringify(DEMANDED_META),
    ...settings,
  };
  const containers = new Map<string, Container>();
  const container = (name: string) => {
    if (containers.get(name)?.isKilled ?? true) containers.set(name, new Container(name, variables));
    return containers.get(name);
  };
  const substitutions = {
    Invoke: "arn:aws:states:::lambda:invoke",
    List: "arn:aws:states:::s3:listObjectsV2",
    Function: `${STACK}-backfill`,
    Bucket: outputs.NotesBucket,
  };
  const machine = await runStateMachine("BackfillMachine", substitutions, (name, event) =>
    container(name.replace(`${STACK}-`, "")).invoke(event),
  );
  Object.assign(variables, machine.variables, { LONGHAND_BATCH_MACHINE: machine.stateMachineArn });
  function longhand(...args: string[]) {
    const command = ["lib/cli/main.ts", ...args, "--stack", STACK];
    return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
      const env = { ...process.env, ...machine.variables };
      const child = execFile(process.execPath, command, { env }, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
      onTestFinished(() => void child.kill());
    });
  }
  const patches = () => server.requests.filter(({ method }) => method === "PATCH").length;
  return { server, index: new SearchIndex(server), variables, container, machine, longhand, patches };
}

/**
 * An S3 endpoint that keeps each note's own keys in memory and passes the rest to moto, which would take many minutes
 * over their 80,000 requests. The next test leaves them to moto too.
 */
async function s3WithQuickNoteKeys() {
  const objects = new Map<string, string>();
  const front = await listenOnLoopback(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const prefix = url.searchParams.get("prefix");
    const key = prefix ?? decodeURIComponent(url.pathname).replace(`/${outputs.NotesBucket}/`, "");
    if (!/^(journal|outbox\/notes|training\/enriched)\//.test(key)) {
      return passOn(process.env.AWS_ENDPOINT_URL, request, response);
    }
    if (request.method === "PUT") objects.set(key, await text(request));
    else if (request.method === "DELETE") objects.delete(key);
    else if (prefix === null) return void response.end(objects.get(key));
    const listed = [...objects.keys()].filter((one) => one.startsWith(key));
    const contents = listed.map((one) => `<Contents><Key>${one}</Key></Contents>`).join("");
    response.end(prefix === null ? undefined : `<ListBucketResult>${contents}</ListBucketResult>`);
  });
  onTestFinished(front.close);
  return front.origin;
}

test("10,000 notes, killed midway and resumed, are each written once, and a second run writes nothing", async () => {
  const { server, index, container, machine, longhand, patches } = await site({
    LONGHAND_WRITE_BACK: "on",
    AWS_ENDPOINT_URL_S3: await s3WithQuickNoteKeys(),
  });
  const notes = manyNotes(10_000);
  await index.save(notes, (at) => LONG_AGO + 1000 * Math.floor(at / 150));
  const counted = await longhand("backfill", "--rate", "100000", "--concurrency", "4", "--dry-run");
  expect(counted.stderr).toMatch(/10,000 notes selected.*\n.*the server notifies its other subscribers/);
  expect(patches()).toBe(0);
  const run = /--resume (\S+)/.exec(counted.stderr)[1];

  let writes = 0;
  index.fault = async ({ method }) => {
    if (method !== "PATCH" || ++writes !== 5000) return undefined;
    // The execution and the function die together, with this write on its way and its Provenance still owed.
    container("backfill").kill();
    const { executions } = await machine.sfn.listExecutions({ ...machine, statusFilter: "RUNNING" });
    await machine.sfn.stopExecution({ executionArn: executions[0].executionArn });
  };
  const killed = await longhand("backfill", "--resume", run, "--yes");
  expect(killed).toMatchObject({ status: 4, stderr: expect.stringContaining(`--resume ${run}`) });
  expect(patches()).toBeLessThan(10_000);

  const resumed = await longhand("backfill", "--resume", run);
  expect(resumed).toMatchObject({ status: 0, stdout: expect.stringMatching(/selected +10,000\n.*failed +0\n$/s) });
  const histories = notes.map(({ id }) => server.versions(`DocumentReference/${id}`));
  expect(histories.filter((all) => all.length !== 2 || !expansionsOf(all[1]).includes("room air"))).toEqual([]);
  expect(new Set([...index.provenances.values()].map(({ target }) => target[0].reference)).size).toBe(10_000);
  expect(index.provenances.size).toBe(10_000);

  server.requests.length = 0;
  const again = await longhand("backfill", "--rate", "100000", "--concurrency", "4", "--yes");
  expect(again.stdout).toMatch(/unchanged +10,000\n/);
  expect(server.requests.filter(({ method }) => method !== "GET")).toEqual([]);
}, 600_000);

test("the machine waits out a 429, and strip then gives the notes back", async () => {
  const { server, index, variables, container, longhand } = await site({ LONGHAND_WRITE_BACK: "on" });
  await index.save(manyNotes(20), () => LONG_AGO);
  let writes = 0;
  index.fault = ({ method }) => (method === "PATCH" && ++writes === 5 ? { status: 429 } : undefined);
  expect((await longhand("backfill", "--yes", "--rate", "100")).stdout).toMatch(/written to the server +20\n/);
  expect(index.provenances.size).toBe(20);
  expect(await keysOf(notesBucket, "journal/")).toEqual([]);
  expect(await longhand("strip", "--yes")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("write-back off"),
  });
  variables.LONGHAND_WRITE_BACK = "off";
  container("backfill").kill();
  expect((await longhand("strip", "--yes", "--rate", "100")).stdout).toMatch(/stripped +20\n/);
  expect(await server.read("DocumentReference/n4")).toEqual({
    ...textNote("n4"),
    meta: { versionId: expect.any(String), lastUpdated: expect.any(String) },
  });
});

test.each(["on", "companion"])(
  "the awkward server is backfilled with WriteBack %s, and stripped again",
  async (mode) => {
    const { server, variables, container, longhand } = await site({ LONGHAND_WRITE_BACK: mode }, AWKWARD);
    server.fault = () => undefined;
    const notes = manyNotes(110);
    for (const note of notes) await server.save(note);
    const held = async () => (await server.read("DocumentReference?_count=1000")).entry.map(({ resource }) => resource);
    expect((await longhand("backfill", "--yes", "--rate", "100")).stdout).toMatch(/written to the server +110\n/);
    expect((await held()).flatMap(expansionsOf)).toEqual(Array(110).fill("room air"));
    variables.LONGHAND_WRITE_BACK = "off";
    container("backfill").kill();
    expect((await longhand("strip", "--yes", "--rate", "100")).stdout).toMatch(/stripped +110\n/);
    expect((await held()).map(({ meta: _, ...note }) => note)).toEqual(notes);
  },
);

test("a file above the size goes from the inbox through the machine to the outbox", async () => {
  const { container, machine } = await site({ LONGHAND_MAX_FILE_MEGABYTES: "0.01" });
  const lines = manyNotes(400).map((note) => `${JSON.stringify({ ...note, description: "x".repeat(100_000) })}\n`);
  await notesBucket.put("inbox/export 1/notes.ndjson.gz", gzipSync(lines.join("")));
  await drain(container("worker"));
  const status = async () => (await machine.sfn.listExecutions(machine)).executions.map((one) => one.status);
  await expect.poll(status, { timeout: 120_000, interval: 500 }).toEqual(["SUCCEEDED"]);
  const output = gunzipSync((await notesBucket.get("outbox/files/export 1/notes.ndjson.gz")).bytes);
  const enriched = `${output}`
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(enriched.map((note) => `${note.id} ${expansionsOf(note)}`)).toEqual(
    manyNotes(400).map(({ id }) => `${id} room air`),
  );
  expect(await keysOf(notesBucket, "batch/backfill/")).toEqual([]);
});

test.each([
  ["well-behaved", {}],
  ["awkward", AWKWARD],
])(
  "with no hook, the sweep of the %s server finds every new and amended note, and doctor sees it at work",
  async (_, quirks) => {
    const { server, container, longhand } = await site({ LONGHAND_WRITE_BACK: "on" }, quirks);
    // The server's own search, and not the index.
    server.fault = () => undefined;
    const sweep = async () => {
      await container("sweep").invoke({});
      await drain(container("worker"));
    };
    for (const note of manyNotes(120)) await server.save(note);
    await sweep();
    const { content } = textNote("", "Past medical history: HTN.");
    for (const id of ["n0", "n119"]) await server.save({ ...(await server.read(`DocumentReference/${id}`)), content });
    await server.save(textNote("n120"));
    await sweep();
    const found = manyNotes(121).map(({ id }) => `${expansionsOf(server.versions(`DocumentReference/${id}`).at(-1))}`);
    expect(found).toEqual(["hypertension", ...Array(118).fill("room air"), "hypertension", "room air"]);

    const { stdout } = await longhand("doctor", "--write-test");
    for (const check of ["sweep", "stale write", "Provenance"])
      expect(stdout).toMatch(new RegExp(`^ok +${check} `, "m"));
  },
);
