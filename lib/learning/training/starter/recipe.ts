import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../../../io/input-error.ts";
import type { LexiconEntry } from "../../../language/lexicon/lexicon.ts";
import { readLexicon } from "../../../language/lexicon/lexicon-file.ts";
import type { Blend } from "../../../language/model/model.ts";
import { readDataTable } from "../../../language/text/data-table.ts";
import { parseSectionNames, type SectionName } from "../../../language/text/section-names.ts";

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
export interface CorpusLabel {
  source: string;
  id: string;
  start: number;
  written: string;
  expansion: string;
}

export interface Recipe {
  sources: Source[];
  /** Where fitting starts from, and the weights that are not fitted. */
  blend: Blend;
  lexicon: LexiconEntry[];
  /** Further wordings and their CUIs, for long forms that notes give. */
  concepts: { expansion: string; cui: string }[];
  labels: CorpusLabel[];
  sections: SectionName[];
  errorProne: { written: string; rivals: string }[];
  wordLists: Record<string, string[]>;
}

/** Reads recipe.json and the data files beside it. */
export async function readRecipe(path: string): Promise<Recipe> {
  const beside = (name: string): Promise<string> => readFile(join(dirname(path), name), "utf8");
  const { sources, blend } = JSON.parse(await readFile(path, "utf8"));
  if (!Array.isArray(sources) || !blend) throw new InputError(`${path}: a recipe needs "sources" and "blend"`);
  const labels = readDataTable(await beside("corpus-labels.tsv"), ["source", "id", "start", "written", "expansion"]);
  const lists = readDataTable(await beside("word-lists.tsv"), ["list", "words"]);
  return {
    sources,
    blend,
    lexicon: await readLexicon(join(dirname(path), "lexicon.tsv")),
    concepts: readDataTable(await beside("concepts.tsv"), ["expansion", "cui"]),
    labels: labels.map((label) => ({ ...label, start: Number(label.start) })),
    sections: parseSectionNames(await beside("sections.tsv")),
    errorProne: readDataTable(await beside("error-prone.tsv"), ["written", "rivals"]),
    wordLists: Object.fromEntries(lists.map(({ list, words }) => [list, words.split(" ")])),
  };
}
