import type { RetrainView } from "../api/views.ts";
import { button, byId, count, element, fill, percent } from "./dom.ts";

/** The report in the data folder has the rest. */
const MOST_ROWS = 10;

const TITLES: Record<RetrainView["verdict"], string> = {
  promoted: "The gate passed the new model",
  refused: "The gate refused the new model",
  waiting: "The new model waits to be promoted",
  unchanged: "The model is unchanged",
};

function table(headings: string[], rows: string[][]): HTMLElement | false {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  return rows.length > 0 && element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

export function showVerdict({ verdict, reason, checks, changes, problems }: RetrainView): void {
  const card = byId("verdict");
  const dismiss = (): void => {
    card.hidden = true;
    byId("retrain").focus();
  };
  fill(
    card,
    element("div", { className: "row" }, element("h2", {}, TITLES[verdict]), button("Dismiss", dismiss, "quiet close")),
    element("p", {}, reason),
    ...problems.slice(0, MOST_ROWS).map((problem) => element("p", { className: "caution" }, problem)),
    element(
      "div",
      { className: "tables" },
      table(
        ["Check", "Mentions", "Before", "After", "Gate"],
        checks.map(({ name, size, current, candidate, passed }) => [
          name,
          count(size),
          percent(current),
          percent(candidate),
          passed ? "passed" : "failed",
        ]),
      ),
      table(
        ["Short form", "Before", "After", "Count"],
        changes
          .slice(0, MOST_ROWS)
          .map(({ shortForm, from, to, count: mentions }) => [shortForm, from, to, count(mentions)]),
      ),
    ),
  );
  card.dataset.verdict = verdict;
  card.hidden = false;
  card.focus();
}
