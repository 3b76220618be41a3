import type { Annotator } from "../../language/annotate/abbreviation.ts";
import { createAnnotator } from "../../language/annotate/annotator.ts";
import { type AnnotatorOptions, readSettings } from "../../language/annotate/open-annotator.ts";
import type { AnnotatorSettings } from "../../language/annotate/settings.ts";
import { readModelBytes, STARTER_MODEL_PATH } from "../../language/model/load.ts";
import { parseModel } from "../../language/model/model-file.ts";

/** An annotator as plain data. It is read once, so every thread has the same model whatever happens to the file. */
export interface AnnotatorRecipe {
  bytes: Uint8Array;
  name: string;
  settings: AnnotatorSettings;
}

export async function recipeOf(options: AnnotatorOptions): Promise<AnnotatorRecipe> {
  const name = options.model ?? STARTER_MODEL_PATH;
  return { settings: await readSettings(options), bytes: await readModelBytes(name), name };
}

export function annotatorFrom({ bytes, name, settings }: AnnotatorRecipe): Annotator {
  return createAnnotator(parseModel(bytes, name), settings);
}
