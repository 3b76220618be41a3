import type { Term } from "../../../language/concepts/term.ts";
import { Terminology } from "../../../language/concepts/terminology.ts";
import { groupByKey } from "../../../language/lexicon/lexicon.ts";
import { ANY_NUMBER } from "../../../language/lexicon/short-form.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import type { Draft } from "../../../language/model/draft.ts";
import type { CheckedSense } from "./harvest.ts";

/** A CUI that MRCONSO disputes. It is kept, since a licensee's file may be a subset of the UMLS. */
interface DisputedConcept {
  abbreviation: string;
  expansion: string;
  cui: string;
  /** The concepts that MRCONSO names with this wording. */
  candidates: string[];
}

export interface ConceptReport {
  filled: number;
  confirmed: number;
  /** The wordings that took a code from MRCONSO. */
  coded: number;
  disputed: DisputedConcept[];
}

/**
 * MRCONSO is newer than the public tables, so its code takes the place of theirs where it bears out the sense's CUI.
 * Where it does not know the wording it only adds, and where it disputes the CUI it gives nothing.
 */
function takeCodes({ space }: Draft, checks: readonly CheckedSense[]): number {
  const coded = checks.filter(({ codes, verdict }) => codes && verdict !== "conflict");
  if (coded.length === 0) return 0;
  const terminology = new Terminology(space);
  const terms = new Map(terminology.terms().map((term) => [wordingKey(term.wording), term]));
  const changed = new Set<string>();
  for (const { expansion, cui, verdict, codes = [] } of coded) {
    const key = wordingKey(expansion);
    const term: Term = terms.get(key) ?? { wording: expansion, kind: "other", codes: [] };
    // "# weeks" has the CUI of a week, which is not all that it means.
    if ((term.cui ?? cui) !== cui || expansion.includes(ANY_NUMBER)) continue;
    const all = verdict === "unconfirmed" ? [...codes, ...term.codes] : [...term.codes, ...codes];
    terms.set(key, { ...term, cui, codes: [...new Map(all.map((code) => [code.system, code])).values()] });
    changed.add(key);
  }
  space.terminology = terminology.withTerms([...terms.values()]);
  return changed.size;
}

/** Fills the missing CUIs on which the checked files agree, reports on the others, and takes their codes. */
export function applyConcepts(draft: Draft, checks: readonly CheckedSense[]): ConceptReport {
  const byWording = groupByKey(checks.map((check) => ({ ...check, key: `${check.expansion}\t${check.given}` })));
  const report: ConceptReport = { filled: 0, confirmed: 0, coded: takeCodes(draft, checks), disputed: [] };
  for (const { variants, senses } of draft.forms) {
    for (const sense of senses) {
      const { expansion, cui } = sense;
      const own = byWording.get(`${expansion}\t${cui}`) ?? [];
      const candidates = own.flatMap((check) => check.candidates);
      const fillings = own.filter(({ verdict }) => verdict === "filled");
      if (fillings.length === 1) {
        sense.cui = fillings[0].cui;
        report.filled++;
      } else if (cui && candidates.includes(cui)) report.confirmed++;
      else if (cui && candidates.length > 0) {
        report.disputed.push({ abbreviation: variants[0].written, expansion, cui, candidates });
      }
    }
  }
  return report;
}
