import type { PassageView } from "../../api/views.ts";

/** How much text is in the document at once, which keeps a file of any length quick to draw and to step through. */
const PART_LENGTH = 12_000;

export interface Slice {
  passage: number;
  from: number;
  to: number;
}

/** At a line's end or else at a space, and never inside a mention. */
function cutNear({ text, marks }: PassageView, from: number): number {
  const limit = from + PART_LENGTH;
  if (text.length <= limit) return text.length;
  const tail = text.slice(limit - PART_LENGTH / 4, limit);
  const gap = tail.includes("\n") ? tail.lastIndexOf("\n") : tail.lastIndexOf(" ");
  const cut = gap < 0 ? limit : limit - tail.length + gap + 1;
  return Math.max(cut, marks.findLast(({ start }) => start < cut)?.end ?? 0);
}

export function cutIntoParts(passages: PassageView[]): Slice[][] {
  const parts: Slice[][] = [[]];
  let length = 0;
  for (const [index, passage] of passages.entries()) {
    for (let from = 0, to = 0; from < passage.text.length; from = to) {
      to = cutNear(passage, from);
      if (length > 0 && length + to - from > PART_LENGTH) {
        parts.push([]);
        length = 0;
      }
      parts[parts.length - 1].push({ passage: index, from, to });
      length += to - from;
    }
  }
  return parts;
}
