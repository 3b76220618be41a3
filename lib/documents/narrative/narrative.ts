import { LIMITS, MentionLimitError } from "../../io/limits.ts";
import type { Abbreviation, AnnotateOptions, Annotator } from "../../language/annotate/abbreviation.ts";
import { countBelow } from "../../language/text/count-below.ts";
import type { Span } from "../../language/text/span.ts";
import type { Refusal } from "./outcome.ts";

interface Anchor {
  inPassage: number;
  inNarrative: number;
}

/** A stretch of a narrative as a person reads it: blocks and cells are set apart, and hidden text is left out. */
export interface Passage {
  text: string;
  section?: string;
  /** Where runs of the passage stand in the narrative's text, in order. Absent when the two are the same. */
  anchors?: Anchor[];
}

/** A passage with its mentions, whose offsets index the passage's own text. */
export interface AnnotatedPassage extends Passage {
  mentions: Abbreviation[];
}

export interface Narrative {
  /** The text that offsets index. */
  text: string;
  passages: Passage[];
}

export function plainNarrative(text: string): Narrative | Refusal {
  return text.length > LIMITS.textLength ? "past textLength" : { text, passages: [{ text }] };
}

/** Whether a BCP 47 tag names a language other than English. `und` and `mul` name none. */
export function isOtherLanguage(tag: string | undefined): boolean {
  return tag !== undefined && /^(?!(?:en|eng|english|und|mul)(?![a-z]))[a-z]/i.test(tag.trim());
}

export function annotatePassages(
  narrative: Narrative,
  annotator: Annotator,
  { alternatives, documentType }: Pick<AnnotateOptions, "alternatives" | "documentType">,
): AnnotatedPassage[] | "too-large" {
  try {
    return narrative.passages.map(({ text, section, anchors }) => {
      return { text, section, anchors, mentions: annotator.annotate(text, { alternatives, documentType, section }) };
    });
  } catch (error) {
    if (error instanceof MentionLimitError) return "too-large";
    throw error;
  }
}

const shiftOf = (anchor: Anchor | undefined): number => (anchor ? anchor.inNarrative - anchor.inPassage : 0);

/** A form that was wrapped at its own hyphen or slash. */
const WRAPPED = /^\S+[-/]\s+\S+$/;

/** A passage's span in the narrative's text. Undefined across blocks or cells, where the narrative has no such text. */
export function placeInNarrative<T extends Span>(
  narrative: Narrative,
  { text, anchors }: Passage,
  span: T,
): T | undefined {
  if (!anchors) return span;
  const [first, last] = [span.start, span.end - 1].map(
    (offset) => anchors[countBelow(anchors.length, (at) => anchors[at].inPassage <= offset) - 1],
  );
  const place = { ...span, start: span.start + shiftOf(first), end: span.end + shiftOf(last) };
  if (first === last) return place;
  const [seen, written] = [text.slice(span.start, span.end), narrative.text.slice(place.start, place.end)];
  const isWrapped = WRAPPED.test(seen) && seen.replace(/\s/g, "") === written.replace(/\s/g, "");
  return isWrapped || seen === written ? place : undefined;
}

/** The reverse. Undefined for a place in another of the narrative's passages. */
export function placeInPassage({ text, anchors }: Passage, place: Span): Span | undefined {
  if (!anchors) return place;
  const anchor = anchors.findLast(({ inNarrative }) => inNarrative <= place.start);
  const span = anchor && { start: place.start - shiftOf(anchor), end: place.end - shiftOf(anchor) };
  return span && span.end <= text.length ? span : undefined;
}

/** The mentions of all passages, with offsets in the narrative's own text. */
export function placeMentions(narrative: Narrative, passages: readonly AnnotatedPassage[]): Abbreviation[] {
  if (passages.length === 1 && !passages[0].anchors) return passages[0].mentions;
  return passages.flatMap((passage) =>
    passage.mentions.flatMap((mention) => {
      const placed = placeInNarrative(narrative, passage, mention);
      // A symbol font draws other characters than are written.
      return placed ? Object.assign(placed, { text: narrative.text.slice(placed.start, placed.end) }) : [];
    }),
  );
}
