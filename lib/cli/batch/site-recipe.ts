// `--data`: a batch reads as `serve` does on the same folder.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../io/input-error.ts";
import { FolderStore } from "../../io/stores/folder-store.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import { createAnnotator } from "../../language/annotate/annotator.ts";
import { checkRules } from "../../language/annotate/rules.ts";
import type { AnnotatorSettings } from "../../language/annotate/settings.ts";
import type { SiteEntry } from "../../language/lexicon/site-lexicon.ts";
import { STARTER_MODEL_PATH } from "../../language/model/load.ts";
import type { Model } from "../../language/model/model.ts";
import { ModelRegistry } from "../../language/model/registry.ts";
import { required } from "../../service/stack/config.ts";
import { Corrections } from "../../service/stack/corrections.ts";
import { followSite, withPending } from "../../service/stack/site.ts";
import type { Report } from "../../service/stack/telemetry.ts";
import { folderConfig, type StackOptions } from "../local-stack/local-config.ts";
import { printMessage } from "../terminal/exit.ts";

/** What a data folder adds to a model and its settings. */
export interface SiteParts {
  /** The lexicon's rows that the model has not learned. */
  pending: SiteEntry[];
  /** The folder that holds the corrections. */
  notes: string;
}

const openFolder = async (path: string): Promise<FolderStore> => new FolderStore(path);

/** Any other fault stops the command, with its own message. */
const tellOfDamage: Report = (metric, fields) => {
  if (metric === "ModelDamaged") printMessage(`${fields?.cause}; an earlier model reads in its place`);
};

export async function readSite(
  options: StackOptions,
): Promise<{ name: string; settings: AnnotatorSettings; site: SiteParts }> {
  const { data } = options;
  const config = await folderConfig(options, process.env);
  const [models, notes] = [required(config.models, "MODELS"), required(config.notes, "NOTES")];
  // `serve` makes only the .gitignore until something is taught.
  if (![models, notes, join(data, ".gitignore")].some((path) => existsSync(path))) {
    throw new InputError(`${data}: no such data folder. Name the one that "longhand serve" shows`);
  }
  const { model, pending, settings, rules } = await (await followSite(config, tellOfDamage, openFolder))();
  checkRules(model, rules);
  const published = await new ModelRegistry(await openFolder(models)).soundAddressOf(model.version);
  const name = published ?? options.model ?? STARTER_MODEL_PATH;
  return { name, settings, site: { pending, notes } };
}

export async function siteAnnotator(
  live: Model,
  settings: AnnotatorSettings,
  { pending, notes }: SiteParts,
): Promise<Annotator> {
  // They are listed only here, and that failure is thrown.
  const corrections = await new Corrections(new FolderStore(notes), () => {}).listed();
  return corrections.over(createAnnotator(await withPending(live, pending), settings));
}
