import { type Command, Option } from "commander";
import type { Piece } from "../documents/fhir/pieces.ts";
import { type ByteSource, collect } from "../io/bytes.ts";
import { listFiles } from "../io/files.ts";
import { lineBlocks } from "../io/lines.ts";
import { utf8Chunks } from "../io/text.ts";
import type { AnnotateJob } from "./batch/annotate-task.ts";
import { readRecipe } from "./batch/annotator-recipe.ts";
import { assertSafeToWrite, toStandardOutput } from "./batch/destination.ts";
import { runBatch } from "./batch/run-batch.ts";
import { type AnnotatorFlags, withAnnotatorOptions, withExamples, withThreadsOption } from "./options.ts";
import { colours, print } from "./output.ts";

interface Flags extends AnnotatorFlags {
  jsonl?: true;
  json?: true;
  csv?: true;
  expand?: true;
  alternatives?: true;
  threads?: number;
}

function formatOf({ jsonl, json, csv, expand }: Flags): AnnotateJob["format"] {
  if (csv) return "csv";
  if (jsonl || json) return expand ? "expanded-json" : "json";
  return expand ? "expanded" : "table";
}

async function* wholeFile(source: ByteSource, name: string): AsyncGenerator<Piece> {
  yield { name, bytes: await collect(utf8Chunks(source, name), name) };
}

async function* blocksOfLines(source: ByteSource, name: string): AsyncGenerator<Piece> {
  for await (const block of lineBlocks(source, name)) yield { name, ...block };
}

async function annotate(paths: string[], flags: Flags): Promise<void> {
  const files = listFiles(paths, flags.jsonl ? [".jsonl", ".ndjson"] : [".txt", ".text", ".md"]);
  assertSafeToWrite(files, []);
  const isTerminal = process.stdout.isTTY === true;
  const job: AnnotateJob = {
    task: "annotate",
    annotator: await readRecipe(flags),
    format: formatOf(flags),
    alternatives: flags.alternatives === true,
    colour: colours.isOn,
    isTerminal,
  };
  if (flags.csv) await print((await import("./mention-csv.ts")).csvHeader(job.alternatives));
  await runBatch({
    files,
    job,
    split: flags.jsonl ? blocksOfLines : wholeFile,
    destinations: toStandardOutput(),
    threads: flags.threads,
    showsProgress: !isTerminal,
  });
}

export function define(command: Command): void {
  command
    .description("list the abbreviations in plain notes")
    .argument("[path...]", "text files, one note each, or folders of them (default: standard input)")
    .option("--jsonl", "read {id, text} lines and write {id, abbreviations} lines")
    .option("--json", "write one {id, abbreviations} line for each file")
    .addOption(new Option("--csv", "write CSV, one row for each abbreviation").conflicts(["json", "expand"]))
    .addOption(new Option("--expand", "print the note with resolved expansions inline").conflicts("alternatives"))
    .option("--alternatives", "add every other sense, best first")
    .action(annotate);
  withThreadsOption(withAnnotatorOptions(command));
  withExamples(command, [
    'echo "Pt is 98% on RA" | longhand annotate',
    "longhand annotate --expand note.txt",
    "longhand annotate --csv notes/ > abbreviations.csv",
    "longhand annotate --jsonl --alternatives notes.jsonl",
  ]);
}
