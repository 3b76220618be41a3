import { storedEntries } from "../../documents/fhir/stored.ts";
import { type Narrative, type Passage, placeInPassage } from "../../documents/narrative/narrative.ts";
import { carriedCorrections } from "../../documents/notes/corrections.ts";
import type { FileNote } from "../../documents/notes/note-file.ts";
import { digestOf } from "../../io/digest.ts";
import type { CorrectedSpan } from "../../language/annotate/abbreviation.ts";
import type { Corrections } from "../../service/stack/corrections.ts";

/** A passage as a person reviews it, with the narrative that its corrections are kept under. */
export interface NotePassage extends Passage {
  /** The name of its note. Two notes may have one name, but not one number. */
  note: string;
  noteNumber: number;
  documentType?: string;
  patient: string;
  narrative: Narrative;
  digest: string;
  /** The narrative's corrections that the file itself holds. */
  carried: CorrectedSpan[];
}

export function passagesOfNote(fileNote: FileNote, noteNumber: number): NotePassage[] {
  let { id: note, patient, documentType } = fileNote;
  return fileNote.narratives.flatMap((narrative) => {
    if (narrative.outcome !== "read") return [];
    const digest = digestOf(narrative.text);
    const carried = carriedCorrections(storedEntries(fileNote.resource ?? {}), { ...narrative, digest });
    // Excerpts of one note must not count as several patients towards the privacy threshold.
    patient ??= digest;
    const setting = { note, noteNumber, documentType, patient, narrative, digest, carried };
    return narrative.passages.map((passage) => ({ ...setting, ...passage }));
  });
}

/** With offsets in the passage. */
export async function correctionsIn(passage: NotePassage, corrections: Corrections): Promise<CorrectedSpan[]> {
  return (await corrections.of(passage.digest, passage.carried)).flatMap((correction) => {
    const span = placeInPassage(passage, correction);
    return span ? { ...correction, ...span } : [];
  });
}
