import { isOtherLanguage, type Narrative, plainNarrative } from "../narrative/narrative.ts";
import type { NotRead } from "../narrative/outcome.ts";
import { READERS } from "../narrative/read.ts";
import { type NarrativeOptions, readAttachment } from "./attachment.ts";
import { isObject, objectOf, stringOf } from "./elements.ts";
import {
  documentOf,
  documentTypeOf,
  findNotes,
  type NarrativeElement,
  type Note,
  narrativeElements,
  patientOf,
} from "./notes.ts";
import { isRestricted } from "./security.ts";

/** Text for a person or a learner to read. In markup, blocks and cells are set apart, so its offsets are its own. */
export interface NoteText {
  /** The DocumentReference, Composition or DiagnosticReport. */
  note: Record<string, unknown>;
  path: string;
  text: string;
  section?: string;
  documentType?: string;
  /** The subject's reference, or else `system|value` of its identifier. */
  patient?: string;
}

/** Reads one narrative of a note, or says why not. Every path to a note's text goes through here. */
export async function readElement(
  element: NarrativeElement,
  note: Note,
  options: NarrativeOptions,
): Promise<Narrative | NotRead> {
  if (!options.allowRestricted && isRestricted(note)) return "restricted";
  if (element.kind === "too-deep") return "too-deep";
  const ownLanguage = element.kind === "attachment" ? stringOf(objectOf(element.attachment).language) : undefined;
  if (isOtherLanguage(ownLanguage ?? stringOf(note.resource.language) ?? stringOf(documentOf(note).language))) {
    return "other-language";
  }
  const content = element.kind === "attachment" ? element.attachment : element.value;
  if (content === undefined || content === null) return "no-content";
  if (element.kind === "attachment") return isObject(content) ? readAttachment(content, note, options) : "malformed";
  if (typeof content !== "string") return "malformed";
  if (element.kind === "string") return plainNarrative(content);
  return (await READERS.html()).readHtml(content, "xhtml");
}

/**
 * The text of every note in a resource or Bundle, exactly as the annotator is given it: one item a narrative, or for
 * CDA one a section. What is restricted, in another language or unreadable is passed over.
 */
export async function* readNarratives(resource: object, options: NarrativeOptions = {}): AsyncGenerator<NoteText> {
  for (const note of findNotes(resource)) {
    const about = {
      note: note.resource,
      documentType: documentTypeOf(note.resource),
      patient: patientOf(note.resource),
    };
    for (const element of narrativeElements(note.resource)) {
      const narrative = await readElement(element, note, options);
      if (typeof narrative === "string") continue;
      for (const { text, section = element.section } of narrative.passages)
        yield { ...about, path: element.path, text, section };
    }
  }
}
