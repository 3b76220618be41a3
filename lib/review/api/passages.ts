import type { Narrative, Passage } from "../../documents/narrative/narrative.ts";
import type { FileNote } from "../../documents/notes/note-file.ts";
import { digestOf } from "../../io/digest.ts";
import type { Span } from "../../language/text/span.ts";

/** A passage as a person reviews it, with the narrative that its corrections are kept under. */
export interface NotePassage extends Passage {
  /** Which of the resource's notes it belongs to. */
  note: string;
  documentType?: string;
  patient: string;
  narrative: Narrative;
  digest: string;
}

export function reviewedPassages({ id, patient, documentType, narratives }: FileNote): NotePassage[] {
  return narratives.flatMap((narrative) => {
    if (narrative.outcome !== "read") return [];
    const digest = digestOf(narrative.text);
    // Excerpts of one note must not count as several patients towards the privacy threshold.
    patient ??= digest;
    const about = { note: id, documentType, patient, narrative, digest };
    return narrative.passages.map((passage) => ({ ...about, ...passage }));
  });
}

function shifted({ start, end }: Span, shift: number): Span {
  return { start: start + shift, end: end + shift };
}

/** Undefined for a span that runs across blocks or cells, where the narrative has no such text. */
export function placeInNarrative({ text, anchors, narrative }: NotePassage, span: Span): Span | undefined {
  const anchor = anchors?.findLast(({ inPassage }) => inPassage <= span.start);
  const place = shifted(span, anchor ? anchor.inNarrative - anchor.inPassage : 0);
  return narrative.text.slice(place.start, place.end) === text.slice(span.start, span.end) ? place : undefined;
}

/** Undefined for a place in another of the narrative's passages. */
export function placeInPassage(passage: NotePassage, place: Span): Span | undefined {
  if (!passage.anchors) return place;
  const anchor = passage.anchors.findLast(({ inNarrative }) => inNarrative <= place.start);
  const span = anchor && shifted(place, anchor.inPassage - anchor.inNarrative);
  return span && span.end <= passage.text.length ? span : undefined;
}
