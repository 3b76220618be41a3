import { type Command, Option } from "commander";
import { DEFAULT_RATE, type Speed } from "../service/backfill/speed.ts";
import { parseCount } from "./options.ts";
import { type SiteFlags, withStackOption } from "./site.ts";

export interface RunFlags extends SiteFlags, Partial<Speed> {
  yes?: true;
  dryRun?: true;
  detach?: true;
  resume?: string;
  stop?: string;
}

/** What `backfill` and `strip` on a server share. `choosing` names the options that only a new run takes. */
export function withRunOptions(command: Command, choosing: string[] = []): Command {
  return withStackOption(command)
    .option("--rate <count>", `notes a second at the server (default: ${DEFAULT_RATE})`, parseCount)
    .option("--concurrency <count>", "parts in hand at once (default: enough for the rate)", parseCount)
    .option("--yes", "go on after the count without asking")
    .addOption(new Option("--dry-run", "stop after the count").conflicts("yes"))
    .option("--detach", "with --stack, return once the work has begun")
    .addOption(new Option("--resume <run>", "watch or continue a run, or retry its failures").conflicts(choosing))
    .addOption(new Option("--stop <run>", "stop a run, so that it can be resumed").conflicts(["resume", ...choosing]));
}
