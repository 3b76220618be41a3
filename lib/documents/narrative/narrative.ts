import { LIMITS, MentionLimitError } from "../../io/limits.ts";
import type { Abbreviation, AnnotateOptions, Annotator } from "../../language/annotate/abbreviation.ts";
import type { NotRead } from "./outcome.ts";

/** A stretch of a narrative as a person reads it: blocks and cells are set apart, and hidden text is left out. */
export interface Passage {
  text: string;
  section?: string;
  /** Where runs of the passage stand in the narrative's text, in order. Absent when the two are the same. */
  anchors?: { inPassage: number; inNarrative: number }[];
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

export function plainNarrative(text: string): Narrative | NotRead {
  return text.length > LIMITS.textLength ? "too-large" : { text, passages: [{ text }] };
}

/** Whether a BCP 47 tag names a language other than English. `und` and `mul` name none. */
export function isOtherLanguage(tag: string | undefined): boolean {
  return tag !== undefined && /^(?!(?:en|eng|english|und|mul)(?![a-z]))[a-z]/i.test(tag.trim());
}

export function annotatePassages(
  narrative: Narrative,
  annotator: Annotator,
  options: AnnotateOptions,
): AnnotatedPassage[] | "too-large" {
  try {
    return narrative.passages.map((passage) => ({
      ...passage,
      mentions: annotator.annotate(passage.text, { ...options, section: passage.section }),
    }));
  } catch (error) {
    if (error instanceof MentionLimitError) return "too-large";
    throw error;
  }
}

/** The mentions of all passages, with offsets in the narrative's own text. */
export function placeMentions(narrative: Narrative, passages: readonly AnnotatedPassage[]): Abbreviation[] {
  const placed: Abbreviation[] = [];
  for (const { anchors, mentions } of passages) {
    if (!anchors) return mentions;
    let run = 0;
    for (const mention of mentions) {
      while (run + 1 < anchors.length && anchors[run + 1].inPassage <= mention.start) run++;
      const shift = anchors[run].inNarrative - anchors[run].inPassage;
      // A form with a space in it can match across two cells, where the narrative has no such text.
      if (narrative.text.startsWith(mention.text, mention.start + shift)) {
        placed.push({ ...mention, start: mention.start + shift, end: mention.end + shift });
      }
    }
  }
  return placed;
}
