import { type Audit, scoreAudit } from "../audits/audit.ts";
import { sensesOf } from "./open-file.ts";
import type { AuditView } from "./views.ts";

/** Shows the item that is asked for, or else the first that has no label. */
export function auditView(audit: Audit, wanted?: number): AuditView {
  const { id, model, population, items, labels } = audit;
  // The page counts and moves among the items that are left, and names an item by the number that it was drawn as.
  const left = items.flatMap((item, index) => (item ? [index] : []));
  const labelled = left.filter((index) => labels[index] !== undefined).length;
  const view: AuditView = { id, model, population, size: left.length, labelled, ...scoreAudit(audit) };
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
