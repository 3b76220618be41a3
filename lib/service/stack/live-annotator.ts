import type { ObjectStore } from "../../io/stores/object-store.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import { createAnnotator } from "../../language/annotate/annotator.ts";
import type { SiteRule } from "../../language/annotate/settings.ts";
import { loadModel } from "../../language/model/load.ts";
import type { Model } from "../../language/model/model.ts";
import { ModelRegistry } from "../../language/model/registry.ts";
import type { Config } from "./config.ts";
import { followRegistry } from "./live-model.ts";
import { followRules } from "./live-rules.ts";
import type { Report } from "./telemetry.ts";
import { describeError } from "./telemetry.ts";

/** Returns a function that gives the annotator of the live model and rules, built anew only when they change. */
export async function liveAnnotator(
  config: Config,
  report: Report,
  openStore: (location: string) => Promise<ObjectStore>,
): Promise<() => Promise<Annotator>> {
  if (config.models === undefined) {
    const starter = createAnnotator(await loadModel(config.baseModel), config.annotator);
    return async () => starter;
  }
  const store = await openStore(config.models);
  const liveRules = followRules(store, report);
  const liveModel = followRegistry(
    new ModelRegistry(store),
    {
      damaged: (error) => report("ModelDamaged", { cause: describeError(error) }),
      unreachable: (error) => report("ModelUnreachable", { cause: describeError(error) }),
    },
    config.baseModel,
  );
  let built: { model: Model; rules: readonly SiteRule[]; annotator: Annotator } | undefined;
  return async (): Promise<Annotator> => {
    const [model, rules] = await Promise.all([liveModel(), liveRules()]);
    if (built?.model !== model || built.rules !== rules) {
      built = { model, rules, annotator: createAnnotator(model, { ...config.annotator, rules }) };
    }
    return built.annotator;
  };
}
