import type { Span } from "../../language/text/span.ts";
import { digestOf } from "../fhir/extensions.ts";
import { readElement } from "../fhir/narratives.ts";
import { documentTypeOf, findNotes, narrativeElements } from "../fhir/notes.ts";
import type { Narrative, Passage } from "../narrative/narrative.ts";
import type { NotRead } from "../narrative/outcome.ts";
import type { ReadOptions } from "../narrative/read.ts";
import { whoIsMeant } from "./site-notes.ts";

/** A passage as a person reviews it, with the narrative that its corrections are kept under. */
export interface NotePassage extends Passage {
  /** Which of the resource's notes it belongs to. */
  note: string;
  documentType?: string;
  patient: string;
  narrative: Narrative;
  digest: string;
}

interface UnreadNarrative {
  path: string;
  outcome: NotRead;
}

export async function* passagesOf(
  resource: object,
  options: ReadOptions,
): AsyncGenerator<NotePassage | UnreadNarrative> {
  for (const note of findNotes(resource)) {
    const { resourceType, id } = note.resource;
    const name = typeof id === "string" ? `${resourceType}/${id}` : note.place;
    let patient = whoIsMeant(note);
    for (const element of narrativeElements(note.resource)) {
      const narrative = await readElement(element, note, options);
      if (typeof narrative === "string") {
        yield { path: name + element.path.slice(element.path.indexOf(".")), outcome: narrative };
        continue;
      }
      const digest = digestOf(narrative.text);
      // Excerpts of one note must not count as several patients towards the privacy threshold.
      patient ??= digest;
      const about = { note: name, documentType: documentTypeOf(note.resource), patient, narrative, digest };
      for (const passage of narrative.passages)
        yield { ...about, ...passage, section: passage.section ?? element.section };
    }
  }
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
