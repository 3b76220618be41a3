import { isEnteredInError } from "../../../documents/fhir/notes.ts";
import { passagesOf } from "../../../documents/notes/narratives.ts";
import { type NoteFileOptions, readNoteFile } from "../../../documents/notes/note-file.ts";
import type { ByteSource } from "../../../io/bytes.ts";
import { patientDigest } from "./patients.ts";

export interface SiteNote {
  text: string;
  /** See `patientDigest`. */
  patient: number;
  section?: string;
  documentType?: string;
}

/** The passages of a file that may be learned from. What is restricted, retracted or unreadable is passed over. */
export async function* readSiteNotes(
  source: ByteSource,
  name: string,
  options?: NoteFileOptions,
): AsyncGenerator<SiteNote> {
  for await (const note of readNoteFile(source, name, options)) {
    const passages = passagesOf(note.narratives);
    if (passages.length === 0 || isEnteredInError(note.resource ?? {})) continue;
    // All the passages of one note are one document.
    const known = note.resource ? passages[0].text : passages.map(({ text }) => text).join(" ");
    const patient = patientDigest(note.patient, known);
    for (const { text, section } of passages) yield { text, section, documentType: note.documentType, patient };
  }
}
