import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../io/input-error.ts";
import { readRecords } from "../../../io/lines.ts";
import type { Source } from "./recipe.ts";

interface CorpusDocument {
  id: string;
  text: string;
  source: Source;
}

/** Calls `visit` for each document, in the same order every time. */
export type Corpus = (visit: (document: CorpusDocument) => void) => Promise<void>;

/** Each source is in the first of the folders that has it. */
export function openCorpus(
  folders: readonly string[],
  sources: readonly Source[],
  onSource: () => void = () => {},
): Corpus {
  const paths = sources.map(({ name }) => {
    const path = folders.map((folder) => join(folder, `${name}.jsonl.gz`)).find(existsSync);
    if (!path) throw new InputError(`${name}.jsonl.gz: the recipe names this source, and no corpus folder has it`);
    return path;
  });
  return async (visit) => {
    for (const [n, source] of sources.entries()) {
      for await (const { value } of readRecords(paths[n])) visit({ ...(value as CorpusDocument), source });
      onSource();
    }
  };
}
