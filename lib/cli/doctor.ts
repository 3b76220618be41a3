import type { Command } from "commander";
import type { CheckResult } from "../service/doctor/finding.ts";
import { withExamples } from "./options.ts";
import { invokeInStack, localServices, type SiteFlags, withStackOption } from "./site.ts";
import { withStackOptions } from "./stack-options.ts";
import { EXIT } from "./terminal/exit.ts";
import { colours, formatTable, print, printable } from "./terminal/output.ts";

interface Flags extends SiteFlags {
  writeTest?: true;
  json?: true;
}

const PAINTS: Record<string, (text: string) => string> = {
  ok: colours.green,
  warning: colours.yellow,
  failed: colours.red,
  skipped: colours.dim,
};

async function doctor(flags: Flags): Promise<void> {
  const request = { writeTest: flags.writeTest };
  const findings = flags.stack
    ? await invokeInStack<CheckResult[]>(flags.stack, "doctor", request)
    : await (await import("../service/doctor/doctor.ts")).diagnose(request, await localServices(flags));
  const rows = findings.flatMap(({ status, check, detail, fix }) => [
    [status, check, printable(detail)],
    ...(fix ? [["", "", `Fix: ${fix}`]] : []),
  ]);
  const paint = (cell: string, _row: number, column: number): string => (column === 0 && PAINTS[cell]?.(cell)) || cell;
  await print(flags.json ? `${JSON.stringify(findings, null, 2)}\n` : formatTable(rows, paint));
  if (findings.some(({ status }) => status === "failed")) process.exitCode = EXIT.refused;
}

export function define(command: Command): void {
  withStackOption(command.description("check a set-up, and name the fix for whatever is wrong"))
    .option("--write-test", "also create a synthetic note, try write-back on it, and delete it")
    .option("--json", "print the findings as JSON")
    .action(doctor);
  withStackOptions(command).option("--out <folder>", "without --stack, the folder or s3:// prefix to check");
  withExamples(command, [
    "longhand doctor --stack longhand-prod",
    "longhand doctor --fhir-server https://fhir.example.org/R4 --write-test",
  ]);
}
