// Where `backfill`, `doctor` and `strip` do their work: in a deployed stack, or on this machine.
import { type Command, Option } from "commander";
import type { Services } from "../service/stack/services.ts";
import type { AnnotatorFlags } from "./options.ts";
import { reportToTerminal } from "./stack-options.ts";

export interface SiteFlags extends AnnotatorFlags {
  stack?: string;
  fhirServer?: string;
  writeBack?: true;
  companion?: true;
  out?: string;
}

export function withStackOption(
  command: Command,
  description = "run in this deployed stack, such as longhand-prod, with its settings",
): Command {
  const local = ["fhirServer", "writeBack", "companion", "out", "data", "model", "locale", "threshold", "rules"];
  return command.addOption(new Option("--stack <name>", description).conflicts(local));
}

export async function localServices(flags: SiteFlags): Promise<Services> {
  const [{ localConfig }, { createServices }] = await Promise.all([
    import("./local-stack/local-config.ts"),
    import("../service/stack/services.ts"),
  ]);
  const config = await localConfig(flags, {
    ...process.env,
    ...(flags.out && { LONGHAND_NOTES: flags.out }),
    ...(flags.model && { LONGHAND_MODELS: undefined }),
  });
  return createServices(process.env, {
    config,
    // The command's own summary says what these count.
    report: (metric, fields) => (/^(Files|Backfills)/.test(metric) ? undefined : reportToTerminal(metric, fields)),
  });
}

/** Calls one of a stack's functions, which has the stack's role, secrets and network. */
export async function invokeInStack<Result>(stack: string, name: string, event: object): Promise<Result> {
  return (await import("./deployed-stack.ts")).invokeDeployed(stack, name, event);
}
