// A text as its reader saw it, before an interface or a typesetter got to it. Offsets still index the text as it is.
import { countBelow } from "../count-below.ts";
import type { Span } from "../span.ts";
import { SPACED_LETTERS, WRAPPED_WORDS } from "./broken-words.ts";
import { ESCAPES } from "./escapes.ts";
import { GLYPHS, LOST_GLYPHS } from "./glyphs.ts";
import { MACHINE_TEXT } from "./machine-text.ts";
import type { Known, Repair } from "./repair.ts";

/**
 * In order, since one kind of damage can hide another. A group is tried only on a text that shows its sign. Each sign
 * opens with one class of characters and looks back from there, which V8 scans for several times faster.
 */
const GROUPS: { sign: RegExp; repairs: readonly Repair[] }[] = [
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it opens a terminal's codes
  { sign: /[\\\x1b]|_x00|<[A-Za-z/!]|&[#\w]{2,8};/, repairs: ESCAPES },
  { sign: /[^\t-\r -~\xa0°±µ·×–—‘’“”•…≤≥→α-ω\u2009]/, repairs: GLYPHS },
  { sign: /[\ufffd\0(?](?:(?<![(?])|cid:|[gGlLmMsUI](?<=[\d/] ?\?+.))/, repairs: LOST_GLYPHS },
  { sign: /[\r\n](?:\/|(?<=[-‐/][ \t]{0,3}[\r\n]))/, repairs: WRAPPED_WORDS },
  { sign: / [A-Za-z] [A-Za-z] [A-Za-z]\b/, repairs: SPACED_LETTERS },
  {
    sign: /[-.:@{«<[%TZ](?:(?<=[@{«]|<<|\[\[|\d[TZ]|urn:)|(?<=%)[A-Z]|\/\/|(?<=-)[\da-fA-F]{4}[-\d]|(?<=\.)[A-Z\d]{1,8}\.[A-Z\d]{1,8}\.)/,
    repairs: MACHINE_TEXT,
  },
];

/** A change: `start` and `end` before it, and `newStart` and `newEnd` after. */
interface Edit extends Span {
  newStart: number;
  newEnd: number;
}

export class CleanView {
  /** The cleaned text. */
  text: string;
  readonly #source: string;
  /** The edits of each repair that made any, last first. */
  readonly #layers: Edit[][] = [];

  private constructor(source: string) {
    this.#source = source;
    this.text = source;
  }

  /** Undefined for the usual note, which needs no repair. */
  static of(text: string, known: Known): CleanView | undefined {
    const view = new CleanView(text);
    for (const { sign, repairs } of GROUPS) {
      if (sign.test(view.text)) for (const repair of repairs) view.#apply(repair, known);
    }
    return view.#layers.length > 0 ? view : undefined;
  }

  /** Moves spans of the cleaned text to the source, and gives each the text that it has there. */
  restore<T extends Span & { text: string }>(spans: T[]): T[] {
    let reached = 0;
    return spans.filter((span) => {
      for (const edits of this.#layers) {
        span.start = spanBefore(edits, span.start).start;
        span.end = spanBefore(edits, span.end - 1).end;
      }
      span.text = this.#source.slice(span.start, span.end);
      // One character, such as ㎍, can have become several words.
      if (span.start < reached) return false;
      reached = span.end;
      return true;
    });
  }

  #apply({ pattern, mend }: Repair, known: Known): void {
    const { text } = this;
    const edits: Edit[] = [];
    let mended = "";
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const replacement = mend(match, known);
      if (replacement === undefined) continue;
      mended += text.slice(edits.at(-1)?.end, match.index) + replacement;
      const newEnd = mended.length;
      edits.push({ start: match.index, end: pattern.lastIndex, newStart: newEnd - replacement.length, newEnd });
    }
    if (edits.length === 0) return;
    this.text = mended + text.slice(edits.at(-1)?.end);
    this.#layers.unshift(edits);
  }
}

/** What the character at an offset was before the edits. */
function spanBefore(edits: readonly Edit[], offset: number): Span {
  const edit = edits[countBelow(edits.length, (at) => edits[at].newStart <= offset) - 1];
  if (edit && offset < edit.newEnd) return edit;
  const start = edit ? offset - edit.newEnd + edit.end : offset;
  return { start, end: start + 1 };
}
