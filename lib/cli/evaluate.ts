import { type Command, InvalidArgumentError, Option } from "commander";
import { CLASSIFIER_NAMES, type ClassifierName } from "../learning/evaluation/baselines/classifier-names.ts";
import type { EvaluateFlags } from "./evaluate-run.ts";
import { parseCount, withAnnotatorOptions, withExamples } from "./options.ts";

function parseClassifiers(value: string, earlier: ClassifierName[] = []): ClassifierName[] {
  const asked = [...earlier, ...value.toLowerCase().split(/ *, */)];
  if (asked.some((name) => name !== "all" && !CLASSIFIER_NAMES.some((known) => known === name))) {
    throw new InvalidArgumentError(`Use all, or any of ${CLASSIFIER_NAMES.join(", ")} with commas between.`);
  }
  return CLASSIFIER_NAMES.filter((name) => asked.includes(name) || asked.includes("all"));
}

function parseFolds(value: string): number {
  const folds = parseCount(value);
  if (folds < 2) throw new InvalidArgumentError("Use 2 or more.");
  return folds;
}

async function evaluate(paths: string[], flags: EvaluateFlags, command: Command): Promise<void> {
  const stray = ["train", "corpus", "folds"].find((name) => command.getOptionValueSource(name) === "cli");
  if (stray && !flags.classifier) command.error(`error: --${stray} needs --classifier`);
  await (await import("./evaluate-run.ts")).runEvaluation(paths, flags);
}

export function define(command: Command): void {
  const classifier = new Option(
    "--classifier <names>",
    `train and score the papers' classifiers instead of a model: ${CLASSIFIER_NAMES.join(", ")} or all`,
  );
  const folds = new Option("--folds <n>", "how many folds to cross-validate with").argParser(parseFolds).default(10);
  command
    .description("score a model, or the papers' classifiers, on labelled data")
    .argument("[path...]", "labelled samples, documents or CASI rows (default: standard input)");
  withAnnotatorOptions(command)
    .addOption(classifier.argParser(parseClassifiers).conflicts(["model", "locale", "threshold", "rules"]))
    .option("--train <path...>", "labelled data to train the classifiers on, instead of cross-validating")
    .option("--corpus <path...>", "unlabelled notes, whose spelled-out terms give the classifiers more samples")
    .addOption(folds)
    .option("--senses <file>", "further accepted wordings: CSV or TSV with shortForm, sense, wordings, common")
    .option("--top <n>", "how many rows of each ranked table to print", parseCount, 20)
    .option("--json", "print every figure as JSON")
    .option("--report <file.html>", "also write a page with every table and a calibration plot")
    .action(evaluate);
  withExamples(command, [
    "longhand evaluate labelled.jsonl",
    "longhand evaluate labelled.jsonl --model site.lhm --report evaluation.html",
    "longhand evaluate test.jsonl --classifier cos,lr --train training.jsonl",
    "longhand evaluate labelled.jsonl --classifier all --corpus notes/",
  ]);
}
