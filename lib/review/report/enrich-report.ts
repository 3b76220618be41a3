import type { Counts } from "../../documents/fhir/counts.ts";
import type { AnnotatedPassage } from "../../documents/narrative/narrative.ts";
import { OUTCOMES } from "../../documents/narrative/outcome.ts";
import type { NoteFinding } from "../../documents/notes/enrich.ts";
import { inFigures } from "../../io/limits.ts";
import { type Content, html, type Markup } from "../../io/markup.ts";
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import { commonest, type Findings, type FormTally } from "./findings.ts";
import { figures, reportPage, table } from "./page.ts";

const FORMS_LISTED = 25;
const NOTES_OPEN = 3;

// Each status has its own underline, so none depends on colour.
const STYLES = `
mark { padding: 0 .15em; border-radius: .2em; color: inherit; text-underline-offset: .2em; }
.resolved { background: #2da44e2e; text-decoration: underline solid #2da44e; }
.uncertain { background: #e3a00840; text-decoration: underline dashed #b57d00; }
.unknown { background: #e5534b2e; text-decoration: underline dotted #e5534b; }
.gap { margin: 0 .6em; border-left: 1px solid var(--soft); tab-size: 0; }
.gloss { color: var(--soft); font-size: .85em; }
#glosses:not(:checked) ~ details .gloss { display: none; }
details { margin: .75rem 0; border: 1px solid var(--rule); border-radius: .5rem; }
summary { padding: .6rem 1rem; cursor: pointer; }
summary .soft { font-size: .85rem; }
h3 { margin: 1rem 1rem 0; font-size: .95rem; }
.passage { margin: .25rem 1rem 1rem; line-height: 1.75; white-space: pre-wrap; overflow-wrap: anywhere; }
.example { min-width: 16rem; color: var(--soft); }
.example mark { color: var(--ink); }
`;

function marked({ text, status, expansion, cui, confidence, errorProne }: Abbreviation): Markup {
  const facts = status === "unknown" ? [status] : [status, expansion, cui, `confidence ${confidence}`];
  const title = [...facts, errorProne && "error-prone"].filter(Boolean).join(" · ");
  const gloss = expansion && html`<span class="gloss"> [${expansion}${status === "uncertain" && "?"}]</span>`;
  return html`<mark class="${status}" title="${title}">${text}</mark>${gloss}`;
}

/** A tab, which parts a table's cells, can be drawn narrower than a space. */
const withCellGaps = (text: string): Content =>
  text.split(/(\t)/).map((run) => (run === "\t" ? html`<span class="gap">\t</span>` : run));

function markedPassage({ text, section, mentions }: AnnotatedPassage): Markup {
  const parts = mentions.map((mention, index) => [
    withCellGaps(text.slice(mentions[index - 1]?.end, mention.start)),
    marked(mention),
  ]);
  const rest = text.slice(mentions.at(-1)?.end).trimEnd();
  return html`${section && html`<h3>${section}</h3>`}<p class="passage">${parts}${withCellGaps(rest)}</p>`;
}

function markedNote({ label, title, narratives }: NoteFinding, index: number): Markup {
  const passages = narratives.flatMap((narrative) => narrative.passages);
  return html`<details${index < NOTES_OPEN && html` open`}>
<summary><strong>${title ?? "Note"}</strong> <span class="soft">${label}</span></summary>
${passages.map(markedPassage)}</details>\n`;
}

function exampleOf({ status, text, before, after }: FormTally): Markup {
  return html`<div class="example">${before}<mark class="${status}">${text}</mark>${after}</div>`;
}

function formsSection({ forms }: Findings, status: FormTally["status"], advice: string): Markup {
  const all = [...forms.values()].filter((form) => form.status === status);
  const listed = commonest(all, FORMS_LISTED);
  const cut =
    all.length > listed.length && ` These are the ${listed.length} commonest of ${inFigures(all.length)} forms.`;
  const guesses = status === "uncertain";
  const rows = listed.map((form) => [form.text, form.count, ...(guesses ? [form.guess] : []), exampleOf(form)]);
  const headings = ["Form", "Mentions", ...(guesses ? ["Best guess there"] : []), "First seen"];
  return html`<h2>Commonest ${status} forms</h2>
${rows.length > 0 ? html`<p class="soft">${advice}${cut}</p>${table(headings, rows)}` : html`<p>None.</p>`}`;
}

function notReadSection({ outcomes }: Counts, { notRead, errors, errorCount, skippedFiles }: Findings): Markup {
  const rows = [...notRead].map(([outcome, places]): Content[] => [
    html`<strong>${outcome}</strong>: ${OUTCOMES[outcome]}`,
    outcomes[outcome] ?? 0,
    [
      ...places,
      ...((outcomes[outcome] ?? 0) > places.length
        ? [`and ${inFigures((outcomes[outcome] ?? 0) - places.length)} more`]
        : []),
    ].map((place) => html`<div class="soft">${place}</div>`),
  ]);
  const more = errorCount - errors.length;
  return html`<h2>Not read</h2>
${rows.length > 0 && table(["Cause", "Narratives", "First places"], rows)}
${errorCount > 0 && html`<p>Bad input, which was not enriched:</p><ul>${errors.map((error) => html`<li class="soft">${error}</li>`)}${more > 0 && html`<li>and ${inFigures(more)} more</li>`}</ul>`}
${skippedFiles.map((message) => html`<p>${message}.</p>`)}
${rows.length + errorCount + skippedFiles.length === 0 && html`<p>Every narrative was read.</p>`}`;
}

function notesSection(counts: Counts, { notes }: Findings): Content {
  if (notes.length === 0) return undefined;
  return html`<h2>Notes</h2>
<p>${notes.length < counts.notes && `${inFigures(notes.length)} of ${inFigures(counts.notes)} are shown: the first that have text. `}Abbreviations are marked
<mark class="resolved">resolved</mark>, <mark class="uncertain">uncertain</mark> or <mark class="unknown">unknown</mark>. Point at one for its CUI and confidence.</p>
<input type="checkbox" id="glosses" checked> <label for="glosses">Show expansions</label>
${notes.map(markedNote)}`;
}

export function enrichReport(counts: Counts, findings: Findings): string {
  const { notes, resolved, uncertain, unknown, outcomes } = counts;
  const narratives = Object.values(outcomes).reduce((sum, count) => sum + count, 0);
  const body = html`<p class="soft">${findings.modelVersion && `Model ${findings.modelVersion}. `}This page holds note text: guard it as you guard the notes.</p>
${figures([
  ["Notes", notes],
  ["Resolved", resolved],
  ["Uncertain", uncertain],
  ["Unknown", unknown],
  ["Narratives not read", narratives - (outcomes.read ?? 0)],
])}
${formsSection(findings, "uncertain", "Labelled samples or a site rule would settle these.")}
${formsSection(findings, "unknown", "A site lexicon would add these. Some may be names, so none is written to a resource.")}
${notReadSection(counts, findings)}
${notesSection(counts, findings)}`;
  return reportPage("Longhand enrichment report", body, STYLES);
}
