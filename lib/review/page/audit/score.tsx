import type { VNode } from "preact";
import type { AuditSummary } from "../../api/views.ts";
import type { Proportion } from "../../audits/wilson.ts";
import { count, counted, percent } from "../wording.ts";

function Accuracy({ title, right, of, low, high }: Proportion & { title: string }): VNode {
  return (
    <div>
      <h4>{title}</h4>
      {of === 0 ? (
        <p class="soft">None was scored</p>
      ) : (
        <>
          <p class="figure">{percent(right / of)}</p>
          <div class="interval" style={{ "--low": `${low}`, "--high": `${high}`, "--share": `${right / of}` }} />
          <p class="soft">
            {right} of {of} right · 95% interval {percent(low)} to {percent(high)}
          </p>
        </>
      )}
    </div>
  );
}

export function Score({ score, scored, size, population, model }: AuditSummary): VNode | null {
  if (!score) return null;
  return (
    <div id="audit-score" class="stack">
      <div class="tables">
        <Accuracy title="Resolved mentions" {...score.resolved} />
        <Accuracy title="All mentions" {...score.all} />
      </div>
      <p class="soft">
        {counted(scored, "mention")} scored, of {count(size)} drawn from {count(population)}.
        {scored < size && ` The clinician could not tell ${count(size - scored)}.`} Abbreviations that model {model} did
        not mark are not counted.
      </p>
    </div>
  );
}
