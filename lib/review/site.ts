import type { ObjectStore } from "../io/stores/object-store.ts";
import type { Annotator } from "../language/annotate/abbreviation.ts";
import { createAnnotator } from "../language/annotate/annotator.ts";
import type { SiteEntry } from "../language/lexicon/site-lexicon.ts";
import type { SiteRule } from "../language/lexicon/site-rule.ts";
import type { Model } from "../language/model/model.ts";
import { ModelRegistry } from "../language/model/registry.ts";
import { required } from "../service/stack/config.ts";
import { TRAINING } from "../service/stack/layout.ts";
import { followRegistry } from "../service/stack/live-model.ts";
import type { Services } from "../service/stack/services.ts";

export const SITE_RULES = "site-rules.csv";
export const SITE_LEXICON = `${TRAINING}lexicon/site-lexicon.csv`;

export const modelsOf = (services: Services): Promise<ObjectStore> =>
  services.openStore(required(services.config.models, "MODELS"));

const followed = new WeakMap<Services, () => Promise<Model>>();

export async function liveModelOf(services: Services): Promise<Model> {
  const registry = new ModelRegistry(await modelsOf(services));
  // The stack's own annotator reports these.
  const events = { damaged: (): void => {}, unreachable: (): void => {} };
  return followed.getOrInsertComputed(services, () => followRegistry(registry, events, services.config.baseModel))();
}

/** The annotator that the site would have with these rules. */
export async function annotatorWith(
  services: Services,
  { rules }: { rules: SiteRule[]; entries: SiteEntry[] },
): Promise<Annotator> {
  return createAnnotator(await liveModelOf(services), { ...services.config.annotator, rules });
}
