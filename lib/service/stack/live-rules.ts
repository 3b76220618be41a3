import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { rechecked } from "../../io/stores/recheck.ts";
import type { SiteRule } from "../../language/annotate/settings.ts";
import { describeError, type Report } from "./telemetry.ts";

/** In the models bucket, beside the pointer. */
const SITE_RULES_KEY = "site-rules.csv";

/** Returns a function that gives the site's rules: the same list, until their object changes. */
export function followRules(store: ObjectStore, report: Report): () => Promise<readonly SiteRule[]> {
  let etag: string | undefined;
  return rechecked<readonly SiteRule[]>(
    async (last) => {
      const object = await store.get(SITE_RULES_KEY);
      if (last && etag === object?.etag) return last;
      const rules = object
        ? await (await import("../../language/lexicon/site-rules.ts")).parseSiteRules([object.bytes], SITE_RULES_KEY)
        : [];
      etag = object?.etag;
      return rules;
    },
    (error) =>
      report(error instanceof InputError ? "RulesDamaged" : "ModelUnreachable", { cause: describeError(error) }),
  );
}
