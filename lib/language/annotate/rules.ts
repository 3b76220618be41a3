import { InputError } from "../../io/input-error.ts";
import { findKey } from "../lexicon/form-trie.ts";
import { PLAIN_WORD } from "../lexicon/lexicon.ts";
import { findSense } from "../lexicon/same-sense.ts";
import { shortFormKey, singularOf } from "../lexicon/short-form.ts";
import type { SiteRule } from "../lexicon/site-rule.ts";
import { type Model, readFormRecord, type SenseRecord } from "../model/model.ts";
import { ABSENT } from "../text/int-table.ts";

export function sensesOf(model: Model, written: string): SenseRecord[] {
  const index = findKey(model, shortFormKey(written));
  return index === ABSENT ? [] : readFormRecord(model, index).senses;
}

/** A misspelt `forbid` would otherwise leave its sense in use, with nobody told. */
export function checkRules(model: Model, rules: readonly SiteRule[] = []): void {
  for (const rule of rules) {
    if (rule.action !== "forbid") continue;
    const senses = sensesOf(model, rule.abbreviation);
    if (findSense(senses, [rule.expansion]) >= 0) continue;
    const listed = senses.flatMap(({ expansion }) => (expansion === PLAIN_WORD ? [] : expansion)).join("; ");
    const help = listed ? `Its senses are: ${listed}` : "The model lists no sense of that abbreviation";
    throw new InputError(
      `The rule that forbids "${rule.expansion}" for ${rule.abbreviation} matches no sense. ${help}`,
    );
  }
}

/** Returns a test of whether a site has said that a mention's letters, or their singular, are no abbreviation. */
export function dismissedBy(rules: readonly SiteRule[] = []): (written: string) => boolean {
  const dismissed = rules.filter(({ action }) => action === "not-an-abbreviation");
  const keys = new Set(dismissed.map(({ abbreviation }) => shortFormKey(abbreviation)));
  return (written) => keys.size > 0 && (keys.has(shortFormKey(written)) || keys.has(shortFormKey(singularOf(written))));
}
