import { type Audit, countsOf, dateOf, scoreAudit } from "../audits/audit.ts";
import { sensesOf } from "./open-file.ts";
import type { AuditSummary, AuditView } from "./views.ts";

/** It has no score until every item has a label, since a running score would sway the clinician. */
export function auditSummary(audit: Audit): AuditSummary {
  const { id, model, population, setting } = audit;
  const counts = countsOf(audit);
  const score = counts.labelled === counts.size ? scoreAudit(audit) : undefined;
  return { id, date: dateOf(id), model, population, coverage: setting?.coverage, ...counts, score };
}

/** Shows the item that is asked for, or else the first that has no label. */
export function auditView(audit: Audit, wanted?: number): AuditView {
  const { items, labels } = audit;
  // The page counts and moves among the items that are left, and names an item by the number that it was drawn as.
  const left = items.flatMap((item, index) => (item ? [index] : []));
  const view: AuditView = auditSummary(audit);
  const position = wanted ?? left.findIndex((index) => labels[index] === undefined);
  const index = left[position];
  if (!items[index]) return view;
  const { excerpt, answer } = items[index];
  const label = labels[index];
  view.item = {
    index,
    position,
    before: excerpt.text.slice(0, excerpt.start),
    text: excerpt.shortForm,
    after: excerpt.text.slice(excerpt.end),
    section: excerpt.section,
    // A confidence would sway the clinician.
    senses: sensesOf(answer).map(({ expansion, cui }) => ({ expansion, cui })),
    label: label && { sense: label.sense, cui: label.cuis?.[0] },
  };
  return view;
}
