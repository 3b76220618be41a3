// A PDF only says where its text is drawn. Distances here are in ems, along the line and across it.
import type { Run } from "../markup-text.ts";

/** Text that is drawn in one go. */
export interface Piece {
  text: string;
  /** Along and across its own direction, which is `angle` degrees from the page's. */
  x: number;
  y: number;
  angle: number;
  width: number;
  size: number;
  endsLine?: boolean;
}

/** A gap that parts words, and one that parts cells. */
export const WORD_GAP = 0.12;
const CELL_GAP = 1;
/** An accent may be drawn back over its letter by this much. */
const FURTHEST_OVERLAP = 0.8;
const LINE_GAP = 0.7;
const SPACED_LETTERS = /(?:^| )\p{L} \p{L} \p{L}(?: |$)/u;

export function pieceAt([a, b, c, d, e, f]: readonly number[], text: string, width: number): Piece {
  const turn = Math.atan2(b, a);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  const angle = Math.round((turn * 180) / Math.PI);
  return { text, x: e * cos + f * sin, y: f * cos - e * sin, angle, width, size: Math.hypot(c, d) || 1 };
}

export const isInk = ({ text }: Piece): boolean => text.trim() !== "";

export function gapBetween(before: Piece, after: Piece): number {
  return (after.x - before.x - before.width) / Math.max(before.size, after.size);
}

export function shareLine(a: Piece, b: Piece): boolean {
  return a.angle === b.angle && Math.abs(a.y - b.y) < LINE_GAP * Math.max(a.size, b.size);
}

/** Whether letters may have been spaced out or printed twice, which only the places of single glyphs can settle. */
export function mayBeMisread(pieces: readonly Piece[]): boolean {
  const inked = pieces.filter(isInk);
  const starts = new Set<string>();
  return inked.some((piece, index) => {
    const before = inked[index - 1];
    const isRepeat = starts.size === starts.add(`${piece.text} ${Math.round(piece.y / piece.size / 4)}`).size;
    const isOver = (other: Piece): boolean =>
      shareLine(other, piece) && gapBetween(other, piece) < -WORD_GAP && gapBetween(piece, other) < -WORD_GAP;
    return (
      SPACED_LETTERS.test(piece.text) ||
      (before && isOver(before)) ||
      (isRepeat && inked.slice(Math.max(0, index - 200), index).some(isOver))
    );
  });
}

/** What is missing between two pieces that follow one another with no white space. */
function separatorBetween(before: Piece, after: Piece): string {
  if (!shareLine(before, after)) return "\n";
  const gap = gapBetween(before, after);
  return gap > CELL_GAP || gap < -FURTHEST_OVERLAP ? "\t" : gap > 2 * WORD_GAP ? " " : "";
}

/** A line whose cells ran into one another, because they were not drawn from left to right, is put in order. */
function inReadingOrder(line: Piece[]): Piece[] {
  const cells: Piece[][] = [];
  line.forEach((piece, index) => {
    const before = line[index - 1];
    if (!before || (isInk(before) && isInk(piece) && gapBetween(before, piece) < -FURTHEST_OVERLAP)) cells.push([]);
    cells[cells.length - 1].push(piece);
  });
  if (!cells.every(([first]) => shareLine(first, line[0]))) return line;
  // Each cell stays whole, since what is typed over a row of underscores must not be shuffled into it.
  return cells.sort(([a], [b]) => a.x - b.x).flat();
}

function isRaisedAbove(base: Piece, piece: Piece): boolean {
  const rise = (piece.y - base.y) / base.size;
  return shareLine(base, piece) && piece.size <= base.size && rise > (piece.size < 0.9 * base.size ? 0.12 : 0.25);
}

function addLine(line: Piece[], runs: Run[]): void {
  let base: Piece | undefined;
  let before: Piece | undefined;
  for (const piece of inReadingOrder(line)) {
    if (piece.text === "") continue;
    const isGlued = before && /\S$/.test(before.text) && /^\S/.test(piece.text);
    const separator = before && isGlued ? separatorBetween(before, piece) : "";
    if (separator) runs.push({ text: separator });
    const isNear =
      before !== undefined && separator !== "\t" && (isInk(before) || before.width < CELL_GAP * piece.size);
    const isRaised = isInk(piece) && isNear && base !== undefined && isRaisedAbove(base, piece);
    runs.push({ text: piece.text, isRaised });
    if (!isRaised && isInk(piece)) base = piece;
    before = piece;
  }
}

/** The text of a page, in the order in which it is drawn. */
export function layOut(pieces: readonly Piece[]): Run[] {
  const runs: Run[] = [];
  let line: Piece[] = [];
  for (const piece of pieces) {
    line.push(piece);
    if (!piece.endsLine) continue;
    addLine(line, runs);
    runs.push({ text: "\n" });
    line = [];
  }
  addLine(line, runs);
  return runs;
}
