import { groupByKey } from "../../../language/lexicon/lexicon.ts";
import type { DraftForm } from "../../../language/model/draft.ts";
import type { CheckedSense } from "./harvest.ts";

/** A CUI that MRCONSO disputes. It is kept, since a licensee's file may be a subset of the UMLS. */
export interface DisputedConcept {
  abbreviation: string;
  expansion: string;
  cui: string;
  /** The concepts that MRCONSO names with this wording. */
  candidates: string[];
}

export interface ConceptReport {
  filled: number;
  confirmed: number;
  disputed: DisputedConcept[];
}

/** Fills the missing CUIs on which the checked files agree, and reports on the others. */
export function applyConcepts(forms: readonly DraftForm[], checks: readonly CheckedSense[]): ConceptReport {
  const byWording = groupByKey(checks.map((check) => ({ ...check, key: `${check.expansion}\t${check.given}` })));
  const report: ConceptReport = { filled: 0, confirmed: 0, disputed: [] };
  for (const { variants, senses } of forms) {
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
