import { join } from "node:path";
import { FolderStore } from "../../io/stores/folder-store.ts";
import { type AnnotatorOptions, readSettings } from "../../language/annotate/open-annotator.ts";
import { loadModel } from "../../language/model/load.ts";
import { type Config, type Environment, LAMBDA_REPLY_BYTES, readConfig } from "../../service/stack/config.ts";

interface LocalOptions extends AnnotatorOptions {
  fhirServer?: string;
  writeBack?: boolean;
  companion?: boolean;
}

export interface StackOptions extends LocalOptions {
  /** The folder that stands in for the buckets and the queue. */
  data: string;
}

/** For work on this machine. The stack's own `LONGHAND_…` variables hold, but no state machine does. Options win. */
export async function localConfig(options: LocalOptions, environment: Environment): Promise<Config> {
  const { model, fhirServer, writeBack, companion } = options;
  const config = readConfig({
    ...environment,
    LONGHAND_BATCH_MACHINE: undefined,
    LONGHAND_RETRAIN_MACHINE: undefined,
    ...(model && { LONGHAND_BASE_MODEL: model }),
    ...(fhirServer && { LONGHAND_FHIR_BASE_URL: fhirServer }),
    ...(writeBack && { LONGHAND_WRITE_BACK: "on" }),
    ...(companion && { LONGHAND_WRITE_BACK: "companion" }),
  });
  const { annotator } = config;
  const { locale = annotator.locale, threshold = annotator.threshold, rules } = await readSettings(options);
  // So that a request which works here works when it is deployed.
  return { ...config, maxReplyBytes: LAMBDA_REPLY_BYTES, annotator: { locale, threshold, rules } };
}

/** The same with the data folder in place of every bucket. */
export async function folderConfig(options: StackOptions, environment: Environment): Promise<Config> {
  const { data, model } = options;
  // What was retrained from one base model must not answer for another.
  const models = model === undefined ? "models" : `models-${(await loadModel(model)).version}`;
  return localConfig(options, {
    ...environment,
    LONGHAND_NOTES: join(data, "notes"),
    LONGHAND_MODELS: join(data, models),
    LONGHAND_BASE_MODEL: undefined,
    LONGHAND_SOURCE_BUCKET: undefined,
  });
}

/** For work that may write to the folder. */
export async function dataFolderConfig(options: StackOptions, environment: Environment): Promise<Config> {
  const config = await folderConfig(options, environment);
  // Hidden from Git wherever it is made, since it comes to hold notes.
  const folder = new FolderStore(options.data);
  if (!(await folder.get(".gitignore"))) await folder.put(".gitignore", "*\n");
  return config;
}
