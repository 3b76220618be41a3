import wordLists from "../../../../models/word-lists.json" with { type: "json" };
import { findKey } from "../../lexicon/form-trie.ts";
import { shortFormKey } from "../../lexicon/short-form.ts";
import type { Model } from "../../model/model.ts";
import { ABSENT } from "../../text/int-table.ts";
import type { Forms } from "../detect/forms.ts";

const PREFIXES: Record<string, string[]> = wordLists.prefixes;
const LEAST_PRIOR = 0.5;
/** Two capitals after a capital are more often part of another acronym than a form of their own. */
const SHORTEST_PART = 3;

/** What a part nearly always stands for, written so. */
function usualSense(model: Model, forms: Forms, part: string): string | undefined {
  const index = findKey(model, shortFormKey(part));
  if (index === ABSENT) return undefined;
  const form = forms.get(index);
  const priors = forms.priorsOf(form, part, false);
  if (!priors?.isListed || priors.favourite === priors.word || priors.chances[priors.favourite] < LEAST_PRIOR)
    return undefined;
  return form.senses[priors.favourite]?.expansion;
}

/** A prefix may have several readings, each as "wording: the words of the senses that it goes with". */
function prefixBefore(prefix: string, sense: string): string | undefined {
  for (const entry of Object.hasOwn(PREFIXES, prefix) ? PREFIXES[prefix] : []) {
    const [wording, company] = entry.split(": ");
    if (!company || company.split(" ").some((word) => sense.includes(word))) return wording;
  }
  return undefined;
}

/** Reads a letter, a clipped word or another form that is glued to a known form: `sCHF`, `AdjBW`, `IVAbx`. */
export function splitCompound(model: Model, forms: Forms, written: string): string | undefined {
  for (let at = 1; at <= written.length - 2; at++) {
    const [front, back] = [written.slice(0, at), written.slice(at)];
    const isMarked = /\p{Ll}$/u.test(front) !== /^\p{Ll}/u.test(back) && at > Number(/^\p{Ll}/u.test(back));
    const sense = isMarked || back.length >= SHORTEST_PART ? usualSense(model, forms, back) : undefined;
    if (!sense) continue;
    const mayBeForm = at >= (isMarked ? 2 : SHORTEST_PART);
    const opening = prefixBefore(front, sense) ?? (mayBeForm ? usualSense(model, forms, front) : undefined);
    if (opening) return `${opening} ${sense}`;
  }
  return undefined;
}
