import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { rechecked } from "../../io/stores/recheck.ts";
import type { SiteRule } from "../../language/annotate/settings.ts";
import { describeError, type Report } from "./telemetry.ts";

/** In the models bucket, beside the pointer. */
const SITE_RULES_KEY = "site-rules.csv";

/** Returns a function that gives the site's rules: the same list, until their object changes. */
export function followRules(store: ObjectStore, report: Report): () => Promise<readonly SiteRule[]> {
  let loaded: { etag?: string; rules: SiteRule[] } | undefined;
  return rechecked(async () => {
    try {
      const object = await store.get(SITE_RULES_KEY);
      if (loaded && loaded.etag === object?.etag) return loaded.rules;
      const rules = object
        ? await (await import("../../language/lexicon/site-rules.ts")).parseSiteRules([object.bytes], SITE_RULES_KEY)
        : [];
      loaded = { etag: object?.etag, rules };
    } catch (error) {
      report(error instanceof InputError ? "RulesDamaged" : "ModelUnreachable", { cause: describeError(error) });
      // A cold function fails instead: with no rules it would write the senses that the site has forbidden.
      if (!loaded) throw error;
    }
    return loaded.rules;
  });
}
