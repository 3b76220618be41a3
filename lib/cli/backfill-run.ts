import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { nameOf } from "../io/files.ts";
import { InputError } from "../io/input-error.ts";
import { inFigures } from "../io/limits.ts";
import { readText } from "../io/text.ts";
import type { BackfillStatus, Command as Order } from "../service/backfill/control.ts";
import { parsePatients } from "../service/backfill/patients.ts";
import type { Request, Run, Summary, Tallied } from "../service/backfill/run.ts";
import { resultsFolder } from "../service/backfill/selection.ts";
import type { RunFlags } from "./backfill-options.ts";
import { invokeInStack, localServices } from "./site.ts";
import { EXIT, printMessage } from "./terminal/exit.ts";
import { counted, formatTable, print, printable } from "./terminal/output.ts";
import { type Progress, startProgress } from "./terminal/progress.ts";

const FIRST_POLL_MS = 500;
const LONGEST_POLL_MS = 30_000;

const OUTCOME_LABELS: Record<Tallied, string> = {
  found: "selected",
  written: "written to the server",
  stripped: "stripped",
  outbox: "enriched into the outbox",
  notKept: "not kept by the server, so in the outbox",
  unchanged: "unchanged",
  gone: "deleted or entered in error",
};

interface Driver {
  send(order: Order): Promise<BackfillStatus>;
  /** Returns when the run has finished, has stopped, or waits to be approved. */
  follow(status: BackfillStatus, progress: Progress): Promise<BackfillStatus>;
}

function stackDriver(stack: string): Driver {
  const send = (order: Order): Promise<BackfillStatus> => invokeInStack(stack, "backfill", order);
  return {
    send,
    async follow(first: BackfillStatus, progress: Progress): Promise<BackfillStatus> {
      let status = first;
      for (let wait = FIRST_POLL_MS; status.isRunning; wait = Math.min(1.1 * wait, LONGEST_POLL_MS)) {
        await sleep(wait);
        const { partsDone } = status;
        status = await send({ command: "status", run: status.run.id });
        progress.advance(status.partsDone - partsDone);
      }
      return status;
    },
  };
}

async function localDriver(flags: RunFlags, request: Request, command: Command): Promise<Driver> {
  const [services, { control }, { runLocally }] = await Promise.all([
    localServices(flags),
    import("../service/backfill/control.ts"),
    import("../service/backfill/local-run.ts"),
  ]);
  const { notes, server } = services.config;
  if (flags.detach) command.error("error: --detach needs --stack");
  if (!server && !request.files && !flags.resume && !flags.stop)
    command.error("error: name --stack, --fhir-server or files");
  if (notes === undefined) command.error("error: name a folder with --out, for the run's records and the outbox");
  // A model that cannot be read is told now, and not as a failure of every note.
  if (request.action === "enrich") await services.annotator();
  return {
    send: (order) => control(order, services),
    async follow({ run }: BackfillStatus, progress: Progress): Promise<BackfillStatus> {
      await runLocally({ run: run.id, attempt: run.attempt }, services, () => progress.advance(1));
      return control({ command: "status", run: run.id }, services);
    },
  };
}

/** The command that continues a run, with the options that say where and how it is done. */
function resumeCommand({ id, action }: Run, flags: RunFlags): string {
  const names = [
    "stack",
    "fhirServer",
    "out",
    "writeBack",
    "companion",
    "model",
    "locale",
    "threshold",
    "rules",
  ] as const;
  const quoted = (value: string): string =>
    /^[\w@%+=:,./-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
  const options = names.flatMap((name) => {
    const option = `--${name.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)}`;
    if (flags[name] === undefined) return [];
    return flags[name] === true ? [option] : [option, quoted(String(flags[name]))];
  });
  return ["longhand", action === "strip" ? "strip" : "backfill", ...options, "--resume", id].join(" ");
}

function duration(seconds: number): string {
  const [size, unit] = (
    [
      [86_400, "day"],
      [3600, "hour"],
      [60, "minute"],
    ] as const
  ).find(([one]) => seconds >= 2 * one) ?? [1, "second"];
  return counted(Math.ceil(seconds / size), unit);
}

/** What a person should know before agreeing. */
function forecast({ id, action, files, selection, target, rate }: Run, found: number, outboxAt: string): string[] {
  const selected = `${counted(found, "note")} selected`;
  if (files !== undefined)
    return [`${selected}. The files go to ${outboxAt}files/${resultsFolder(id, selection)}, enriched.`];
  if (found === 0) return [selected];
  const which = action === "strip" ? "Each note" : "Each note whose annotations change";
  const notified = "the server notifies its other subscribers of it";
  let effect = `Write-back is off: results go to ${outboxAt}notes/.`;
  if (target.writesBack) effect = `${which} gets a new version on the server, and ${notified}.`;
  if (target.companions) effect = `No note is changed. Each gets a companion on the server, and ${notified}.`;
  const deleted = action === "strip" ? ["Those that are Longhand's own companions are deleted."] : [];
  return [
    `${selected} on ${target.server}. At ${rate} a second that takes ${duration(found / rate)} or more.`,
    effect,
    ...deleted,
  ];
}

async function isAgreed({ yes, dryRun }: RunFlags): Promise<boolean> {
  if (yes || dryRun || !process.stdin.isTTY) return yes === true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Go on? [y/N] ").catch(() => "no");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function printReport(
  { failuresAt }: BackfillStatus,
  { counts, failures, firstFailures, whyNotKept }: Summary,
): Promise<void> {
  const rows = Object.entries(OUTCOME_LABELS).flatMap(([outcome, label]) => {
    const count = counts[outcome as Tallied];
    return count || outcome === "found" ? [[label, inFigures(count ?? 0)]] : [];
  });
  await print(formatTable([...rows, ["failed", inFigures(failures)]]));
  if (whyNotKept) printMessage(printable(`not kept: ${whyNotKept}`));
  if (failures === 0) return;
  await print(`\n${formatTable(firstFailures.map(({ what, cause }) => [what, cause]))}`);
  printMessage(`every failure is listed in ${failuresAt}`);
  process.exitCode = EXIT.badInput;
}

async function patientsOf({ patients: path, group }: RunFlags): Promise<Pick<Request, "patients" | "group">> {
  return path === undefined ? { group } : { patients: await parsePatients(await readText(path), nameOf(path)) };
}

/** Counts, asks, does the work and reports: a new run, or from wherever an earlier one stands. */
export async function conductRun(request: Request, flags: RunFlags, command: Command): Promise<void> {
  const driver = flags.stack ? stackDriver(flags.stack) : await localDriver(flags, request, command);
  const id = flags.resume ?? flags.stop;
  let status = await driver.send(
    id
      ? { command: flags.stop ? "stop" : "status", run: id }
      : { command: "create", request: { ...request, ...(await patientsOf(flags)) } },
  );
  const resume = resumeCommand(status.run, flags);
  if (flags.stop) return printMessage(`stopped. To go on: ${resume}`);
  if (status.run.action !== request.action) throw new InputError(`That run is continued by: ${resume}`);
  if (!id) printMessage(`run ${status.run.id}. If it is cut off: ${resume}`);

  const { rate, concurrency } = flags;
  const speed = { ...(rate && { rate }), ...(concurrency && { concurrency }) };
  const start = (approve: boolean): Promise<BackfillStatus> =>
    driver.send({ command: "start", run: status.run.id, approve, speed });
  const follow = async (label: string, from: BackfillStatus): Promise<BackfillStatus> => {
    using progress = await startProgress(label, from.run.survey?.parts ?? 0);
    progress.advance(from.partsDone);
    const end = await driver.follow(from, progress);
    if (end.run.isApproved ? end.run.report : end.run.survey) return end;
    throw new Error(`the run is not finished: ${end.fault ?? "it was stopped"}. To go on: ${resume}`);
  };
  const goesOnAsItIs = status.isRunning && !rate && !concurrency;

  if (!status.run.isApproved && !status.run.survey)
    status = await follow("counting", goesOnAsItIs ? status : await start(false));
  if (!status.run.isApproved) {
    const survey = status.run.survey as Summary;
    for (const { what, cause } of survey.firstFailures) printMessage(printable(`left out ${what}: ${cause}`));
    for (const line of forecast({ ...status.run, ...speed }, survey.counts.found ?? 0, status.outboxAt))
      printMessage(line);
    if (survey.failures > 0) process.exitCode = EXIT.badInput;
    if (survey.parts > 0 && !(await isAgreed(flags))) {
      if (!flags.dryRun) process.exitCode = EXIT.refused;
      return printMessage(`nothing was changed. To go on: ${resume} --yes`);
    }
    if (flags.dryRun) return;
    status = await start(true);
  } else if (flags.dryRun) throw new InputError("That run is past its count. Leave out --dry-run");
  else if (!goesOnAsItIs && status.run.report?.failures !== 0) status = await start(true);
  if (flags.detach) return printMessage(`the stack is at work. To watch: ${resume}`);
  if (!status.run.report) status = await follow(request.action === "strip" ? "stripping" : "enriching", status);
  await printReport(status, status.run.report as Summary);
}
