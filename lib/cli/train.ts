import type { Command } from "commander";
import { type Problem, problemOf } from "../documents/fhir/counts.ts";
import type { NoteFileOptions } from "../documents/notes/note-file.ts";
import { NOTE_EXTENSIONS } from "../documents/notes/note-format.ts";
import { openBytes } from "../io/bytes.ts";
import { type InputFile, listFiles, nameOf } from "../io/files.ts";
import { InputError } from "../io/input-error.ts";
import { openSiteLexicon } from "../language/lexicon/site-lexicon.ts";
import { loadModel, STARTER_MODEL_PATH } from "../language/model/load.ts";
import { LABELLED_EXTENSIONS, readLabelledSamples } from "../learning/training/labelled-samples.ts";
import { fitSiteModel, type TrainedModel, type TrainingReport } from "../learning/training/site/fit.ts";
import { Harvest } from "../learning/training/site/harvest.ts";
import { NoteHarvester } from "../learning/training/site/note-harvester.ts";
import { harvestConcepts, harvestLabelled, harvestLexicon } from "../learning/training/site/object-harvest.ts";
import { searchModel } from "../learning/training/site/search-model.ts";
import { assertSafeToWrite, toFile } from "./batch/destination.ts";
import { withExamples, withModelOption } from "./options.ts";
import { EXIT, printMessage, reportProblem } from "./terminal/exit.ts";
import { formatTable, percent, print } from "./terminal/output.ts";
import { type Progress, startProgress } from "./terminal/progress.ts";

interface TrainFlags {
  out: string;
  model?: string;
  notes?: string[];
  labelled?: string[];
  lexicon?: string[];
  allowRestricted?: true;
  json?: true;
}

const MOST_DISPUTES_SHOWN = 10;

function describe(report: TrainingReport, out: string): string {
  const { concepts, unknown } = report;
  const counts = Object.entries({
    "notes read": report.notes,
    "long forms learned from": report.longForms,
    "mentions learned from": report.mentions,
    "labels learned from": report.labelled,
    "corrections left out, whose wording may name someone": report.withheld ?? 0,
    "lexicon entries read": report.lexiconEntries,
    "short forms added": report.addedForms,
    "senses added": report.addedSenses,
    "CUIs filled": concepts.filled,
    "CUIs confirmed": concepts.confirmed,
    "senses coded": concepts.coded,
    "CUIs disputed": concepts.disputed.length,
  }).flatMap(([name, count]) => (count > 0 ? [[name, String(count)]] : []));
  const table = (title: string, rows: string[][]): string =>
    rows.length > 0 ? `\n${title}\n${formatTable(rows)}` : "";
  return [
    `Wrote model ${report.version} to ${out}\n${formatTable(counts)}`,
    table(
      "Frequent unknown abbreviations, their share of notes, and guesses to check before adding them to a lexicon:",
      unknown.map((form) => [form.abbreviation, percent(form.share), form.suggestions.join("; ")]),
    ),
    table(
      "CUIs that were kept although MRCONSO gives the wording others (--json lists them all):",
      concepts.disputed
        .slice(0, MOST_DISPUTES_SHOWN)
        .map(({ abbreviation, expansion, cui, candidates }) => [abbreviation, expansion, cui, candidates.join(" ")]),
    ),
  ].join("");
}

type TrainingFiles = Record<"notes" | "labelled" | "lexicons", InputFile[]>;

/** A bad lexicon or label stops the run, since the model would be wrong. A bad note is reported and passed over. */
async function learn(files: TrainingFiles, flags: TrainFlags, progress: Progress): Promise<TrainedModel> {
  const open = async function* (path: string): AsyncGenerator<Buffer> {
    for await (const chunk of openBytes(path)) {
      progress.advance(chunk.length);
      yield chunk;
    }
  };
  const onProblem = (problem: Problem): void => {
    progress.stop();
    reportProblem(problem);
  };
  const passOver = (error: unknown): void => onProblem(problemOf(error));
  const options: NoteFileOptions = { allowRestricted: flags.allowRestricted, onProblem };
  const base = await loadModel(flags.model);
  const harvest = new Harvest();
  const lexicons = await Promise.all(files.lexicons.map(({ path }) => openSiteLexicon(open(path), nameOf(path))));
  for (const lexicon of lexicons) if (lexicon.kind !== "mrconso") await harvestLexicon(harvest, lexicon);
  for (const { path } of files.labelled) await harvestLabelled(harvest, readLabelledSamples(open(path), nameOf(path)));
  const search = searchModel(base, harvest);
  for (const lexicon of lexicons) if (lexicon.kind === "mrconso") await harvestConcepts(harvest, lexicon, search);
  const harvester = new NoteHarvester(search, harvest);
  for (const { path } of files.notes) await harvester.read(open(path), nameOf(path), options).catch(passOver);
  if (harvest.isEmpty) throw new InputError("the input holds nothing to learn from, so no model was written");
  return fitSiteModel(base, harvest, search);
}

async function train(flags: TrainFlags, command: Command): Promise<void> {
  if (!flags.notes && !flags.labelled && !flags.lexicon) {
    command.error("error: give at least one of --notes, --labelled and --lexicon", { exitCode: EXIT.usage });
  }
  const files: TrainingFiles = {
    notes: flags.notes ? listFiles(flags.notes, NOTE_EXTENSIONS, printMessage) : [],
    labelled: flags.labelled ? listFiles(flags.labelled, LABELLED_EXTENSIONS, printMessage) : [],
    lexicons: flags.lexicon ? listFiles(flags.lexicon, undefined, printMessage) : [],
  };
  const inputs = Object.values(files).flat();
  assertSafeToWrite([...inputs, { path: STARTER_MODEL_PATH }], [flags.out]);
  const size = inputs.reduce((sum, file) => sum + file.size, 0);
  const progress = await startProgress("training", size);
  const { bytes, report } = await learn(files, flags, progress).finally(progress.stop);
  const destination = toFile(flags.out, 0o666);
  try {
    await destination.write(bytes);
  } catch (error) {
    destination.close(false);
    throw error;
  }
  destination.close(true);
  await print(flags.json ? `${JSON.stringify(report)}\n` : describe(report, flags.out));
}

export function define(command: Command): void {
  command
    .description("learn a site's own shorthand on top of a model")
    .requiredOption("--out <file>", "where to write the new model")
    .option("--notes <path...>", "unlabelled notes, as files or folders, in any form that annotate reads")
    .option("--labelled <path...>", "labelled samples, labelled documents or CASI rows")
    .option("--lexicon <path...>", "CSV or TSV of abbreviation, expansion, cui; the Meta-Inventory; LRABR; MRCONSO.RRF")
    .option("--allow-restricted", "also learn from notes that are labelled restricted")
    .option("--json", "print the report as JSON")
    .action(train);
  withModelOption(command);
  withExamples(command, [
    "longhand train --notes export/ --lexicon ours.csv --out site.lhm",
    "longhand train --labelled corrections.jsonl --lexicon MRCONSO.RRF --out site.lhm",
  ]);
}
