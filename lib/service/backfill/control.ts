// What the command asks of a run, whether it asks a stack's function or does the work itself.
import { randomBytes } from "node:crypto";
import pLimit from "p-limit";
import { InputError } from "../../io/input-error.ts";
import type { BatchFileInput } from "../ingest/file-job.ts";
import { required } from "../stack/config.ts";
import type { Services } from "../stack/services.ts";
import { membersOf } from "./patients.ts";
import { assertSameTarget, numbered, type Request, type Run, RunStore, targetOf, type Work } from "./run.ts";
import { cursorAt, unsorted } from "./search.ts";
import { resultsFolder, searchesFor } from "./selection.ts";
import { handedFile, sourceFiles } from "./source-files.ts";
import { DEFAULT_RATE, type Speed } from "./speed.ts";
import type { Attempt } from "./steps.ts";
import { doneTasks } from "./summary.ts";

const WRITES_AT_ONCE = 50;
const PATIENTS_IN_TASK = 200;

export type Command =
  | { command: "create"; request: Request }
  | { command: "start"; run: string; approve: boolean; speed: Partial<Speed> }
  | { command: "stop" | "status"; run: string };

export interface BackfillStatus {
  run: Run;
  partsDone: number;
  /** Whether the stack's state machine is at work on it. */
  isRunning: boolean;
  /** Why its last execution ended early. */
  fault?: string;
  /** Addresses for a person to look at. */
  failuresAt: string;
  outboxAt: string;
}

async function createRun(id: string, request: Request, surveys: Work[], services: Services): Promise<Run> {
  const runs = new RunStore(await services.notes(), id);
  const target = targetOf(services.config, request);
  // The patients stand in the tasks, since the run's record is read at every checkpoint.
  const run: Run = { ...request, patients: undefined, id, target, rate: DEFAULT_RATE, attempt: 0, isApproved: false };
  assertSameTarget(run, services.config);
  await pLimit(WRITES_AT_ONCE).map(surveys, (work, index) => runs.addTask("survey", numbered("source", index), work));
  await runs.save(run);
  return run;
}

/** Such a server takes few other parameters, so the selection is left to the survey. A Bundle has no `patient`. */
function patientSurveys(patients: string[], { selection }: Request): Work[] {
  const surveys: Work[] = [];
  for (const { type } of searchesFor(selection).filter((search) => search.type !== "Bundle")) {
    for (let start = 0; start < patients.length; start += PATIENTS_IN_TASK) {
      const within = { patients: patients.slice(start, start + PATIENTS_IN_TASK), refusals: 0 };
      surveys.push({ kind: "search", search: { type }, cursor: unsorted(cursorAt(0)), parts: 0, held: [], within });
    }
  }
  if (surveys.length === 0) throw new InputError("Document Bundles cannot be searched by patient");
  return surveys;
}

async function surveysFor(id: string, request: Request, services: Services): Promise<Work[]> {
  const { action, files, selection, group } = request;
  if (files !== undefined) {
    const sources = await sourceFiles(files, resultsFolder(id, selection), services);
    return sources.map((file) => ({ kind: "split", file, offset: 0, parts: 0 }));
  }
  required(services.config.server, "FHIR_BASE_URL");
  const patients = group === undefined ? request.patients : await membersOf(group, await services.server());
  if (patients) return patientSurveys(patients, request);
  const cursor = cursorAt(selection.changedSince ? Date.parse(selection.changedSince) : 0);
  return (
    searchesFor(selection)
      // Documents are never changed on the server, so there is nothing to strip from them.
      .filter(({ type }) => action === "enrich" || type !== "Bundle")
      .map((search) => ({ kind: "search", search, cursor, parts: 0, held: [] }))
  );
}

/** Makes a run of the large file that the worker hands over. Nobody is asked, as nobody is for a small file. */
export async function adoptFile(id: string, input: BatchFileInput, services: Services): Promise<Attempt> {
  const runs = new RunStore(await services.notes(), id);
  if (!(await runs.find())) {
    const file = await handedFile(input, services);
    const request: Request = { action: "enrich", files: file.store + file.key, selection: {} };
    await createRun(id, request, [{ kind: "split", file, offset: 0, parts: 0 }], services);
  }
  return { run: id, attempt: (await runs.update({ isApproved: true })).attempt };
}

async function reopenFailures(runs: RunStore): Promise<void> {
  for await (const { name, task } of doneTasks(runs, "work")) {
    if (task.kind !== "notes" || task.failures.length === 0) continue;
    const references = task.failures.map(({ what }) => what);
    await runs.addTask("work", name, { kind: "notes", references }, task.counts);
  }
}

/** The worker names the first execution of a file's run after the run itself. */
function executionName({ id, attempt }: Run): string {
  return attempt === 0 ? id : `${id}-${attempt}`;
}

/** Ends the current attempt. Its tasks see that within seconds, wherever they run. */
async function stop(runs: RunStore, { config }: Services, changes: Partial<Run> = {}): Promise<Run> {
  const run = await runs.read();
  const { machine } = config.batch;
  if (machine) await (await import("../stack/step-functions.ts")).stopExecution(machine, executionName(run));
  return runs.update({ ...changes, attempt: run.attempt + 1 });
}

async function start(runs: RunStore, approve: boolean, speed: Partial<Speed>, services: Services): Promise<void> {
  const { config } = services;
  const before = await runs.read();
  if (before.files === undefined && config.writeBack.mode === "paused") throw new InputError("Write-back is paused");
  assertSameTarget(before, config);
  if (before.report) await reopenFailures(runs);
  const run = await stop(runs, services, { ...speed, isApproved: before.isApproved || approve, report: undefined });
  const attempt: Attempt = { run: run.id, attempt: run.attempt };
  if (config.batch.machine) await services.startExecution(config.batch.machine, executionName(run), attempt);
}

async function statusOf(runs: RunStore, { config }: Services): Promise<BackfillStatus> {
  const { machine } = config.batch;
  const name = executionName(await runs.read());
  const execution = machine ? await (await import("../stack/step-functions.ts")).executionState(machine, name) : {};
  let partsDone = 0;
  for await (const _ of runs.names("work", "done")) partsDone++;
  return {
    // Read after the execution, which may have ended meanwhile.
    run: await runs.read(),
    partsDone,
    isRunning: false,
    ...execution,
    failuresAt: runs.store.address(runs.failuresKey),
    outboxAt: runs.store.address("outbox/"),
  };
}

/** Carries out a command, and says how the run then stands. */
export async function control(order: Command, services: Services): Promise<BackfillStatus> {
  const day = new Date(services.clock.now()).toISOString().slice(0, 10);
  const id = order.command === "create" ? `${day}-${randomBytes(4).toString("hex")}` : order.run;
  const runs = new RunStore(await services.notes(), id);
  if (order.command === "create")
    await createRun(id, order.request, await surveysFor(id, order.request, services), services);
  if (order.command === "start") await start(runs, order.approve, order.speed, services);
  if (order.command === "stop") await stop(runs, services);
  const status = await statusOf(runs, services);
  // DescribeExecution is eventually consistent, and may not know yet of the execution that was just started.
  const isBegun = order.command === "start" && services.config.batch.machine !== undefined && !status.fault;
  return isBegun ? { ...status, isRunning: true } : status;
}
