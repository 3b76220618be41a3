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
  patients?: string;
  group?: string;
}

/** What `backfill` and `strip` on a server share. `selecting` names the options that only a new run takes. */
export function withRunOptions(command: Command, selecting: string[] = []): Command {
  const choosing = [...selecting, "patients", "group"];
  return withStackOption(command)
    .option(
      "--patients <file>",
      "search the server patient by patient: one id a line, or a table with a patient column",
    )
    .addOption(new Option("--group <id>", "the same for the members of this Group on the server").conflicts("patients"))
    .option("--rate <count>", `how many notes a second to work on at the server (default: ${DEFAULT_RATE})`, parseCount)
    .option(
      "--concurrency <count>",
      "how many notes or file parts to work on at once (default: enough for the rate)",
      parseCount,
    )
    .option("--yes", "do not ask before changing the notes")
    .addOption(new Option("--dry-run", "only count the notes that would be worked on").conflicts("yes"))
    .option("--detach", "with --stack, exit once the work has begun, and let the stack carry on")
    .addOption(new Option("--resume <run>", "watch or continue a run, or retry its failures").conflicts(choosing))
    .addOption(new Option("--stop <run>", "stop a run, so that it can be resumed").conflicts(["resume", ...choosing]));
}
