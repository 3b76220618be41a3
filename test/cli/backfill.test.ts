import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { manyNotes } from "../support/backfill.ts";
import { BIN, folderWith, jsonLines, longhand } from "../support/command.ts";
import { FhirTestServer } from "../support/fhir-server.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { expansionsOf } from "../support/server-notes.ts";

/** Not `longhand`, which would block the server in this process. */
function start(args: string[]) {
  const running = promisify(execFile)(process.execPath, [BIN, ...args]);
  const { child } = running;
  const ended = running
    .catch((error) => error)
    .then(({ stdout, stderr }) => ({ status: child.exitCode, stdout, stderr }));
  return Object.assign(ended, { child });
}

async function serverWith(count: number, quirks = {}) {
  const server = await FhirTestServer.start(quirks);
  onTestFinished(server.close);
  for (const note of manyNotes(count)) await server.save(note);
  const versions = () => manyNotes(count).map(({ id }) => server.versions(`DocumentReference/${id}`).length);
  return { server, versions, where: ["--fhir-server", server.baseUrl, "--out", scratchFolder(), "--rate", "1000"] };
}

const resumeIn = (stderr: string) => /: longhand (.* --resume \S+)/.exec(stderr)[1].split(" ");

test("it says what it would do and waits for a yes; killed, it resumes; strip undoes it", async () => {
  const { server, versions, where } = await serverWith(12);
  const asked = await start(["backfill", ...where, "--write-back"]);
  expect(asked.stderr).toMatch(/12 notes selected.*\n.*new version.*notifies its other subscribers/);
  expect([asked.status, versions()]).toEqual([3, Array(12).fill(1)]);

  const killed = start([...resumeIn(asked.stderr), "--yes"]);
  server.fault = ({ method, path }) =>
    void (method === "PATCH" && path.endsWith("/n5") && killed.child.kill("SIGKILL"));
  expect((await killed).status).toBeNull();
  server.fault = () => undefined;
  const resumed = await start(resumeIn(asked.stderr));
  // A slow machine saves its progress before the kill, and then counts those notes as written too.
  const [, written, unchanged] = /^selected +12\nwritten to the server +(\d+)\nunchanged +(\d+)\nfailed +0\n$/.exec(
    resumed.stdout,
  );
  expect(Number(written) + Number(unchanged)).toBe(12);
  expect([resumed.status, versions()]).toEqual([0, Array(12).fill(2)]);
  expect((await server.call("GET", "Provenance")).total).toBe(12);

  expect((await start(["strip", ...where, "--yes"])).stdout).toMatch(/stripped +12\n/);
  expect(expansionsOf(await server.read("DocumentReference/n5"))).toEqual([]);
});

test("it ends with the failures, and with status 1", async () => {
  const { server, where } = await serverWith(2);
  server.fault = ({ path }) => (path === "DocumentReference/n1" ? { status: 403 } : undefined);
  const { status, stdout, stderr } = await start(["backfill", ...where, "--yes"]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/failed +1\n\nDocumentReference\/n1 .*HTTP 403\n$/)]);
  expect(existsSync(/listed in (.*)/.exec(stderr)[1])).toBe(true);
});

test("a dry run that had to leave out a type ends with status 1", async () => {
  const { server, where } = await serverWith(1);
  server.fault = ({ path }) => (path.startsWith("Composition") ? { status: 403 } : undefined);
  const { status, stderr } = await start(["backfill", ...where, "--dry-run"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("left out Composition")]);
});

test("a list of patients gets companions on a server that searches only by patient, and strip deletes them", async () => {
  const { server, where } = await serverWith(0, { needsPatient: true });
  for (const id of ["a", "b"]) await server.save({ ...manyNotes(1)[0], id, subject: { reference: `Patient/${id}` } });
  const list = ["--patients", join(folderWith({ "list.csv": "name;Patient ID\r\nx;a\r\n" }), "list.csv"), "--yes"];
  const { status, stderr } = await start(["backfill", ...where, ...list, "--companion"]);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/1 note selected.*\n.*No note is changed/)]);
  expect((await server.read("DocumentReference")).total).toBe(3);
  expect((await start(["strip", ...where, ...list])).stdout).toMatch(/stripped +1\n/);
  expect((await server.read("DocumentReference")).total).toBe(2);
});

test("a year stands for all its days", () => {
  const dates = ["2019-12-31", "2020-01-01", "2020-12-31T23:59:00Z", "2021-01-01"];
  const folder = folderWith({
    "a.ndjson": jsonLines(...manyNotes(4).map((note, at) => ({ ...note, date: dates[at] }))),
  });
  const out = scratchFolder();
  const { stderr } = longhand(["backfill", folder, "--out", out, "--since", "2020", "--until", "2020", "--yes"]);
  const lines = readFileSync(join(/go to (.*), enriched/.exec(stderr)[1], "a.ndjson"), "utf8")
    .trim()
    .split("\n");
  expect(lines.map((line) => line.includes("room air"))).toEqual([false, true, true, false]);
});

test.each([
  [[], "name --stack, --fhir-server or files"],
  [["export/"], "name a folder with --out"],
  [["--since", "2020-02-30"], "Use YYYY"],
  [["--since", "03/04/2020"], "Use YYYY"],
  [["--changed-since", "2020-01-01T08:00"], "with its zone"],
  [["--changed-since", "2020-02-30T08:00Z"], "Use a date"],
  [["--stack", "s", "--write-back"], "cannot be used with"],
  [["--resume", "r", "--type", "Composition"], "cannot be used with"],
])("backfill %j is a usage error", (args, message) => {
  expect(longhand(["backfill", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("doctor prints each check with its fix, and ends with status 3 if one fails", async () => {
  const { server } = await serverWith(0);
  server.fault = () => ({ status: 401 });
  const { status, stdout } = await start(["doctor", "--fhir-server", server.baseUrl]);
  expect(stdout).toMatch(/^ok +model .*\n.*\nfailed +credentials .*HTTP 401.*\n +Fix: Check FhirAuth/);
  expect(status).toBe(3);
});
