import { groupByKey } from "../../../language/lexicon/lexicon.ts";
import { shortFormKey, withoutDots } from "../../../language/lexicon/short-form.ts";
import type { DraftForm } from "../../../language/model/draft.ts";
import type { Usage } from "./corpus-harvest.ts";
import type { Recipe } from "./recipe.ts";

const LEAST_VALUE_SHARE = 0.2;

/** Records how each form is written, whether a value may be glued to it, and whether it is error-prone. */
export function applyUsage(forms: readonly DraftForm[], recipe: Recipe, usages: ReadonlyMap<number, Usage>): void {
  const entries = groupByKey(recipe.lexicon);
  const errorProne = new Map(recipe.errorProne.map(({ written, rivals }) => [shortFormKey(written), rivals]));
  for (const [index, form] of forms.entries()) {
    const usage = usages.get(index);
    const contexts = entries.get(form.key)?.flatMap((entry) => entry.contexts) ?? [];
    const counts = form.variants.map(({ written }) => 0.2 + (usage?.variants.get(withoutDots(written)) ?? 0));
    const total = counts.reduce((sum, count) => sum + count);
    for (const [n, variant] of form.variants.entries()) variant.share = counts[n] / total;
    const isSeenWithValue = usage && usage.beforeValue >= LEAST_VALUE_SHARE * (usage.mentions + 1);
    if (isSeenWithValue || contexts.some((context) => /_\d/.test(context))) form.valueDigits = 1;
    // A single digit after such a form more often makes a name of its own, as in `K1`.
    else if (contexts.some((context) => /_:? \d\d/.test(context))) form.valueDigits = 2;
    if (errorProne.has(form.key)) form.errorProne = errorProne.get(form.key) ? "rivals" : "flagged";
  }
}
