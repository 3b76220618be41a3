import { access } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../../io/input-error.ts";
import { readRecords } from "../../../io/lines.ts";
import type { Source } from "./recipe.ts";

export interface CorpusDocument {
  id: string;
  text: string;
  source: Source;
}

/** Calls `visit` for each document, in the same order every time. */
export type Corpus = (visit: (document: CorpusDocument) => void) => Promise<void>;

export async function openCorpus(
  folder: string,
  sources: readonly Source[],
  onSource: () => void = () => {},
): Promise<Corpus> {
  const pathOf = ({ name }: Source): string => join(folder, `${name}.jsonl.gz`);
  for (const path of sources.map(pathOf)) {
    await access(path).catch(() => {
      throw new InputError(`${path}: the recipe names this source, and the corpus folder lacks it`);
    });
  }
  return async (visit) => {
    for (const source of sources) {
      for await (const { value } of readRecords(pathOf(source))) visit({ ...(value as CorpusDocument), source });
      onSource();
    }
  };
}
