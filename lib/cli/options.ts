import { type Command, InvalidArgumentError } from "commander";
import type { AnnotatorOptions } from "../language/annotate/open-annotator.ts";
import { DEFAULT_THRESHOLD, LOCALES, type Locale } from "../language/annotate/settings.ts";

export { openAnnotator, readSettings } from "../language/annotate/open-annotator.ts";

function parseLocale(value: string): Locale {
  const locale = LOCALES.find(
    (name) =>
      name ===
      value
        .toUpperCase()
        .replace(/^EN[-_]/, "")
        .replace("GB", "UK"),
  );
  if (!locale) throw new InvalidArgumentError(`Use ${LOCALES.join(" or ")}.`);
  return locale;
}

function parseFraction(value: string): number {
  const number = value.trim() === "" ? Number.NaN : Number(value);
  if (!(number >= 0 && number <= 1)) throw new InvalidArgumentError("Use a number from 0 to 1.");
  return number;
}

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
    .option("--locale <US|UK>", "whose usage to expect", parseLocale)
    .option(
      "--threshold <0..1>",
      `the least confidence of a resolved mention (default: ${DEFAULT_THRESHOLD})`,
      parseFraction,
    )
    .option("--rules <file>", "the site's rules: CSV or TSV with action, abbreviation, expansion, cui");
}

export function withThreadsOption(command: Command): Command {
  return command.option("--threads <count>", "threads for a large batch (default: one for each core)", parseCount);
}

export function withExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  $ ${example}`).join("\n")}`);
}
