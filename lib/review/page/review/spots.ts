// Converts between places in a file's text and places in the document. Each run of text says where it starts.
import type { PassageView } from "../../api/views.ts";

export interface Spot {
  passage: number;
  start: number;
  end: number;
}

/** How far from a mention its deciding words are looked for, in characters. */
const EVIDENCE_REACH = 160;

export const keyOfSpot = ({ passage, start, end }: Spot): string => `${passage} ${start} ${end}`;

export const isSameSpot = (a: Spot | undefined, b: Spot | undefined): boolean =>
  a !== undefined && b !== undefined && keyOfSpot(a) === keyOfSpot(b);

export function spotOfMark(target: EventTarget | null): Spot | undefined {
  const key = (target as Element).closest<HTMLElement>("[data-spot]")?.dataset.spot;
  const [passage, start, end] = key?.split(" ").map(Number) ?? [];
  return key ? { passage, start, end } : undefined;
}

export function highlight(name: string, spots: Spot[]): void {
  const ranges: Range[] = [];
  for (const spot of spots) {
    for (const { dataset, firstChild } of document.querySelectorAll<HTMLElement>(
      `[data-passage="${spot.passage}"] [data-at]`,
    )) {
      const [start, node] = [Number(dataset.at), firstChild as Text];
      const [from, to] = [Math.max(0, spot.start - start), Math.min(node.length, spot.end - start)];
      if (from >= to) continue;
      const range = new Range();
      range.setStart(node, from);
      range.setEnd(node, to);
      ranges.push(range);
    }
  }
  CSS.highlights.set(name, new Highlight(...ranges));
}

/** The nearest occurrence of each word. */
export function spotsOfWords(text: string, { passage, start, end }: Spot, words: string[]): Spot[] {
  const from = Math.max(0, start - EVIDENCE_REACH);
  const near = Array.from(text.slice(from, end + EVIDENCE_REACH).matchAll(/\p{L}+|\S/gu), (match) => ({
    word: match[0],
    passage,
    start: from + match.index,
    end: from + match.index + match[0].length,
  }))
    .filter((other) => other.end <= start || other.start >= end)
    .sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
  return words.flatMap((word) => near.find((other) => other.word === word) ?? []);
}

function placeOf(node: Node, offset: number): { passage: number; at: number } | undefined {
  const run = node instanceof Text ? node.parentElement : null;
  const passage = run?.closest<HTMLElement>("[data-passage]")?.dataset.passage;
  return passage && run?.dataset.at ? { passage: Number(passage), at: Number(run.dataset.at) + offset } : undefined;
}

/** What the user has selected in the note with a pointer, without the spaces around it. */
export function selectedSpot(passages: PassageView[]): Spot | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const [first, last] = [placeOf(startContainer, startOffset), placeOf(endContainer, endOffset)];
  if (!first || first.passage !== last?.passage) return undefined;
  const found = /^(\s*)(\S(?:.{0,38}\S)?)\s*$/.exec(passages[first.passage].text.slice(first.at, last.at));
  const start = first.at + (found?.[1].length ?? 0);
  return found ? { passage: first.passage, start, end: start + found[2].length } : undefined;
}
