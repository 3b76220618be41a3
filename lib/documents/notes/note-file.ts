// The one reader of note files: plain text, a document, FHIR, or JSON objects with a `text`.

import { asBuffer, type ByteSource } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import { sourceOfMember } from "../../io/json-spans.ts";
import { inFigures, LIMITS } from "../../io/limits.ts";
import { isBlank, numberedLines } from "../../io/lines.ts";
import { decodeUtf8 } from "../../io/text.ts";
import type { Problem } from "../fhir/counts.ts";
import { problemOf } from "../fhir/counts.ts";
import { type FhirObject, objectOf, stringOf } from "../fhir/elements.ts";
import { documentTypeOf, findNotes, referenceTo, whoIsMeant } from "../fhir/notes.ts";
import { parseDocument } from "../fhir/pieces.ts";
import { isResource } from "../fhir/source.ts";
import type { ReadOptions } from "../narrative/format.ts";
import { type Narrative, plainNarrative } from "../narrative/narrative.ts";
import { FAULTS, type NotRead } from "../narrative/outcome.ts";
import { readNarrative } from "../narrative/read.ts";
import { asNoteNarrative, type NoteNarrative, narrativesOf, whyNotRead } from "./narratives.ts";
import { type NotePiece, notePiecesOf } from "./note-format.ts";

export interface FileNote {
  /** The file's name, a resource's `Type/id`, or an object's `id`. Without one, it is where the note stands. */
  id: string;
  /** The id as it was written, when that is no JSON string. A number keeps its digits, however many. */
  idJson?: string;
  /** The file and line, for messages. */
  place: string;
  /** Absent for a note that is not FHIR, which has one narrative with an empty path. */
  resource?: FhirObject;
  patient?: string;
  documentType?: string;
  narratives: NoteNarrative[];
}

export interface NoteFileOptions extends ReadOptions {
  /** Told of each bad line, which is then passed over. Without it, a bad line is thrown. */
  onProblem?(problem: Problem): void;
}

/** Streams the notes of a file. `name` is what messages call it. */
export async function* readNoteFile(
  source: ByteSource,
  name: string,
  options: NoteFileOptions = {},
): AsyncGenerator<FileNote> {
  for await (const piece of notePiecesOf(source, name)) yield* await notesOfPiece(piece, options);
}

export async function notesOfPiece(piece: NotePiece, options: NoteFileOptions): Promise<FileNote[]> {
  const { name, bytes, format, firstLine } = piece;
  if (format) {
    const read =
      format === "plain" ? withinLimit(decodeUtf8(bytes, name), name) : await readNarrative(bytes, { format }, options);
    const narrative = asNoteNarrative("", read);
    if (FAULTS.has(narrative.outcome)) throw new InputError(whyNotRead(name, narrative));
    return [{ id: name, place: name, narratives: [narrative] }];
  }
  const notes: (FileNote | FileNote[])[] = [];
  if (firstLine === undefined) {
    for (const [index, value] of (await valuesOf(piece)).entries()) {
      notes.push(
        isResource(value) ? await notesOfResource(value, name, options) : noteOfObject(value, name, index + 1),
      );
    }
    return notes.flat();
  }
  for (const [bytesOfLine, place, number] of numberedLines({ bytes, firstLine }, name)) {
    try {
      if (isBlank(bytesOfLine)) continue;
      const line = decodeUtf8(bytesOfLine, place);
      const value = parseJson(line, place);
      notes.push(
        isResource(value) ? await notesOfResource(value, place, options) : noteOfObject(value, place, number, line),
      );
    } catch (error) {
      if (!options.onProblem) throw error;
      options.onProblem(problemOf(error));
    }
  }
  return notes.flat();
}

/** A whole document holds resources, or else is JSON of one note or an array of them. */
async function valuesOf(piece: NotePiece): Promise<unknown[]> {
  const { bytes, name } = piece;
  try {
    return isBlank(bytes) ? [] : (await parseDocument(piece)).map(({ resource }) => resource);
  } catch (notFhir) {
    if (!(notFhir instanceof InputError) || !/^\s*[{[]/.test(asBuffer(bytes).toString())) throw notFhir;
    return [parseJson(decodeUtf8(bytes, name), name)].flat();
  }
}

function withinLimit(text: string, place: string): Narrative | NotRead {
  if (text.length <= LIMITS.textLength) return plainNarrative(text);
  throw new InputError(`${place}: one note is longer than the limit of ${inFigures(LIMITS.textLength)} characters`);
}

/** An object with no id goes by its number. `line` is its source, where that is at hand. */
function noteOfObject(value: unknown, place: string, number: number, line?: string): FileNote {
  const { id, text, patient, section, documentType } = objectOf(value);
  if (typeof text !== "string") throw new InputError(`${place}: neither a FHIR resource nor a note with a "text"`);
  const idJson =
    typeof id === "string"
      ? undefined
      : line && id !== undefined
        ? sourceOfMember(line, "id")
        : JSON.stringify(id ?? number);
  return {
    id: idJson ?? String(id),
    idJson,
    place,
    patient: patient === null || typeof patient === "string" ? stringOf(patient) : JSON.stringify(patient),
    documentType: stringOf(documentType),
    narratives: [asNoteNarrative("", withinLimit(text, place), stringOf(section))],
  };
}

async function notesOfResource(root: object, place: string, { allowRestricted }: ReadOptions): Promise<FileNote[]> {
  const notes: FileNote[] = [];
  // Many attachments can name one Binary, so a small document can stand for any amount of text.
  let textLeft: number = LIMITS.documentTextLength;
  for (const note of findNotes(root)) {
    const narratives: NoteNarrative[] = [];
    for await (const narrative of narrativesOf(note, { allowRestricted }, () =>
      textLeft > 0 ? undefined : "too-large",
    )) {
      if (narrative.outcome === "read") textLeft -= narrative.text.length;
      narratives.push(narrative);
    }
    const { resource } = note;
    const id = referenceTo(note) ?? `${place}: ${note.place}`;
    notes.push({ id, place, resource, patient: whoIsMeant(note), documentType: documentTypeOf(resource), narratives });
  }
  return notes;
}
