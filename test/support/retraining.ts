import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHandler } from "../../functions/retrain.ts";
import { FolderStore } from "../../lib/io/stores/folder-store.ts";
import { createAnnotator } from "../../lib/language/annotate/annotator.ts";
import { ANY_FORM } from "../../lib/language/annotate/detect/forms.ts";
import { shortFormKey } from "../../lib/language/lexicon/short-form.ts";
import { compileModel, readDraft } from "../../lib/language/model/draft.ts";
import { loadModel } from "../../lib/language/model/load.ts";
import { ModelRegistry } from "../../lib/language/model/registry.ts";
import { createServices, type Services } from "../../lib/service/stack/services.ts";
import { environmentOf } from "./environment.ts";
import { keysOf } from "./object-store-contract.ts";
import { scratchFolder } from "./scratch-folder.ts";

export const SCHEDULE = JSON.parse(readFileSync("samples/events/retrain-schedule.json", "utf8"));
export const CHECK_SET = readFileSync("models/check-set.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const draft = readDraft(await loadModel());

/** The starter model with only the check set's forms and these, which trains several times faster. */
export function smallModel(...forms: string[]) {
  const kept = new Set([...forms, ...CHECK_SET.map(({ abbreviations }) => abbreviations[0].text)].map(shortFormKey));
  return compileModel({ ...draft, forms: draft.forms.filter(({ key }) => kept.has(key) || key === ANY_FORM.key) });
}

const BASE = smallModel("CABG");

/** The retrain function on folders. `settings` are the variables without `LONGHAND_`. */
export function retrainingSite(settings: Record<string, string> = {}, replacements: Partial<Services> = {}) {
  const folder = scratchFolder();
  const [notes, models] = ["notes", "models"].map((name) => new FolderStore(join(folder, name)));
  const basePath = join(folder, "base.lhm");
  writeFileSync(basePath, BASE);
  const variables = { NOTES: notes.address(""), MODELS: models.address(""), BASE_MODEL: basePath, ...settings };
  const metrics: string[] = [];
  const handler = createHandler(
    createServices(environmentOf(variables), {
      report: (metric) => metrics.push(metric),
      openStore: async (location) => (location === variables.NOTES ? notes : models),
      ...replacements,
    }),
  );
  const registry = new ModelRegistry(models);

  /** Keys are below `training/`, and `null` deletes. */
  async function change(objects: Record<string, string | Uint8Array | null>) {
    for (const [key, body] of Object.entries(objects)) {
      await (body === null ? notes.delete(`training/${key}`) : notes.put(`training/${key}`, body));
    }
  }

  return {
    notes,
    models,
    registry,
    basePath,
    metrics,
    handler,
    change,
    async retrain(objects = {}) {
      await change(objects);
      return handler(SCHEDULE);
    },
    /** What the live model resolves a form to in a text. */
    async reading(text: string, form: string) {
      const { current } = await registry.pointer();
      const model = await (current ? registry.load(current) : loadModel(basePath));
      const mentions = createAnnotator(model).annotate(text);
      return mentions.find((mention) => mention.text === form && mention.status === "resolved")?.expansion;
    },
    keys: (prefix: string) => keysOf(notes, prefix),
  };
}
