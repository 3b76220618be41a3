// PDF.js's own text has "CCHHFF" for bold that is made by printing twice, and "C H F" for spaced letters.
// For such a page each glyph is placed anew, after ISO 32000-1 §9.4.
import { type getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { gapBetween, isInk, type Piece, pieceAt, shareLine, WORD_GAP } from "./layout.ts";

export type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;
/** `isTracked`: the page itself says that its letters are spaced. */
type Glyph = Piece & { isTracked: boolean };
type Matrix = readonly number[];
type Shown = number | { unicode: string; width: number; isSpace: boolean };

const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
/** A glyph this near to the same glyph, in ems, is its second print. The narrowest letters stand 0.22 apart. */
const OVERPRINT = 0.15;
/** Letters that stand further apart than this are cells of a table. */
const WIDEST_SPACING = 0.8;
/** Fewer equal gaps than this in a line may part single letters, as in "A x O x 3". */
const LEAST_SPACED_GAPS = 4;

function product([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l];
}

/** Every glyph of a page, spaces too, as a piece of its own. */
async function glyphsOf(page: Page): Promise<Glyph[]> {
  const { OPS, AnnotationMode, normalizeUnicode } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const glyphs: Glyph[] = [];
  let state = { matrix: IDENTITY, size: 0, unit: 0.001, letterGap: 0, wordGap: 0, scale: 1, leading: 0, rise: 0 };
  const saved: (typeof state)[] = [];
  let line = IDENTITY;
  let advance = 0;

  const set = (change: Partial<typeof state>): void => {
    state = { ...state, ...change };
  };
  const startLine = (matrix: Matrix): void => {
    line = matrix;
    advance = 0;
  };
  const move = (x: number, y: number): void => startLine(product([1, 0, 0, 1, x, y], line));
  const show = (shown: Shown[]): void => {
    const { size, unit, letterGap, wordGap, scale, rise } = state;
    const toPage = product(line, state.matrix);
    for (const glyph of shown) {
      if (typeof glyph === "number") advance -= (glyph / 1000) * size * scale;
      else {
        const width = glyph.width * unit * size * scale;
        const place = product([size * scale, 0, 0, size, advance, rise], toPage);
        const piece = pieceAt(
          place,
          normalizeUnicode(glyph.unicode),
          Math.abs(width) * Math.hypot(toPage[0], toPage[1]),
        );
        glyphs.push({ ...piece, isTracked: letterGap > 0 });
        advance += width + (letterGap + (glyph.isSpace ? wordGap : 0)) * scale;
      }
    }
  };
  fnArray.forEach((operator, index) => {
    const [first, second] = argsArray[index] ?? [];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(state);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) state = saved.pop() ?? state;
    else if (operator === OPS.transform) set({ matrix: product(argsArray[index], state.matrix) });
    else if (operator === OPS.paintFormXObjectBegin) set({ matrix: product(first ?? IDENTITY, state.matrix) });
    else if (operator === OPS.setFont) {
      set({ size: second, unit: (page.commonObjs.has(first) && page.commonObjs.get(first).fontMatrix?.[0]) || 0.001 });
    } else if (operator === OPS.setCharSpacing) set({ letterGap: first });
    else if (operator === OPS.setWordSpacing) set({ wordGap: first });
    else if (operator === OPS.setHScale) set({ scale: first / 100 });
    else if (operator === OPS.setTextRise) set({ rise: first });
    else if (operator === OPS.setLeading) set({ leading: first });
    else if (operator === OPS.beginText) startLine(IDENTITY);
    else if (operator === OPS.setTextMatrix) startLine(first);
    else if (operator === OPS.nextLine) move(0, -state.leading);
    else if (operator === OPS.moveText || operator === OPS.setLeadingMoveText) move(first, second);
    else if (operator === OPS.showText) show(first);
    if (operator === OPS.setLeadingMoveText) set({ leading: -second });
  });
  return glyphs;
}

function withoutOverprints(glyphs: Glyph[]): Glyph[] {
  const printed = new Map<string, Piece>();
  return glyphs.filter((glyph) => {
    const reach = OVERPRINT * glyph.size;
    const [column, row] = [Math.floor(glyph.x / reach), Math.floor(glyph.y / reach)];
    for (let near = 0; near < 9; near++) {
      const same = printed.get(`${glyph.text} ${column + (near % 3) - 1} ${row + Math.floor(near / 3) - 1}`);
      if (same && Math.abs(same.x - glyph.x) < reach && Math.abs(same.y - glyph.y) < reach) return false;
    }
    printed.set(`${glyph.text} ${column} ${row}`, glyph);
    return true;
  });
}

function linesOf(glyphs: Glyph[]): Glyph[][] {
  const lines: Glyph[][] = [];
  glyphs.forEach((glyph, index) => {
    if (index === 0 || !shareLine(glyphs[index - 1], glyph)) lines.push([]);
    lines[lines.length - 1].push(glyph);
  });
  return lines;
}

/** For each gap of a line, whether it only spaces the letters of a word: the line's other letters stand as far apart. */
function letterSpacing(line: Glyph[], gaps: number[]): boolean[] {
  const isLike = (a: number, b: number): boolean => Math.abs(a - b) < WORD_GAP;
  const possible = gaps.map(
    (gap, at) =>
      gap > WORD_GAP / 2 && gap < WIDEST_SPACING && ![gaps[at - 1], gaps[at + 1]].some((next) => next < gap - WORD_GAP),
  );
  const even = gaps.filter(
    (gap, at) =>
      possible[at] &&
      /^\p{L}+$/u.test(line[at].text + line[at + 1].text) &&
      (isLike(gap, gaps[at - 1]) || isLike(gap, gaps[at + 1])),
  );
  const usual = even.length >= LEAST_SPACED_GAPS ? even.sort((a, b) => a - b)[even.length >> 1] : Number.NaN;
  return gaps.map(
    (gap, at) =>
      possible[at] && (isLike(gap, usual) || (line[at].isTracked && even.length > 0 && isLike(gap, even[0]))),
  );
}

/** The line's visible glyphs, each as wide as its share of the word. Returns whether a word was spaced out. */
function addLine(line: Glyph[], pieces: Piece[]): boolean {
  const gaps = line.map((glyph, at) => {
    const next = line[at + 1];
    return next && isInk(glyph) && isInk(next) ? gapBetween(glyph, next) : Number.NaN;
  });
  const spacing = letterSpacing(line, gaps);
  const last = line.findLastIndex(isInk);
  line.forEach((glyph, at) => {
    if (!isInk(glyph)) return;
    if (at === last) pieces.push({ ...glyph, endsLine: true });
    else if (spacing[at] || Math.abs(gaps[at]) <= WORD_GAP) pieces.push({ ...glyph, width: line[at + 1].x - glyph.x });
    else pieces.push(gaps[at] < 0 ? glyph : { ...glyph, text: `${glyph.text} ` });
  });
  return gaps.some((gap, at) => spacing[at] && gap > WORD_GAP * 0.85);
}

/** The page's text by its glyphs, or undefined when none is printed twice and no word is spaced out. */
export async function redrawnPieces(page: Page): Promise<Piece[] | undefined> {
  const all = await glyphsOf(page);
  const glyphs = withoutOverprints(all);
  const pieces: Piece[] = [];
  const spaced = linesOf(glyphs).filter((line) => addLine(line, pieces));
  if (spaced.length === 0 && pieces.length === all.filter(isInk).length) return undefined;
  // The page has a line feed of its own.
  return pieces.map((piece, at) => (at === pieces.length - 1 ? { ...piece, endsLine: false } : piece));
}
