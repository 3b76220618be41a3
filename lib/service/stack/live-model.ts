import { InputError } from "../../io/input-error.ts";
import { rechecked } from "../../io/stores/recheck.ts";
import { loadModel } from "../../language/model/load.ts";
import type { Model } from "../../language/model/model.ts";
import type { ModelRegistry } from "../../language/model/registry.ts";

export interface LiveModelEvents {
  /** A version or the pointer is missing or damaged, and an older model serves. Repeats at each look until mended. */
  damaged(error: InputError): void;
  /** The registry did not answer, and any model in memory goes on serving. */
  unreachable(error: unknown): void;
  /** A version is about to be loaded, so that what goes with it can be fetched meanwhile. */
  loading?(version: string): void;
}

/** Returns a function that gives the model that the registry's pointer names, loading each version once. */
export function followRegistry(
  registry: ModelRegistry,
  events: LiveModelEvents,
  baseModel?: string,
): () => Promise<Model> {
  let loaded: { version: string | undefined; model: Model } | undefined;

  async function load(version: string | undefined): Promise<Model> {
    if (version === undefined)
      return (baseModel ? undefined : await registry.loadQuickly(undefined)) ?? loadModel(baseModel);
    events.loading?.(version);
    return (await registry.loadQuickly(version)) ?? registry.load(version);
  }

  async function use(version: string | undefined): Promise<Model> {
    if (!loaded || loaded.version !== version) loaded = { version, model: await load(version) };
    return loaded.model;
  }

  function reportDamage(error: unknown): undefined {
    if (!(error instanceof InputError)) throw error;
    events.damaged(error);
  }

  return rechecked(async () => {
    if (!(loaded || baseModel)) registry.readAhead();
    const pointer = await registry.pointer().catch(reportDamage);
    for (const version of pointer ? [pointer.current, pointer.previous] : [loaded?.version]) {
      if (version === undefined) break;
      const model = await use(version).catch(reportDamage);
      if (model) return model;
    }
    return use(undefined);
  }, events.unreachable);
}
