import { type Audit, scoreAudit } from "../audits/audit.ts";
import { sensesOf } from "./open-file.ts";
import type { AuditView } from "./views.ts";

/** Shows the item that is asked for, or else the first that has no label. */
export function auditView(audit: Audit, wanted?: number): AuditView {
  const { id, model, population, items, labels } = audit;
  const labelled = labels.filter((label) => label !== undefined).length;
  const view: AuditView = { id, model, population, size: items.length, labelled, ...scoreAudit(audit) };
  const index = wanted ?? items.findIndex((_, item) => labels[item] === undefined);
  if (!items[index]) return view;
  const { excerpt, answer } = items[index];
  const label = labels[index];
  view.item = {
    index,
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
