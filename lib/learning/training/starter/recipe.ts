import { glob, readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../../io/input-error.ts";
import type { LexiconEntry } from "../../../language/lexicon/lexicon.ts";
import { readLexicon } from "../../../language/lexicon/lexicon-file.ts";
import type { Blend } from "../../../language/model/model.ts";
import { readDataTable } from "../../../language/text/data-table.ts";
import { parseSectionNames, type SectionName } from "../../../language/text/section-names.ts";
import { startingDecision } from "./fit-decision.ts";
import { readSenseTables, type SenseTables } from "./senses.ts";
import { parseNotes, type TrainingNote } from "./training-notes.ts";

export interface Source {
  /** The corpus folder holds it as `<name>.jsonl.gz`. */
  name: string;
  tier: "A" | "B" | "C";
  /** How much one of its documents counts. */
  weight: number;
  /** Edited prose shows which words are ordinary; notes do not. */
  style: "notes" | "prose";
}

/** A mention in the corpus and its sense. The text stays in the corpus. */
interface CorpusLabel {
  source: string;
  id: string;
  start: number;
  written: string;
  expansion: string;
}

/** The training notes are cut into so many parts, by writer, and each is judged by a model of the others. */
export const FOLDS = 4;

export interface Recipe {
  sources: Source[];
  /** Where fitting starts from, and the weights that are not fitted. */
  blend: Blend;
  lexicon: LexiconEntry[];
  /** Further wordings and their CUIs, for long forms that notes give. */
  concepts: { expansion: string; cui: string }[];
  labels: CorpusLabel[];
  notes: TrainingNote[];
  senseTables: SenseTables;
  sections: SectionName[];
  errorProne: { written: string; rivals: string }[];
  wordLists: Record<string, string[]>;
}

/** One file holds one writer's notes. `contrived` gives the weights of such notes by the beginnings of their files' names. */
async function readNotes(folder: string, contrived: Record<string, number>): Promise<TrainingNote[]> {
  const paths = (await Array.fromAsync(glob(join(folder, "*.txt")))).sort();
  const files = await Promise.all(paths.map(async (path) => parseNotes(await readFile(path, "utf8"), path)));
  return files.flatMap((notes, n) => {
    const [, weight] = Object.entries(contrived).find(([name]) => basename(paths[n]).startsWith(name)) ?? [];
    const common = { isPartial: false, isContrived: weight !== undefined, fold: n % FOLDS, weight: weight ?? 1 };
    return notes.map((note) => ({ ...note, ...common }));
  });
}

/** Reads recipe.json and the data files beside it. */
export async function readRecipe(path: string): Promise<Recipe> {
  const beside = (name: string): Promise<string> => readFile(join(dirname(path), name), "utf8");
  const { sources, blend, decision = {}, contrived = {} } = JSON.parse(await readFile(path, "utf8"));
  if (!Array.isArray(sources) || !blend) throw new InputError(`${path}: a recipe needs "sources" and "blend"`);
  const labels = readDataTable(await beside("corpus-labels.tsv"), ["source", "id", "start", "written", "expansion"]);
  const lists: Record<string, string> = JSON.parse(await beside("word-lists.json"));
  return {
    sources,
    blend: { ...blend, decision: startingDecision(decision) },
    senseTables: await readSenseTables(dirname(path)),
    notes: await readNotes(join(dirname(path), "notes"), contrived),
    lexicon: await readLexicon(join(dirname(path), "lexicon.tsv")),
    concepts: readDataTable(await beside("concepts.tsv"), ["expansion", "cui"]),
    labels: labels.map((label) => ({ ...label, start: Number(label.start) })),
    sections: parseSectionNames(await beside("sections.tsv")),
    errorProne: readDataTable(await beside("error-prone.tsv"), ["written", "rivals"]),
    wordLists: Object.fromEntries(["honorifics", "labels", "doseUnits"].map((name) => [name, lists[name].split(" ")])),
  };
}
