// Draws a part of a file, and converts between places in its text and places in the document.
import type { Mark, PassageView } from "../api/views.ts";
import { byId, element, fill } from "./dom.ts";
import type { Slice } from "./parts.ts";

export interface Spot {
  passage: number;
  start: number;
  end: number;
}

export const STATUS_NAMES: Record<Mark["status"], string> = {
  resolved: "resolved",
  uncertain: "uncertain",
  unknown: "unknown",
  corrected: "corrected",
  word: "not an abbreviation",
};

/** How far from a mention its deciding words are looked for, in characters. */
const EVIDENCE_REACH = 160;

const note = byId("note");
/** Where each run of text that is shown as written starts in its passage. */
const runs = new Map<Node, { passage: number; start: number }>();
const marks = new Map<Element, Spot>();

function run(text: string, passage: number, start: number, end: number): Text {
  const node = new Text(text.slice(start, end));
  runs.set(node, { passage, start });
  return node;
}

function drawMark(
  text: string,
  passage: number,
  { start, end, status, expansion, gloss }: Mark,
  isReading: boolean,
): HTMLElement {
  const written = run(text, passage, start, end);
  const isSure = status === "resolved" || status === "corrected";
  const meaning = expansion && (isSure ? expansion : `perhaps ${expansion}`);
  const ariaLabel = [written.data, meaning, STATUS_NAMES[status]].filter(Boolean).join(", ");
  const mark = element("span", {
    className: `mark ${status}`,
    role: "button",
    tabIndex: -1,
    ariaLabel,
    title: meaning ?? "",
  });
  if (isReading && gloss) fill(mark, written, " ", element("small", {}, `[${gloss}]`));
  else fill(mark, written);
  marks.set(mark, { passage, start, end });
  return mark;
}

function drawSlice(
  passages: PassageView[],
  { passage, from, to }: Slice,
  isFirst: boolean,
  isReading: boolean,
): HTMLElement {
  const { note: name, documentType, section, text } = passages[passage];
  const body = element("div", { className: "text" });
  let at = from;
  for (const mark of passages[passage].marks) {
    if (mark.start < from || mark.start >= to) continue;
    body.append(run(text, passage, at, mark.start), drawMark(text, passage, mark, isReading));
    at = mark.end;
  }
  body.append(run(text, passage, at, to));
  const opensNote = (isFirst || passages[passage - 1].note !== name) && (passages.length > 1 || documentType);
  return element(
    "div",
    {},
    Boolean(opensNote) && element("h3", {}, documentType ?? "Note", " ", element("code", {}, name)),
    section && element("h4", {}, section),
    body,
  );
}

export function drawPart(passages: PassageView[], part: Slice[], isReading: boolean): void {
  runs.clear();
  marks.clear();
  note.classList.toggle("reading", isReading);
  fill(note, ...part.map((slice, index) => drawSlice(passages, slice, index === 0, isReading)));
}

export const isSameSpot = (a: Spot, b: Spot): boolean =>
  a.passage === b.passage && a.start === b.start && a.end === b.end;

export function spotOfMark(target: EventTarget | null): Spot | undefined {
  const mark = (target as Element).closest(".mark");
  return mark ? marks.get(mark) : undefined;
}

/** Shows which spot is selected. The note has one stop for the Tab key: that mark, or else the first. */
export function showSelected(spot: Spot | undefined): HTMLElement {
  let selected: HTMLElement | undefined;
  for (const [mark, at] of marks as Map<HTMLElement, Spot>) {
    if (spot && isSameSpot(at, spot)) selected = mark;
    else if (mark.tabIndex === 0) Object.assign(mark, { tabIndex: -1, ariaCurrent: null });
  }
  const stop = selected ?? note.querySelector<HTMLElement>(".mark");
  if (stop) Object.assign(stop, { tabIndex: 0, ariaCurrent: selected ? "true" : null });
  highlight("missed", spot && !selected ? [spot] : []);
  highlight("evidence", []);
  return selected ?? note;
}

function highlight(name: string, spots: Spot[]): void {
  const ranges: Range[] = [];
  for (const spot of spots) {
    for (const [node, { passage, start }] of runs) {
      const [from, to] = [Math.max(0, spot.start - start), Math.min((node as Text).length, spot.end - start)];
      if (passage !== spot.passage || from >= to) continue;
      const range = new Range();
      range.setStart(node, from);
      range.setEnd(node, to);
      ranges.push(range);
    }
  }
  CSS.highlights.set(name, new Highlight(...ranges));
}

/** Lights the nearest occurrence of each word. */
export function showEvidence(text: string, { passage, start, end }: Spot, words: string[]): void {
  const from = Math.max(0, start - EVIDENCE_REACH);
  const near = Array.from(text.slice(from, end + EVIDENCE_REACH).matchAll(/\p{L}+|\S/gu), (match) => ({
    word: match[0],
    passage,
    start: from + match.index,
    end: from + match.index + match[0].length,
  }))
    .filter((other) => other.end <= start || other.start >= end)
    .sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
  highlight(
    "evidence",
    words.flatMap((word) => near.find((other) => other.word === word) ?? []),
  );
}

/** What the user has selected in the note with a pointer, without the spaces around it. */
export function selectedSpot(passages: PassageView[]): Spot | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const [first, last] = [runs.get(startContainer), runs.get(endContainer)];
  if (!first || first.passage !== last?.passage) return undefined;
  const written = passages[first.passage].text.slice(first.start + startOffset, last.start + endOffset);
  const found = /^(\s*)(\S(?:.{0,38}\S)?)\s*$/.exec(written);
  const start = first.start + startOffset + (found?.[1].length ?? 0);
  return found ? { passage: first.passage, start, end: start + found[2].length } : undefined;
}
