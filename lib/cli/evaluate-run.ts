import { problemOf } from "../documents/fhir/counts.ts";
import { NOTE_EXTENSIONS } from "../documents/notes/note-format.ts";
import { openBytes } from "../io/bytes.ts";
import { type InputFile, listFiles, nameOf } from "../io/files.ts";
import { InputError } from "../io/input-error.ts";
import { createAnnotator } from "../language/annotate/annotator.ts";
import { readSettings } from "../language/annotate/open-annotator.ts";
import { loadModel } from "../language/model/load.ts";
import type { FormRecord } from "../language/model/model.ts";
import { unpackStrings } from "../language/model/string-table.ts";
import type { ClassifierName } from "../learning/evaluation/baselines/classifier-names.ts";
import { loadKnowledge } from "../learning/evaluation/baselines/knowledge.ts";
import { evaluateModel } from "../learning/evaluation/evaluate-model.ts";
import { createGoldReader, type GoldSample } from "../learning/evaluation/gold-senses.ts";
import { readSenseList } from "../learning/evaluation/sense-list.ts";
import {
  calibrationTable,
  classifierTables,
  detailTables,
  headlineTable,
  modelParts,
  type Table,
} from "../learning/evaluation/tables.ts";
import {
  isDocument,
  LABELLED_EXTENSIONS,
  type Labelled,
  readLabelled,
  samplesOf,
} from "../learning/training/labelled-samples.ts";
import { readSiteNotes } from "../learning/training/site/site-notes.ts";
import { classifierReport, modelReport } from "../review/report/evaluation-report.ts";
import { assertSafeToWrite, OWNER_ONLY, toFile } from "./batch/destination.ts";
import type { AnnotatorFlags } from "./options.ts";
import { printMessage, reportProblem } from "./terminal/exit.ts";
import { colours, formatTable, print } from "./terminal/output.ts";
import { type Progress, startProgress } from "./terminal/progress.ts";

export interface EvaluateFlags extends AnnotatorFlags {
  classifier?: ClassifierName[];
  train?: string[];
  corpus?: string[];
  folds: number;
  senses?: string;
  top: number;
  json?: true;
  report?: string;
}

interface Inputs {
  test: InputFile[];
  training?: InputFile[];
  corpus?: InputFile[];
}

interface Result {
  figures: object;
  tables: Table[];
  page(sources: string[]): string;
}

/** Raised when the meaning of a field of `--json` changes. */
const JSON_FORMAT = 1;
const CONDITIONS_WITH_CORPUS = 4;

export async function runEvaluation(paths: string[], flags: EvaluateFlags): Promise<void> {
  const inputs: Inputs = {
    test: listFiles(paths, LABELLED_EXTENSIONS, printMessage),
    training: flags.train && listFiles(flags.train, LABELLED_EXTENSIONS, printMessage),
    corpus: flags.corpus && listFiles(flags.corpus, NOTE_EXTENSIONS, printMessage),
  };
  const settings = [flags.model, flags.rules, flags.senses].flatMap((path) => (path ? [{ path }] : []));
  assertSafeToWrite(
    [inputs.test, inputs.training ?? [], inputs.corpus ?? [], settings].flat(),
    flags.report ? [flags.report] : [],
  );
  // Opened first, so that a path that cannot be written costs no work.
  const report = flags.report ? toFile(flags.report, OWNER_ONLY) : undefined;
  let result: Result | undefined;
  try {
    result = await (flags.classifier
      ? scoreClassifiers(flags.classifier, inputs, flags)
      : scoreModel(inputs.test, flags));
    await report?.write(Buffer.from(result.page(inputs.test.map(({ relativePath }) => nameOf(relativePath)))));
  } finally {
    report?.close(result !== undefined);
  }
  if (flags.json) await print(`${JSON.stringify({ format: JSON_FORMAT, ...result.figures }, undefined, 2)}\n`);
  else await print(result.tables.map((table) => formatTitled(table, flags.top)).join("\n"));
}

async function readAll(files: InputFile[]): Promise<Labelled[]> {
  const items: Labelled[] = [];
  for (const { path } of files) for await (const item of readLabelled(path)) items.push(item);
  return items;
}

const noLabels = (files: InputFile[]): InputError =>
  new InputError(`${files.map(({ path }) => nameOf(path)).join(", ")}: no labelled mentions`);

async function scoreModel(files: InputFile[], flags: EvaluateFlags): Promise<Result> {
  const model = await loadModel(flags.model);
  const annotator = createAnnotator(model, await readSettings(flags));
  const listed = flags.senses ? await readSenseList(flags.senses) : [];
  const items = await readAll(files);
  const rows = items.flatMap((item) => (isDocument(item) ? [] : item));
  const samples = rows.length > 0 ? createGoldReader(listed, await loadKnowledge())(rows) : [];
  const documents = items.filter(isDocument);
  if (samples.length + documents.length === 0) throw noLabels(files);
  const isCoded = items.flatMap(samplesOf).some(({ cuis }) => cuis);
  const forms = isCoded ? unpackStrings(model.forms).map((form): FormRecord => JSON.parse(form)) : [];
  const knownCuis = new Set(forms.flatMap(({ senses }) => senses.flatMap(({ cui }) => cui ?? [])));
  const figures = evaluateModel(annotator, { samples, documents, listed }, knownCuis);
  const tables = modelParts(figures).flatMap((part) => [
    headlineTable(part),
    calibrationTable(part.scores),
    ...detailTables(part.scores),
  ]);
  return { figures, tables, page: (sources) => modelReport(figures, sources) };
}

async function scoreClassifiers(classifiers: ClassifierName[], inputs: Inputs, flags: EvaluateFlags): Promise<Result> {
  const { evaluateClassifiers } = await import("../learning/evaluation/evaluate-classifiers.ts");
  const knowledge = await loadKnowledge();
  const toGold = createGoldReader(flags.senses ? await readSenseList(flags.senses) : [], knowledge);
  const samplesIn = async (files: InputFile[]): Promise<GoldSample[]> => {
    const samples = toGold((await readAll(files)).flatMap(samplesOf));
    if (samples.length === 0) throw noLabels(files);
    return samples;
  };
  using progress = await startProgress("Evaluating", classifiers.length * (inputs.corpus ? CONDITIONS_WITH_CORPUS : 1));
  const figures = await evaluateClassifiers(await samplesIn(inputs.test), {
    classifiers,
    knowledge,
    folds: flags.folds,
    training: inputs.training && (await samplesIn(inputs.training)),
    corpus: inputs.corpus && notesIn(inputs.corpus, progress),
    onProgress: () => progress.advance(1),
  });
  return { figures, tables: classifierTables(figures), page: (sources) => classifierReport(figures, sources) };
}

async function* notesIn(files: InputFile[], progress: Progress): AsyncGenerator<string> {
  for (const { path } of files) {
    try {
      for await (const { text } of readSiteNotes(openBytes(path), nameOf(path), { onProblem: reportProblem })) {
        progress.advance(0);
        yield text;
      }
    } catch (error) {
      reportProblem(problemOf(error));
    }
  }
}

function formatTitled({ title, headings, rows, firstFigure, ranked }: Table, top: number): string {
  const shown = [headings, ...(ranked ? rows.slice(0, top) : rows)];
  const widths = headings.map((_, column) => shown.reduce((most, row) => Math.max(most, row[column].length), 0));
  const aligned = shown.map((row) =>
    row.map((cell, column) => (column < firstFigure ? cell : cell.padStart(widths[column]))),
  );
  const body = formatTable(aligned, (cell, row) => (row === 0 ? colours.dim(cell) : cell));
  const hidden = rows.length + 1 - shown.length;
  return `${colours.bold(title)}\n${body}${hidden > 0 ? colours.dim(`and ${hidden} more; see --top\n`) : ""}`;
}
