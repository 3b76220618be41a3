import { type Command, InvalidArgumentError } from "commander";
import type { AnnotatorOptions } from "../language/annotate/open-annotator.ts";
import { DEFAULT_THRESHOLD, localeOf, thresholdOf } from "../language/annotate/settings.ts";

/** Makes a setting's fault one of usage. */
const checkedBy =
  <Value>(check: (given: string, name: string) => Value) =>
  (given: string): Value => {
    try {
      return check(given, "");
    } catch (error) {
      throw new InvalidArgumentError(`${(error as Error).message.replace(": use", "Use")}.`);
    }
  };

export function parseCount(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError("Use a whole number, 1 or more.");
  return Number(value);
}

/** What `withAnnotatorOptions` adds. `openAnnotator` takes them as they are. */
export interface AnnotatorFlags extends AnnotatorOptions {
  model?: string;
  rules?: string;
}

export function withModelOption(command: Command): Command {
  return command.option("--model <file>", "a model file or s3://bucket/key (default: the starter model)");
}

export function withAnnotatorOptions(command: Command): Command {
  return withModelOption(command)
    .option(
      "--locale <US|UK>",
      "read the notes as US or UK usage (default: inferred from each note)",
      checkedBy(localeOf),
    )
    .option(
      "--threshold <0..1>",
      `the confidence that a mention needs to count as resolved (default: ${DEFAULT_THRESHOLD})`,
      checkedBy(thresholdOf),
    )
    .option("--rules <file>", "the site's rules: CSV or TSV with action, abbreviation, expansion, cui");
}

export function withDataOption(command: Command): Command {
  return command.option(
    "--data <folder>",
    "read as the review page does, with what was taught in this folder of serve's",
  );
}

export function withThreadsOption(command: Command): Command {
  return command.option(
    "--threads <count>",
    "how many threads to use for a large batch (default: one for each core)",
    parseCount,
  );
}

export function withExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  $ ${example}`).join("\n")}`);
}
