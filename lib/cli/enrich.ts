import { type Command, Option } from "commander";
import { addCounts, type Counts } from "../documents/fhir/counts.ts";
import { NOTE_EXTENSIONS, notePiecesOf } from "../documents/notes/note-format.ts";
import { someOf } from "../io/files.ts";
import { inFigures } from "../io/limits.ts";
import { addFindings, addProblems, emptyFindings } from "../review/report/findings.ts";
import { recipeOf } from "./batch/annotator-recipe.ts";
import { OWNER_ONLY, toFile } from "./batch/destination.ts";
import type { EnrichJob } from "./batch/enrich-task.ts";
import { reportOnlyFiles } from "./batch/report-only.ts";
import type { Result } from "./batch/result.ts";
import { type FhirBatchFlags, fhirFiles, runFhirBatch, withFhirFiles } from "./fhir-batch.ts";
import { type AnnotatorFlags, withAnnotatorOptions, withDataOption, withExamples } from "./options.ts";
import { printMessage } from "./terminal/exit.ts";
import { colours, counted } from "./terminal/output.ts";

interface Flags extends AnnotatorFlags, FhirBatchFlags {
  data?: string;
  report?: string;
  table?: true;
  tags?: true;
  allowRestricted?: true;
}

function summaryOf({ notes, resolved, uncertain, unknown, outcomes }: Counts): string {
  if (notes === 0) return "no notes were enriched: a note is a DocumentReference, Composition or DiagnosticReport";
  const found = `${inFigures(resolved)} resolved, ${inFigures(uncertain)} uncertain, ${inFigures(unknown)} unknown`;
  const unread = Object.entries(outcomes).flatMap(([outcome, count]) =>
    outcome === "read" ? [] : [`${inFigures(count)} ${outcome}`],
  );
  return `${counted(notes, "note")}: ${found}${unread.length > 0 ? `; narratives not read: ${unread.join(", ")}` : ""}`;
}

async function enrich(paths: string[], flags: Flags, command: Command): Promise<void> {
  const findings = emptyFindings();
  const onSkip = (message: string): void => {
    printMessage(message);
    findings.skippedFiles.push(message);
  };
  const files =
    flags.report === undefined
      ? fhirFiles(command, paths)
      : fhirFiles(command, paths, [flags.report], onSkip, NOTE_EXTENSIONS);
  const others = flags.report === undefined ? [] : await reportOnlyFiles(files, paths);
  const job: EnrichJob = {
    task: "enrich",
    annotator: await recipeOf(flags),
    allowRestricted: flags.allowRestricted === true,
    tags: flags.tags === true,
    report: flags.report !== undefined,
    table: flags.table && { colour: colours.isOn },
  };
  // Opened first, so that a path that cannot be written is known before the work.
  const report = flags.report === undefined ? undefined : toFile(flags.report, OWNER_ONLY);
  const onResult = (result: Result): void => {
    if (result.findings) addFindings(findings, result.findings);
    addProblems(findings, result.problems);
  };
  const counts = await runFhirBatch([...new Set(files).difference(new Set(others))], job, flags, onResult);
  if (others.length > 0) {
    printMessage(
      `read for the report only, since only FHIR can be enriched: ${someOf(others.map(({ path }) => path))}`,
    );
    addCounts(
      counts,
      await runFhirBatch(others, { ...job, isReportOnly: true }, { ...flags, out: undefined }, onResult, notePiecesOf),
    );
  }
  if (!flags.quiet && (counts.notes > 0 || !process.exitCode)) printMessage(summaryOf(counts));
  await report?.write(Buffer.from((await import("../review/report/enrich-report.ts")).enrichReport(counts, findings)));
  report?.close(true);
}

export function define(command: Command): void {
  withFhirFiles(command.description("add each abbreviation's expansion and CUI to FHIR notes"))
    .option("--tags", "tag each note with the conditions, drugs, procedures and tests that it names")
    .option("--report <file.html>", "also write a page with the counts, what was not read, and the marked notes")
    .addOption(new Option("--table", "print a table of what was found, in place of the resources").conflicts("out"))
    .option("--allow-restricted", "also read notes that are labelled restricted")
    .action(enrich);
  withDataOption(withAnnotatorOptions(command));
  withExamples(command, [
    "longhand enrich bundle.json > enriched.json",
    "longhand enrich --table bundle.json",
    "longhand enrich export/ --out enriched/ --report report.html",
    "longhand enrich < DocumentReference.ndjson.gz | gzip > enriched.ndjson.gz",
  ]);
}
