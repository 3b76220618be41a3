// The shell of a report: one HTML file that needs no network and runs no script.
import { inFigures } from "../../io/limits.ts";
import { type Content, html, Markup } from "../../io/markup.ts";

/** Headline figures, side by side. */
export function figures(items: readonly (readonly [label: Content, value: Content])[]): Markup {
  const boxes = items.map(
    ([label, value]) =>
      html`<div><dt>${label}</dt><dd>${typeof value === "number" ? inFigures(value) : value}</dd></div>`,
  );
  return html`<dl class="figures">${boxes}</dl>`;
}

/** A column is set to the right when its first cell is a number, or its heading is among `numeric`. */
export function table(
  headings: readonly string[],
  rows: readonly (readonly Content[])[],
  numeric: readonly string[] = [],
): Markup {
  const classes = headings.map(
    (heading, column) => (numeric.includes(heading) || typeof rows[0]?.[column] === "number") && html` class="number"`,
  );
  const head = headings.map((heading, column) => html`<th scope="col"${classes[column]}>${heading}</th>`);
  const body = rows.map(
    (row) =>
      html`<tr>${row.map((cell, column) => html`<td${classes[column]}>${typeof cell === "number" ? inFigures(cell) : cell}</td>`)}</tr>\n`,
  );
  return html`<div class="table"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

const STYLES = `
:root { color-scheme: light dark; --ink: #1c2430; --soft: #566173; --paper: #fff; --wash: #f4f6f9; --rule: #d9dee6; --accent: #1d5fb0; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #a3adbd; --paper: #14181f; --wash: #1d232d; --rule: #343d4b; --accent: #82b5f5; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 64rem; padding: 2rem 1rem 4rem; font: 1rem/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
h1 { margin: 0; font-size: 1.75rem; }
h2 { margin: 2.5rem 0 .5rem; font-size: 1.2rem; }
a { color: var(--accent); }
.soft { color: var(--soft); overflow-wrap: anywhere; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .75rem; margin: 1.5rem 0; }
.figures div { padding: .75rem 1rem; border-radius: .5rem; background: var(--wash); }
.figures dt { color: var(--soft); font-size: .875rem; }
.figures dd { margin: 0; font-size: 1.6rem; font-weight: 600; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .925rem; }
th, td { padding: .35rem .75rem .35rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { color: var(--soft); font-weight: 600; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
@media (width < 30rem) { table { font-size: .8rem; } th, td { padding-right: .4rem; } }
`;

/** The whole file. `styles` are added to the shared ones. */
export function reportPage(title: string, body: Content, styles = ""): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${new Markup(STYLES + styles)}</style>
</head>
<body><main>
<h1>${title}</h1>
${body}
</main></body>
</html>
`.source;
}
