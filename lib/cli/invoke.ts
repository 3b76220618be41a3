import { Argument, type Command } from "commander";
import { nameOf, STANDARD_INPUT } from "../io/files.ts";
import { parseJson } from "../io/json.ts";
import { readText } from "../io/text.ts";
import { FUNCTIONS, type FunctionName } from "./local-stack/functions.ts";
import type { StackOptions } from "./local-stack/local-config.ts";
import { withExamples } from "./options.ts";
import { reportToTerminal, withStackOptions } from "./stack-options.ts";
import { EXIT, printMessage } from "./terminal/exit.ts";
import { print } from "./terminal/output.ts";

/** A function answers with these, and does not throw, when it could not do its work. */
function exitCodeOf({
  statusCode = 200,
  batchItemFailures = [],
}: {
  statusCode?: number;
  batchItemFailures?: unknown[];
}): number {
  if (statusCode >= 500 || batchItemFailures.length > 0) return EXIT.failed;
  return statusCode >= 400 ? EXIT.badInput : EXIT.done;
}

async function invoke(name: FunctionName, path: string, flags: Partial<StackOptions>): Promise<void> {
  const event = parseJson(await readText(path), nameOf(path));
  const { invokeOnce } = await import("./local-stack/invoke-once.ts");
  const result = await invokeOnce(name, event, flags, {
    environment: process.env,
    report: reportToTerminal,
    tell: printMessage,
  });
  await print(`${JSON.stringify(result ?? null, undefined, 2)}\n`);
  process.exitCode = exitCodeOf(result ?? {});
}

export function define(command: Command): void {
  command
    .description("run one Lambda function on an event, on this machine")
    .addArgument(new Argument("<function>", "the function").choices(Object.keys(FUNCTIONS)))
    .addArgument(new Argument("[event]", "a JSON file").default(STANDARD_INPUT, "standard input"))
    .option(
      "--data <folder>",
      "the folder that takes the place of the buckets (default: a scratch folder that holds the samples)",
    )
    .action(invoke);
  withExamples(withStackOptions(command), [
    "longhand invoke enrich samples/events/enrich-http.json",
    "longhand invoke worker samples/events/worker-file.json",
  ]);
}
