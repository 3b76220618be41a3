import * as v from "valibot";
import { InputError } from "../../io/input-error.ts";
import { DEFAULT_THRESHOLD } from "../../language/annotate/settings.ts";
import { Audits, drawSample } from "../audits/audit.ts";
import { SiteFiles } from "../decisions/site-files.ts";
import { labelOf } from "../labels.ts";
import type { SiteWalk } from "../notes/site-walk.ts";
import { auditReport } from "../report/audit-report.ts";
import { liveModelOf } from "../site.ts";
import { auditSummary, auditView } from "./audit-view.ts";
import { Choice, type Handlers, Index, Nothing, type ReviewedStack } from "./calls.ts";
import type { AuditCalls } from "./views.ts";

export function auditHandlers(stack: ReviewedStack, walkNotes: () => SiteWalk): Handlers<AuditCalls> {
  const audits = async (): Promise<Audits> => new Audits(await stack.services.notes());
  return {
    audits: [Nothing, async () => (await (await audits()).all()).map(auditSummary)],
    audit: [
      v.object({ audit: v.optional(v.string()), index: v.optional(Index) }),
      async ({ audit: id, index }) => {
        const audit = await (id === undefined ? (await audits()).latest() : (await audits()).open(id));
        return audit ? auditView(audit, index) : null;
      },
    ],
    draw: [
      v.object({ size: v.pipe(Index, v.minValue(1), v.maxValue(1000)) }),
      async ({ size }) => {
        const { services } = stack;
        const walk = walkNotes();
        const decisions = (await SiteFiles.open(services)).decisions();
        const draw = await drawSample(walk.passages(), await services.annotator(), size);
        const { coverage } = walk;
        if (draw.population === 0)
          throw new InputError(coverage.causes[0] ?? "The notes hold no abbreviation to audit");
        const { locale = "US", threshold = DEFAULT_THRESHOLD } = services.config.annotator;
        return auditView(
          await (await audits()).begin({ ...draw, setting: { coverage, decisions, locale, threshold } }),
        );
      },
    ],
    label: [
      v.object({ audit: v.string(), index: Index, choice: v.nullable(Choice) }),
      async ({ audit, index, choice }) => {
        const model = await liveModelOf(stack.services);
        return auditView(await (await audits()).label(audit, index, (form) => choice && labelOf(model, form, choice)));
      },
    ],
    auditPage: [
      v.object({ audit: v.string() }),
      async ({ audit }) => ({ page: auditReport(await (await audits()).open(audit)) }),
    ],
  };
}
