import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Mark, PassageView } from "../../api/views.ts";
import { isShortcut } from "../controls.tsx";
import type { Slice } from "./parts.ts";
import { highlight, isSameSpot, keyOfSpot, type Spot, selectedSpot, spotOfMark, spotsOfWords } from "./spots.ts";
import { details, focusWanted, goTo, select, selected, step, view } from "./state.ts";

export const STATUS_NAMES: Record<Mark["status"], string> = {
  resolved: "resolved",
  uncertain: "uncertain",
  unknown: "unknown",
  corrected: "corrected",
  word: "not an abbreviation",
};

/** Text as it is written. A tab, which parts a table's cells, is a run of its own. */
function runs(text: string, from: number, to: number): VNode[] {
  return Array.from(text.slice(from, to).matchAll(/\t|[^\t]+/g), ({ 0: run, index }) => (
    <span key={from + index} class={run === "\t" ? "gap" : undefined} data-at={from + index}>
      {run}
    </span>
  ));
}

/** The note has one stop for the Tab key. */
function markOf(
  { index: passage, text }: PassageView,
  { start, end, status, expansion, gloss }: Mark,
  stop?: Spot,
): VNode {
  const spot = { passage, start, end };
  const meaning = expansion && (status === "uncertain" ? `perhaps ${expansion}` : expansion);
  const name = [text.slice(start, end), meaning, STATUS_NAMES[status]].filter(Boolean).join(", ");
  return (
    // biome-ignore lint/a11y/useSemanticElements: a button's text cannot be selected with the words around it
    <span
      key={keyOfSpot(spot)}
      class={`mark ${status}`}
      role="button"
      tabIndex={isSameSpot(spot, stop) ? 0 : -1}
      aria-label={name}
      aria-current={isSameSpot(spot, selected.value) || undefined}
      title={meaning}
      data-spot={keyOfSpot(spot)}
    >
      {runs(text, start, end)}
      {view.value === "reading" && gloss && <small> [{gloss}]</small>}
    </span>
  );
}

const marksIn = ({ marks }: PassageView, { from, to }: Slice): Mark[] =>
  marks.filter(({ start }) => start >= from && start < to);

function onKey(event: KeyboardEvent): void {
  const focused = spotOfMark(event.target);
  if (!isShortcut(event) || !(focused ? /^(ArrowLeft|ArrowRight|Enter| )$/ : /^Arrow[LR]/).test(event.key)) return;
  event.preventDefault();
  if (focused && !isSameSpot(selected.value, focused)) select(focused);
  if (event.key.startsWith("Arrow")) step(event.key === "ArrowRight" ? 1 : -1, () => true);
  else focusWanted.value = { on: "details" };
}

/** One part of a file. */
export function Note({ passages, slices }: { passages: PassageView[]; slices: Slice[] }): VNode {
  const note = useRef<HTMLDivElement>(null);
  const [spot, shown, wanted] = [selected.value, details.value, focusWanted.value];
  const marks = slices.map((slice) => marksIn(passages[slice.passage], slice));
  const spots = slices.flatMap(({ passage }, n) => marks[n].map(({ start, end }) => ({ passage, start, end })));
  const marked = spots.find((one) => isSameSpot(one, spot));

  useLayoutEffect(() => {
    highlight("missed", spot && !marked ? [spot] : []);
    const isExplained = shown && isSameSpot(shown.spot, spot);
    highlight(
      "evidence",
      isExplained ? spotsOfWords(passages[shown.spot.passage].text, shown.spot, shown.mention.evidence) : [],
    );
    if (wanted?.on !== "note") return;
    const mark = wanted.spot && note.current?.querySelector<HTMLElement>(`[data-spot="${keyOfSpot(wanted.spot)}"]`);
    (mark ?? note.current)?.focus({ preventScroll: true });
    mark?.scrollIntoView({ block: "nearest" });
    focusWanted.value = undefined;
  });

  function onClick({ target }: MouseEvent): void {
    const meant = selectedSpot(passages) ?? spotOfMark(target);
    if (meant) goTo(meant);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it handles the events of its marks
    <div
      id="note"
      ref={note}
      class={`note ${view.value}`}
      translate={false}
      tabIndex={-1}
      onClick={onClick}
      onKeyDown={onKey}
    >
      {slices.map(({ passage: index, from, to }, n) => {
        const passage = passages[index];
        const { note: name, noteNumber, documentType, section, text } = passage;
        const opensNote = n === 0 || passages[index - 1]?.noteNumber !== noteNumber;
        return (
          <div key={`${index} ${from}`}>
            {opensNote && (passages.length > 1 || documentType) && (
              <h3>
                {documentType ?? "Note"} <code>{name}</code>
              </h3>
            )}
            {section && <h4>{section}</h4>}
            <div class="text" data-passage={index}>
              {[
                ...marks[n].flatMap((mark, m) => [
                  ...runs(text, marks[n][m - 1]?.end ?? from, mark.start),
                  markOf(passage, mark, marked ?? spots[0]),
                ]),
                ...runs(text, marks[n].at(-1)?.end ?? from, to),
              ]}
            </div>
          </div>
        );
      })}
    </div>
  );
}
