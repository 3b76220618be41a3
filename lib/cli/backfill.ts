import { type Command, InvalidArgumentError } from "commander";
import type { Selection } from "../service/backfill/selection.ts";
import { type RunFlags, withRunOptions } from "./backfill-options.ts";
import { withExamples } from "./options.ts";
import { withStackOptions } from "./stack-options.ts";

interface Flags extends RunFlags, Pick<Selection, "since" | "until" | "changedSince" | "writtenBy"> {
  type?: string[];
  abbreviation?: string[];
}

/** A year or a month stands for all its days. */
function parseDays(value: string): { first: string; last: string } {
  const [, year, month, day] = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$/.exec(value) ?? [];
  try {
    const first = Temporal.PlainDate.from(`${year}-${month ?? "01"}-${day ?? "01"}`);
    // A day past the end of its month is taken as the last.
    return {
      first: first.toString(),
      last: first.with({ month: Number(month ?? 12), day: Number(day ?? 31) }).toString(),
    };
  } catch {
    throw new InvalidArgumentError("Use YYYY, YYYY-MM or YYYY-MM-DD.");
  }
}

function parseInstant(value: string): string {
  const instant = value.includes("T") ? value : `${parseDays(value).first}T00:00Z`;
  try {
    return Temporal.Instant.from(instant).toString({ smallestUnit: "millisecond" });
  } catch {
    throw new InvalidArgumentError("Use a date, or a time with its zone: 2025-03-01T08:00Z.");
  }
}

function parseList(value: string, earlier: string[] = []): string[] {
  const items = value.split(",").map((item) => item.trim());
  if (items.includes("")) throw new InvalidArgumentError("An item is empty.");
  return [...earlier, ...items];
}

async function backfill(files: string | undefined, flags: Flags, command: Command): Promise<void> {
  const { since, until, changedSince, writtenBy, type: types, abbreviation: abbreviations } = flags;
  if (since && until && since > until) command.error("error: --since is after --until");
  if (files !== undefined && (flags.resume || flags.stop))
    command.error("error: a run keeps its files: name only the run");
  if (files !== undefined && (flags.writeBack || flags.companion))
    command.error("error: files go to the outbox: leave out --write-back and --companion");
  if (files !== undefined && (flags.patients || flags.group)) command.error("error: name files or patients, not both");
  const selection = { since, until, changedSince, types, abbreviations, writtenBy };
  await (await import("./backfill-run.ts")).conductRun({ action: "enrich", files, selection }, flags, command);
}

export function define(command: Command): void {
  command
    .description("enrich the notes that a server or a bulk export already holds")
    .argument("[files]", "an s3:// prefix or object, or a path (default: the server's notes)")
    .option("--since <date>", "only notes dated on or after this day", (value) => parseDays(value).first)
    .option("--until <date>", "only notes dated on or before this day", (value) => parseDays(value).last)
    .option("--changed-since <time>", "only notes that the server last changed at or after this time", parseInstant)
    .option("--type <list>", "only these resource types or note type codes", parseList)
    .option("--abbreviation <list>", "only notes that hold one of these short forms", parseList)
    .option("--written-by <list>", "only notes annotated by one of these model versions", parseList)
    .action(backfill);
  withRunOptions(command, ["since", "until", "changedSince", "type", "abbreviation", "writtenBy"]);
  withStackOptions(command).option(
    "--out <folder>",
    "without --stack, the folder or s3:// prefix for the results and the run's progress",
  );
  withExamples(command, [
    "longhand backfill --stack longhand-prod --since 2020 --rate 20",
    "longhand backfill --stack longhand-prod --patients patients.csv",
    "longhand backfill --stack longhand-prod s3://exports/2025-03/",
    "longhand backfill --stack longhand-prod --written-by ROLLED_BACK_VERSION",
    "longhand backfill --fhir-server https://fhir.example.org/R4 --out run/ --write-back",
  ]);
}
