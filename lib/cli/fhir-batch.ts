// What `enrich` and `strip` share: FHIR files in, the same files out.
import type { Command } from "commander";
import { addCounts, type Counts, emptyCounts } from "../documents/fhir/counts.ts";
import { FHIR_EXTENSIONS, piecesOf } from "../documents/fhir/pieces.ts";
import { type InputFile, listFiles, STANDARD_INPUT } from "../io/files.ts";
import { assertSafeToWrite, pathIn, toFolder, toStandardOutput } from "./batch/destination.ts";
import type { Result } from "./batch/result.ts";
import { type Batch, runBatch } from "./batch/run-batch.ts";
import type { Job } from "./batch/task.ts";
import { withThreadsOption } from "./options.ts";
import { printMessage } from "./terminal/exit.ts";

export interface FhirBatchFlags {
  out?: string;
  threads?: number;
  quiet?: true;
}

export function withFhirFiles(command: Command): Command {
  command
    .argument("[path...]", "FHIR JSON, NDJSON or XML files, also gzipped, or folders (default: standard input)")
    .option("--out <folder>", "write each file to this folder, under its own name")
    .option("--quiet", "print no progress and no summary");
  return withThreadsOption(command);
}

/** Lists the inputs, once it is sure that neither their results nor `otherTargets` would overwrite one. */
export function fhirFiles(
  command: Command,
  paths: string[],
  otherTargets: readonly string[] = [],
  onSkip: (message: string) => void = printMessage,
  extensions: readonly string[] = FHIR_EXTENSIONS,
): InputFile[] {
  const { out, model, rules } = command.opts<FhirBatchFlags & { model?: string; rules?: string }>();
  const files = listFiles(paths, extensions, onSkip);
  if (out !== undefined && files.some(({ path }) => path === STANDARD_INPUT)) {
    command.error("error: --out needs files to name its results after; redirect standard output instead");
  }
  const settings = [model, rules].flatMap((path) => (path === undefined ? [] : [{ path }]));
  const targets = out === undefined ? [] : files.map((file) => pathIn(out, file));
  assertSafeToWrite([...files, ...settings], [...targets, ...otherTargets]);
  return files;
}

export async function runFhirBatch(
  files: readonly InputFile[],
  job: Job,
  { out, threads, quiet }: FhirBatchFlags,
  onResult?: (result: Result) => void,
  split: Batch["split"] = piecesOf,
): Promise<Counts> {
  const counts = emptyCounts();
  await runBatch({
    files,
    job,
    split,
    destinations: out === undefined ? toStandardOutput() : toFolder(out),
    threads,
    showsProgress: !quiet && (out !== undefined || !process.stdout.isTTY),
    onResult(result): void {
      if (result.counts) addCounts(counts, result.counts);
      onResult?.(result);
    },
  });
  return counts;
}
