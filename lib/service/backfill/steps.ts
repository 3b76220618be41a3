// The two steps of the state machine in infra/backfill.yml. lib/service/backfill/local-run.ts takes the same ones.

import { InputError } from "../../io/input-error.ts";
import type { Services } from "../stack/services.ts";
import { joinParts, surveyFile, workOnLines } from "./file-tasks.ts";
import { assertSameTarget, type BackfillTask, type Run, RunStore, STAGES, type Stage, type Work } from "./run.ts";
import { surveyServer, workOnNotes } from "./server-tasks.ts";
import { mostTasks } from "./speed.ts";
import { summarise } from "./summary.ts";
import { EndOfTurn, Superseded, Turn } from "./turn.ts";

const PAUSED_WAIT_SECONDS = 600;

const PERFORMERS: { [Kind in Work["kind"]]: (turn: Turn<BackfillTask<Kind>>) => Promise<void> } = {
  search: surveyServer,
  split: surveyFile,
  notes: workOnNotes,
  lines: workOnLines,
  join: joinParts,
};

export interface Attempt {
  run: string;
  attempt: number;
}

/** A stage whose open tasks are to be done next. */
export interface OpenStage extends Attempt {
  stage: Stage;
  /** Each object below it is a task. */
  prefix: string;
  lanes: number;
  /** The first task. If it is still open next time, going round again would never end. */
  first: string;
}

async function open({ run: id, attempt }: Attempt, services: Services): Promise<{ runs: RunStore; run: Run }> {
  const runs = new RunStore(await services.notes(), id);
  const run = await runs.read();
  if (run.attempt !== attempt) throw new Superseded(run);
  return { runs, run };
}

async function firstOpenTasks(runs: RunStore, stage: Stage, most: number): Promise<string[]> {
  const keys: string[] = [];
  for await (const { key } of runs.store.list(runs.folder(stage, "open"))) if (keys.push(key) === most) break;
  return keys;
}

/** Says which stage has tasks left. Without one, the run is finished, or waits to be approved. */
export async function advance(
  previous: Attempt & { first?: string },
  services: Services,
): Promise<OpenStage | Attempt> {
  const { runs, run } = await open(previous, services);
  const attempt = { run: run.id, attempt: run.attempt };
  const most = mostTasks(
    run,
    run.files === undefined ? "server" : "files",
    services.config.batch.machine !== undefined,
  );
  for (const stage of STAGES) {
    const keys = await firstOpenTasks(runs, stage, most);
    const [first] = keys;
    if (first && first === previous.first) throw new InputError(`A task of the stage "${stage}" was left undone`);
    if (first) return { ...attempt, stage, prefix: runs.folder(stage, "open"), lanes: keys.length, first };
    if (stage !== "survey") continue;
    if (!run.survey) await runs.update({ survey: await summarise(runs, ["survey"]) });
    if (!run.isApproved) return attempt;
  }
  const report = await summarise(runs, STAGES);
  for await (const { key } of runs.store.list(runs.scratch)) await runs.store.delete(key);
  await runs.update({ report });
  services.report("BackfillsFinished", { run: run.id, ...report.counts, failures: report.failures });
  return attempt;
}

/** Works on the task at `key` for one turn. With `waitSeconds`, the task needs another turn after that wait. */
export async function takeTurn(at: OpenStage, key: string, services: Services): Promise<{ waitSeconds?: number }> {
  const { runs, run } = await open(at, services);
  const { stage, lanes } = at;
  if (run.files === undefined && services.config.writeBack.mode === "paused") {
    return { waitSeconds: PAUSED_WAIT_SECONDS };
  }
  assertSameTarget(run, services.config);
  const name = key.slice(at.prefix.length);
  const task = await runs.task(stage, "open", name);
  if (!task) return {};
  const turn = new Turn(services, { runs, run, stage, name, lanes }, task);
  try {
    await (PERFORMERS[task.kind] as (turn: Turn) => Promise<void>)(turn);
  } catch (error) {
    if (!(error instanceof EndOfTurn)) throw error;
    await turn.save();
    return { waitSeconds: error.waitSeconds };
  }
  await turn.close();
  return {};
}
