import { type Command, Option } from "commander";
import { InputError } from "../io/input-error.ts";
import type { ObjectStore } from "../io/stores/object-store.ts";
import { openStore } from "../io/stores/open-store.ts";
import { readModelBytes } from "../language/model/load.ts";
import { ModelRegistry, type Pointer } from "../language/model/registry.ts";
import { listReports, type ReportEntry, type RunReport, readReport } from "../service/retrain/reports.ts";
import { withExamples } from "./options.ts";
import { EXIT, printMessage } from "./terminal/exit.ts";
import { formatTable, percent, print } from "./terminal/output.ts";

interface ModelsFlags {
  registry: string;
  model?: string;
  json?: true;
  force?: true;
}

interface Opened extends ModelsFlags {
  store: ObjectStore;
  models: ModelRegistry;
}

const STARTER = "the starter model";
const HELD = 'A rollback holds it there until "longhand models promote".\n';

async function open(command: Command): Promise<Opened> {
  const flags = command.optsWithGlobals<ModelsFlags>();
  if (!flags.registry) {
    command.error("error: name the registry with --registry or LONGHAND_MODELS", { exitCode: EXIT.usage });
  }
  const store = await openStore(flags.registry);
  return { ...flags, store, models: new ModelRegistry(store) };
}

const describePointer = ({ current, held }: Pointer): string => `Live: ${current ?? STARTER}\n${held ? HELD : ""}`;

/** The latest run that put a version, or any version, through the gate. */
const latestOf = (reports: readonly ReportEntry[], version?: string): ReportEntry | undefined =>
  reports.findLast(
    ({ candidateVersion, verdict }) =>
      verdict !== "unchanged" && candidateVersion !== undefined && candidateVersion === (version ?? candidateVersion),
  );

async function list({ store, models, json }: Opened): Promise<void> {
  const [pointer, published, reports] = await Promise.all([models.pointer(), models.versions(), listReports(store)]);
  const { current, previous, held } = pointer;
  const versions = published
    .map((version) => ({ version, run: latestOf(reports, version) }))
    .sort((a, b) => ((a.run?.key ?? "") < (b.run?.key ?? "") ? 1 : -1))
    .map(({ version, run }) => ({ version, built: run?.date, verdict: run?.verdict }));
  if (json) return print(`${JSON.stringify({ current, previous, held, versions })}\n`);
  const rows = versions.map(({ version, built = "", verdict = "published by hand" }) => {
    return [version, version === current ? "live" : version === previous ? "previous" : "", built, verdict];
  });
  const table =
    rows.length > 0
      ? formatTable([["version", "use", "built", "verdict"], ...rows])
      : `No versions in ${store.address("")}.\n`;
  await print(`${describePointer(pointer)}\n${table}`);
}

async function publish({ models, model }: Opened, file: string | undefined, command: Command): Promise<void> {
  const location = file ?? model ?? command.error("error: name the model file", { exitCode: EXIT.usage });
  await print(`${await models.publish(await readModelBytes(location), location)}\n`);
}

async function promote({ store, models, force }: Opened, named: string | undefined): Promise<void> {
  const pointer = await models.pointer();
  const run = latestOf(await listReports(store), named);
  const version = named ?? run?.candidateVersion;
  if (version === undefined) throw new InputError("Retraining has built no candidate yet: name a version");
  if (run?.verdict === "refused" && version !== pointer.current && !force) {
    printMessage(`the gate refused ${version}. Read "longhand models report ${version}"; --force promotes it anyway`);
    process.exitCode = EXIT.refused;
  } else await print(describePointer(await models.promote(version, pointer)));
}

async function rollback({ models }: Opened): Promise<void> {
  await print(describePointer(await models.rollback(await models.pointer())));
}

function describeReport({ time, verdict, reason, checks, changes, lessons = [], training, ...run }: RunReport): string {
  const table = (headings: string[], rows: (string | number)[][]): string =>
    rows.length > 0 ? `\n${formatTable([headings, ...rows.map((row) => row.map(String))])}` : "";
  return [
    `${time}: ${verdict}\n${reason}\n`,
    `Live before: ${run.currentVersion}. Candidate: ${run.candidateVersion ?? "none"}.\n`,
    `Training objects: ${run.objects}. Skipped: ${run.skipped}. Withdrawn but live: ${run.withdrawn}.\n`,
    table(
      ["taught", "sense", "from", "mentions", "result"],
      lessons.map(({ shortForm, sense, source, right, mentions, advice }) => {
        return [shortForm, sense, source, `${right} of ${mentions}`, advice ? `not learned. ${advice}` : "learned"];
      }),
    ),
    table(
      ["check", "mentions", "before", "after", "result"],
      checks.map(({ name, size, current, candidate, passed, worseOn }) => {
        return [name, size, percent(current), percent(candidate), passed ? "passed" : `worse ${worseOn.join(" ")}`];
      }),
    ),
    table(
      ["abbreviation", "before", "after", "mentions"],
      changes.map(({ shortForm, from, to, count }) => [shortForm, from, to, count]),
    ),
    table(
      ["unknown abbreviation", "notes", "guesses"],
      (training?.unknown ?? []).map((form) => [form.abbreviation, percent(form.share), form.suggestions.join("; ")]),
    ),
  ].join("");
}

async function report({ store, json }: Opened, version: string | undefined): Promise<void> {
  const reports = await listReports(store);
  const found = await readReport(store, version === undefined ? reports.at(-1) : latestOf(reports, version));
  if (!found) throw new InputError(`${store.address("")}: no report${version ? ` on ${version}` : ""}`);
  if (json) return print(`${JSON.stringify(found)}\n`);
  await print(describeReport(found));
  // Otherwise each day's run would hide the refusal, or the candidate that waits.
  const builder = reports.findLast(({ candidateVersion }) => candidateVersion !== undefined);
  const built = found.verdict === "unchanged" && !found.candidateVersion && (await readReport(store, builder));
  if (built) await print(`\nThe last run that built a candidate:\n${describeReport(built)}`);
}

export function define(command: Command): void {
  command
    .description("list, publish, promote and roll back the models that the functions use")
    .addOption(
      new Option("--registry <location>", "where the models are kept: s3://bucket or a folder").env("LONGHAND_MODELS"),
    )
    .option("--model <file>", "the model to publish, in place of its argument")
    .configureHelp({ showGlobalOptions: true });
  command
    .command("list")
    .description("show the versions, and which is live")
    .option("--json", "print JSON")
    .action(async (_, self) => list(await open(self)));
  command
    .command("publish [file]")
    .description("store a model without making it live, and print its version")
    .action(async (file, _, self) => publish(await open(self), file, self));
  command
    .command("promote [version]")
    .description("make a version live (default: the latest candidate), and let retraining promote again")
    .option("--force", "promote it even if it failed the checks of retraining")
    .action(async (version, _, self) => promote(await open(self), version));
  command
    .command("rollback")
    .description("make the previous version live, and stop retraining from replacing it")
    .action(async (_, self) => rollback(await open(self)));
  command
    .command("report [version]")
    .description("show the report of the latest run, or of the run that built a version")
    .option("--json", "print JSON")
    .action(async (version, _, self) => report(await open(self), version));
  withExamples(command, [
    "longhand models list --registry s3://my-models-bucket",
    "longhand models publish site.lhm --registry s3://my-models-bucket",
    "LONGHAND_MODELS=s3://my-models-bucket longhand models rollback",
  ]);
}
