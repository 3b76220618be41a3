import { readSharedFile } from "../../io/shared-file.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import { createAnnotator } from "../../language/annotate/annotator.ts";
import { type AnnotatorOptions, readSettings } from "../../language/annotate/open-annotator.ts";
import { checkRules } from "../../language/annotate/rules.ts";
import type { AnnotatorSettings } from "../../language/annotate/settings.ts";
import { readModelBytes, STARTER_MODEL_PATH } from "../../language/model/load.ts";
import { parseModel } from "../../language/model/model-file.ts";
import type { SiteParts } from "./site-recipe.ts";

/** An annotator as plain data. It is read once, so every thread has the same model whatever happens to the file. */
export interface AnnotatorRecipe {
  bytes: Uint8Array;
  name: string;
  settings: AnnotatorSettings;
  site?: SiteParts;
}

/** All threads read this one copy. */
async function sharedModelBytes(name: string): Promise<Uint8Array> {
  const read = await readSharedFile(name).catch(() => undefined);
  if (read) return read;
  // It is in S3 or a pipe, or else this says what is wrong.
  const bytes = await readModelBytes(name);
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

export async function recipeOf(options: AnnotatorOptions & { data?: string }): Promise<AnnotatorRecipe> {
  const { data, model: name = STARTER_MODEL_PATH } = options;
  if (data !== undefined) {
    const read = await (await import("./site-recipe.ts")).readSite({ ...options, data });
    return { ...read, bytes: await sharedModelBytes(read.name) };
  }
  const [settings, bytes] = [await readSettings(options), await sharedModelBytes(name)];
  if (settings.rules?.some(({ action }) => action === "forbid")) checkRules(parseModel(bytes, name), settings.rules);
  return { settings, bytes, name };
}

export async function annotatorFrom({ bytes, name, settings, site }: AnnotatorRecipe): Promise<Annotator> {
  const model = parseModel(bytes, name);
  if (!site) return createAnnotator(model, settings);
  return (await import("./site-recipe.ts")).siteAnnotator(model, settings, site);
}
