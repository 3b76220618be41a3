import { isEnteredInError } from "../../../documents/fhir/notes.ts";
import { passagesOf } from "../../../documents/notes/narratives.ts";
import { type NoteFileOptions, problemWith, readNoteFile } from "../../../documents/notes/note-file.ts";
import type { ByteSource } from "../../../io/bytes.ts";
import { patientDigest } from "./patients.ts";

export interface SiteNote {
  text: string;
  /** The whole text of the narrative that this passage is part of. */
  narrative?: string;
  /** See `patientDigest`. */
  patient: number;
  section?: string;
  documentType?: string;
}

/** The passages of a file that may be learned from. `onProblem` is told of all that is passed over. */
export async function* readSiteNotes(
  source: ByteSource,
  name: string,
  options?: NoteFileOptions,
): AsyncGenerator<SiteNote> {
  for await (const note of readNoteFile(source, name, options)) {
    if (isEnteredInError(note.resource ?? {})) {
      options?.onProblem?.({ severity: "warning", message: `${note.id}: not read: it was entered in error` });
      continue;
    }
    for (const narrative of note.narratives) {
      if (narrative.outcome !== "read") options?.onProblem?.(problemWith(note, narrative));
    }
    const passages = passagesOf(note.narratives);
    if (passages.length === 0) continue;
    // All the passages of one note are one document.
    const known = note.resource ? passages[0].text : passages.map(({ text }) => text).join(" ");
    const patient = patientDigest(note.patient, known);
    const { documentType } = note;
    for (const narrative of note.narratives) {
      if (narrative.outcome !== "read") continue;
      for (const { text, section } of narrative.passages)
        yield { text, section, documentType, patient, narrative: narrative.text };
    }
  }
}
