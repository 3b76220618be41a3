import { inFigures } from "../../io/limits.ts";
import { type Content, html, type Markup } from "../../io/markup.ts";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { wordsAround } from "../../language/text/words-around.ts";
import { type Audit, countsOf, dateOf, type Judged, judge, scoreAudit } from "../audits/audit.ts";
import type { Proportion } from "../audits/wilson.ts";
import { inWords } from "../decisions/decision.ts";
import { figures, reportPage, table } from "./page.ts";

const CONTEXT_REACH = 60;
const NOT_RECORDED = "Not recorded when this sample was drawn.";
const STYLES = "mark { padding: 0 .15em; color: inherit; background: #e3a00840; } .example { min-width: 16rem; }";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const headline = ({ right, of }: Proportion): string => (of > 0 ? percent(right / of) : "–");
const list = (items: readonly Content[]): Markup => html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

function accuracyRow(name: string, score: Proportion): Content[] {
  const { right, of, low, high } = score;
  return [name, right, of, headline(score), of > 0 ? `${percent(low)} to ${percent(high)}` : "–"];
}

function wrongRow({ excerpt, answer, label }: Judged): Content[] {
  const [before, after] = wordsAround(excerpt.text, excerpt, CONTEXT_REACH);
  return [
    html`<div class="example">${before}<mark>${excerpt.shortForm}</mark>${after}</div>`,
    answer.expansion ?? "–",
    answer.status,
    label.sense === PLAIN_WORD ? "not an abbreviation" : label.sense,
  ];
}

function settingSections({ setting }: Audit): Markup {
  if (!setting) return html`<h2>Rules and unread notes</h2><p>${NOT_RECORDED}</p>`;
  const { decisions, coverage } = setting;
  const more = coverage.unread - coverage.causes.length;
  return html`<h2>The site's rules and lexicon</h2>
${decisions.length > 0 ? list(decisions.map(inWords)) : html`<p>None.</p>`}
<h2>Not read</h2>
${
  coverage.unread === 0
    ? html`<p>Every note was read.</p>`
    : html`<p>${inFigures(coverage.unread)} could not be read, and had no chance of being drawn.</p>
${list([...coverage.causes, ...(more > 0 ? [`and ${inFigures(more)} more`] : [])])}`
}`;
}

/** An audit as one page that can be filed or handed on. */
export function auditReport(audit: Audit): string {
  const { id, model, population, setting } = audit;
  const { size, labelled, scored } = countsOf(audit);
  const { all, resolved } = scoreAudit(audit);
  const wrong = judge(audit).filter(({ isRight }) => !isRight);
  const source = setting && (setting.coverage.source.join(", ") || "Longhand's sample notes");
  const facts: Content[][] = [
    ["Drawn", `${dateOf(id).slice(0, 16).replace("T", " ")} UTC`],
    ["Source", source ?? NOT_RECORDED],
    ["Notes read", setting ? inFigures(setting.coverage.notes) : NOT_RECORDED],
    ["Model", setting ? `${model}, locale ${setting.locale}, threshold ${setting.threshold}` : model],
    ["Mentions to draw from", inFigures(population)],
    ["Drawn at random", inFigures(audit.items.length)],
    ["Removed since, with their notes", inFigures(audit.items.length - size)],
    ["Not labelled yet", inFigures(size - labelled)],
    ["The clinician could not tell", inFigures(labelled - scored)],
    ["Scored", inFigures(scored)],
  ];
  const body = html`<p class="soft">This page holds note text: guard it as you guard the notes.</p>
${labelled < size && html`<p><strong>This audit is not complete: ${inFigures(labelled)} of ${inFigures(size)} mentions have a label, and the figures are theirs.</strong></p>`}
${figures([
  ["Resolved mentions right", headline(resolved)],
  ["All mentions right", headline(all)],
  ["Mentions scored", scored],
  ["Wrong", wrong.length],
])}
${table(["Mentions", "Right", "Scored", "Accuracy", "95% interval"], [accuracyRow("Resolved", resolved), accuracyRow("All", all)], ["Accuracy", "95% interval"])}
<p class="soft">Every marked mention had the same chance of being drawn. Among all mentions, an uncertain one is judged by its best guess,
and an unknown one counts as wrong. Abbreviations that Longhand did not mark are not counted, and corrections of single mentions are not applied.
The intervals are Wilson's.</p>
<h2>The sample</h2>
${table(["What", "Value"], facts)}
<h2>Wrong mentions</h2>
${wrong.length > 0 ? table(["In the note", "Longhand read", "Status", "The clinician read"], wrong.map(wrongRow)) : html`<p>None.</p>`}
${settingSections(audit)}`;
  return reportPage("Longhand accuracy audit", body, STYLES);
}
