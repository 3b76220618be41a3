import { type Command, Option } from "commander";
import type { Piece } from "../documents/fhir/pieces.ts";
import { COPY_PAGE_START } from "../documents/notes/note-copy.ts";
import { NOTE_EXTENSIONS, notePiecesOf } from "../documents/notes/note-format.ts";
import type { ByteSource } from "../io/bytes.ts";
import { listFiles } from "../io/files.ts";
import { lineBlocks } from "../io/lines.ts";
import { COPY_FORMATS, type CopyFormat } from "../language/views/reading-copy.ts";
import type { AnnotateJob } from "./batch/annotate-task.ts";
import { recipeOf } from "./batch/annotator-recipe.ts";
import { assertSafeToWrite, toStandardOutput } from "./batch/destination.ts";
import { runBatch } from "./batch/run-batch.ts";
import {
  type AnnotatorFlags,
  withAnnotatorOptions,
  withDataOption,
  withExamples,
  withThreadsOption,
} from "./options.ts";
import { printMessage } from "./terminal/exit.ts";
import { colours, print } from "./terminal/output.ts";

interface Flags extends AnnotatorFlags {
  data?: string;
  jsonl?: true;
  json?: true;
  csv?: true;
  expand?: true;
  readingCopy?: CopyFormat;
  alternatives?: true;
  allowRestricted?: true;
  threads?: number;
}

function formatOf({ jsonl, json, csv, expand, readingCopy }: Flags): AnnotateJob["format"] {
  if (csv) return "csv";
  if (jsonl || json) return expand || readingCopy ? "text-json" : "json";
  return expand || readingCopy ? "text" : "table";
}

async function* blocksOfLines(source: ByteSource, name: string): AsyncGenerator<Piece> {
  for await (const block of lineBlocks(source, name)) yield { name, ...block };
}

async function annotate(paths: string[], flags: Flags): Promise<void> {
  const files = listFiles(paths, flags.jsonl ? [".jsonl", ".ndjson"] : NOTE_EXTENSIONS, printMessage);
  assertSafeToWrite(files, []);
  const isTerminal = process.stdout.isTTY === true;
  const job: AnnotateJob = {
    task: "annotate",
    annotator: await recipeOf(flags),
    format: formatOf(flags),
    readingCopy: flags.readingCopy,
    alternatives: flags.alternatives === true,
    allowRestricted: flags.allowRestricted === true,
    colour: colours.isOn,
    isTerminal,
  };
  if (flags.csv) await print((await import("./terminal/mention-csv.ts")).csvHeader(job.alternatives));
  if (job.format === "text" && job.readingCopy === "html") await print(COPY_PAGE_START);
  await runBatch({
    files,
    job,
    split: flags.jsonl ? blocksOfLines : notePiecesOf,
    destinations: toStandardOutput(),
    threads: flags.threads,
    showsProgress: !isTerminal,
  });
}

export function define(command: Command): void {
  command
    .description("list the abbreviations in notes")
    .argument(
      "[path...]",
      "text, HTML, CDA, RTF, Word, PDF, FHIR or JSON Lines files, or folders (default: standard input)",
    )
    .option("--jsonl", "read {id, text} lines and write {id, abbreviations} lines")
    .option("--json", "write one {id, abbreviations} line for each narrative")
    .addOption(new Option("--csv", "write CSV, one row for each abbreviation").conflicts(["json", "expand"]))
    .addOption(new Option("--expand", "print the note with resolved expansions inline").conflicts("alternatives"))
    .addOption(
      new Option("--reading-copy <format>", "print the note with each sense spelled out once and each doubt marked")
        .choices(COPY_FORMATS)
        .conflicts(["csv", "expand", "alternatives"]),
    )
    .option("--alternatives", "also list the other senses of each abbreviation, best first")
    .option("--allow-restricted", "also read notes that are labelled restricted")
    .action(annotate);
  withThreadsOption(withDataOption(withAnnotatorOptions(command)));
  withExamples(command, [
    'echo "Pt is 98% on RA" | longhand annotate',
    "longhand annotate --reading-copy text note.txt",
    "longhand annotate bundle.json letter.pdf",
    "longhand annotate --csv notes/ > abbreviations.csv",
    "longhand annotate --jsonl --alternatives notes.jsonl",
  ]);
}
