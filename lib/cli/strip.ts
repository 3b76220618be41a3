import type { Command } from "commander";
import { inFigures } from "../io/limits.ts";
import { type RunFlags, withRunOptions } from "./backfill-options.ts";
import { type FhirBatchFlags, fhirFiles, runFhirBatch, withFhirFiles } from "./fhir-batch.ts";
import { withExamples } from "./options.ts";
import { parseServerUrl } from "./stack-options.ts";
import { printMessage } from "./terminal/exit.ts";
import { counted } from "./terminal/output.ts";

async function strip(paths: string[], flags: FhirBatchFlags & RunFlags, command: Command): Promise<void> {
  const { stack, fhirServer, resume, stop, dryRun, detach } = flags;
  if (stack || fhirServer || resume || stop) {
    if (paths.length > 0) command.error("error: strip files or a server, not both at once");
    return (await import("./backfill-run.ts")).conductRun({ action: "strip", selection: {} }, flags, command);
  }
  if (dryRun || detach || flags.patients || flags.group)
    command.error("error: --dry-run, --detach, --patients and --group need --stack or --fhir-server");
  const { notes, changed } = await runFhirBatch(fhirFiles(command, paths), { task: "strip" }, flags);
  if (!flags.quiet) printMessage(`stripped ${inFigures(changed)} of ${counted(notes, "note")}`);
}

export function define(command: Command): void {
  withFhirFiles(command.description("remove Longhand's extensions and tag from FHIR notes"))
    .option("--model <file>", "has no effect: the annotations of every model are removed")
    .option(
      "--fhir-server <url>",
      "remove the annotations on this server, working from this machine; needs --out",
      parseServerUrl,
    )
    .action(strip);
  withRunOptions(command);
  withExamples(command, [
    "longhand strip enriched.json > original.json",
    "longhand strip enriched/ --out original/",
    "longhand strip --stack longhand-prod",
  ]);
}
