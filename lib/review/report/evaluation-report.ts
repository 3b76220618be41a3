// An evaluation as one page. It holds short forms, senses and counts, and none of their context.

import { inFigures } from "../../io/limits.ts";
import { html, type Markup } from "../../io/markup.ts";
import type { Calibration } from "../../learning/evaluation/calibration.ts";
import type { ClassifierEvaluation } from "../../learning/evaluation/evaluate-classifiers.ts";
import type { ModelEvaluation } from "../../learning/evaluation/evaluate-model.ts";
import {
  calibrationTable,
  classifierTables,
  detailTables,
  formatShare,
  modelParts,
  type Table,
} from "../../learning/evaluation/tables.ts";
import { figures, reportPage, table } from "./page.ts";

const TITLE = "Longhand evaluation";
/** Rows beyond these are folded away. */
const OPEN_ROWS = 25;
const PLOT = { size: 280, left: 52, top: 16, width: 352, height: 344 };

const STYLES = `
h3 { margin: 2rem 0 .25rem; font-size: 1rem; }
.figures small { display: block; color: var(--soft); font-size: .8rem; font-weight: 400; }
.calibration { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; align-items: center; }
.calibration .table { flex: 1 1 20rem; }
svg { width: 22rem; max-width: 100%; font-size: 12px; fill: var(--soft); }
.grid { stroke: var(--rule); }
.ideal { stroke: var(--soft); stroke-dasharray: 4 4; }
.curve { fill: none; stroke: var(--accent); stroke-width: 1.5; }
circle { fill: var(--accent); fill-opacity: .75; }
meter { width: 30%; min-width: 3rem; margin-right: .75rem; }
summary { padding: .5rem 0; color: var(--accent); cursor: pointer; }
.split table { table-layout: fixed; min-width: 32rem; }
.split td { overflow-wrap: anywhere; }
`;

function tableMarkup({ headings, rows, firstFigure, ranked }: Table): Markup {
  const hasBars = ranked && headings.at(-1) === "accuracy";
  const cells = rows.map((row) =>
    hasBars ? [...row.slice(0, -1), html`<meter value="${row.at(-1)}" aria-hidden="true"></meter>${row.at(-1)}`] : row,
  );
  const part = (from: number, to?: number): Markup =>
    table(headings, cells.slice(from, to), headings.slice(firstFigure));
  if (rows.length <= OPEN_ROWS) return part(0);
  const rest = html`<details><summary>${inFigures(rows.length - OPEN_ROWS)} more</summary>${part(OPEN_ROWS)}</details>`;
  return html`<div class="split">${part(0, OPEN_ROWS)}${rest}</div>`;
}

/** A reliability diagram. A point's area grows with its answers, and on the diagonal confidence equals accuracy. */
function calibrationPlot({ bins }: Calibration): Markup {
  const x = (share: number): number => Math.round(PLOT.left + share * PLOT.size);
  const y = (share: number): number => Math.round(PLOT.top + (1 - share) * PLOT.size);
  const most = Math.max(...bins.map(({ accuracy }) => accuracy.of));
  const points = bins.flatMap(({ meanConfidence, accuracy: { value, of } }) =>
    meanConfidence === null || value === null
      ? []
      : [{ cx: x(meanConfidence), cy: y(value), r: (3 + 9 * Math.sqrt(of / most)).toFixed(1) }],
  );
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1].map(
    (tick) => html`<path class="grid" d="M${x(tick)} ${y(0)}V${y(1)}M${x(0)} ${y(tick)}H${x(1)}"/>
<text x="${x(tick)}" y="${y(0) + 18}" text-anchor="middle">${tick}</text>
<text x="${x(0) - 8}" y="${y(tick) + 4}" text-anchor="end">${tick}</text>`,
  );
  return html`<svg viewBox="0 0 ${PLOT.width} ${PLOT.height}" role="img" aria-label="Accuracy against confidence. The table gives the same figures.">
${ticks}<path class="ideal" d="M${x(0)} ${y(0)}L${x(1)} ${y(1)}"/>
<polyline class="curve" points="${points.map(({ cx, cy }) => `${cx},${cy} `)}"/>
${points.map(({ cx, cy, r }) => html`<circle cx="${cx}" cy="${cy}" r="${r}"/>`)}
<text x="${x(0.5)}" y="${y(0) + 40}" text-anchor="middle">confidence</text>
<text transform="translate(14 ${y(0.5)}) rotate(-90)" text-anchor="middle">accuracy</text></svg>`;
}

export function modelReport(evaluation: ModelEvaluation, sources: readonly string[]): string {
  const parts = modelParts(evaluation).map(({ title, headlines, scores }) => {
    const calibration = calibrationTable(scores);
    return html`<h2>${title}</h2>
${figures(headlines.map(({ name, share, meaning }) => [name, html`${formatShare(share.value)}<small>${meaning}</small>`]))}
<h3>${calibration.title}</h3>
<p class="soft">Points under the dashed line are overconfident. Larger points stand for more answers.</p>
<div class="calibration">${calibrationPlot(scores.calibration)}${tableMarkup(calibration)}</div>
${detailTables(scores).map((detail) => html`<h3>${detail.title}</h3>${tableMarkup(detail)}`)}`;
  });
  const about = html`<p class="soft">Model ${evaluation.modelVersion} on ${sources.join(", ")}</p>`;
  return reportPage(TITLE, [about, parts], STYLES);
}

export function classifierReport(evaluation: ClassifierEvaluation, sources: readonly string[]): string {
  const tables = classifierTables(evaluation).map((one) => html`<h2>${one.title}</h2>${tableMarkup(one)}`);
  return reportPage(
    TITLE,
    [html`<p class="soft">The papers' classifiers on ${sources.join(", ")}</p>`, tables],
    STYLES,
  );
}
