import { type Command, InvalidArgumentError, Option } from "commander";
import type { Fields, Metric } from "../service/stack/telemetry.ts";
import { withAnnotatorOptions } from "./options.ts";
import { printMessage } from "./terminal/exit.ts";

export function parseServerUrl(value: string): string {
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value)) throw new InvalidArgumentError("Use an http or https URL.");
  return value;
}

/** What the commands that stand in for a stack share. */
export function withStackOptions(command: Command): Command {
  return withAnnotatorOptions(command)
    .option("--fhir-server <url>", "the base URL of the FHIR server that holds the notes", parseServerUrl)
    .option("--write-back", "write annotations to that server, not to the outbox")
    .addOption(
      new Option("--companion", "write each result to that server as a DocumentReference of its own").conflicts(
        "writeBack",
      ),
    );
}

/** What a deployed function would log, on standard error. */
export function reportToTerminal(metric: Metric, fields: Fields = {}): void {
  const known = Object.entries(fields).filter(([, value]) => value !== undefined);
  printMessage([metric, ...known.map(([name, value]) => `${name}=${JSON.stringify(value)}`)].join(" "));
}
