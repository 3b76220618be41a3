// The one reader of note files: plain text, a document, FHIR, or JSON objects with a `text`.

import { type Awaitable, andThen } from "../../io/awaitable.ts";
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
import { documentTypeOf, elementsOf, type FhirNote, findAllNotes, referenceTo } from "../fhir/notes.ts";
import { parseDocument } from "../fhir/pieces.ts";
import { isResource } from "../fhir/source.ts";
import { contextOf, type NoteContext, whoIsMeant } from "../fhir/subject.ts";
import type { ReadOptions } from "../narrative/format.ts";
import { plainNarrative } from "../narrative/narrative.ts";
import { FAULTS } from "../narrative/outcome.ts";
import { readNarrative } from "../narrative/read.ts";
import { Allowance } from "./allowance.ts";
import { asNoteNarrative, type NoteNarrative, unlessForeign, whyNotRead } from "./narratives.ts";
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
  /** Of a FHIR note. */
  context?: NoteContext;
  documentType?: string;
  narratives: NoteNarrative[];
}

/** Says why a narrative was not read. Bad input is an error, and so is a file that was given as a note and is none. */
export function problemWith({ id, place, resource }: FileNote, narrative: NoteNarrative): Problem {
  const isBad = FAULTS.has(narrative.outcome) || (!resource && narrative.outcome !== "other-language");
  return { severity: isBad ? "error" : "warning", message: whyNotRead(labelOf(id, place, resource), narrative) };
}

function labelOf(id: string, place: string, resource: FhirObject | undefined): string {
  return !resource ? place : id.startsWith(place) ? id : `${place}: ${id}`;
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
    const read = await readNarrative(bytes, { format }, options);
    if (format === "plain" && (read === "past textLength" || read === "past attachmentBytes")) throw tooLongError(name);
    const narrative = asNoteNarrative("", await unlessForeign(bytes.length > 0 ? read : plainNarrative("")));
    if (FAULTS.has(narrative.outcome)) throw new InputError(whyNotRead(name, narrative));
    return [{ id: name, place: name, narratives: [narrative] }];
  }
  const notes: (FileNote | FileNote[])[] = [];
  if (firstLine === undefined) {
    for (const [index, value] of (await valuesOf(piece)).entries()) {
      notes.push(
        isResource(value) ? await notesOfResource(value, name, options) : await noteOfObject(value, name, index + 1),
      );
    }
    return notes.flat();
  }
  for (const line of numberedLines({ bytes, firstLine }, name)) {
    try {
      if (line.isBlank()) continue;
      const { place, number } = line;
      const text = line.text();
      const value = parseJson(text, place);
      notes.push(
        isResource(value)
          ? await notesOfResource(value, place, options)
          : await noteOfObject(value, place, number, text),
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

function tooLongError(place: string): InputError {
  return new InputError(`${place}: one note is longer than the limit of ${inFigures(LIMITS.textLength)} characters`);
}

/** An object with no id goes by its number. `line` is its source, where that is at hand. */
function noteOfObject(value: unknown, place: string, number: number, line?: string): Awaitable<FileNote> {
  const { id, text, patient, section, documentType } = objectOf(value);
  if (typeof text !== "string") throw new InputError(`${place}: neither a FHIR resource nor a note with a "text"`);
  if (text.length > LIMITS.textLength) throw tooLongError(place);
  const idJson =
    typeof id === "string"
      ? undefined
      : line && id !== undefined
        ? sourceOfMember(line, "id")
        : JSON.stringify(id ?? number);
  return andThen(unlessForeign(plainNarrative(text)), (read) => ({
    id: idJson ?? String(id),
    idJson,
    place,
    patient: patient === null || typeof patient === "string" ? stringOf(patient) : JSON.stringify(patient),
    documentType: stringOf(documentType),
    narratives: [asNoteNarrative("", read, stringOf(section))],
  }));
}

function allowanceFor(notes: FhirNote[], place: string): Allowance {
  try {
    return new Allowance(notes);
  } catch (error) {
    throw new InputError(`${place}: ${problemOf(error).message}`);
  }
}

async function notesOfResource(root: object, place: string, { allowRestricted }: ReadOptions): Promise<FileNote[]> {
  const notes: FileNote[] = [];
  const found = findAllNotes(root);
  const allowance = allowanceFor(found, place);
  for (const note of found) {
    const narratives: NoteNarrative[] = [];
    for (const element of elementsOf(note))
      narratives.push(await allowance.narrativeAt(element, note, { allowRestricted }));
    const { resource } = note;
    const id = referenceTo(note) ?? `${place}: ${note.place}`;
    notes.push({
      id,
      place,
      resource,
      patient: whoIsMeant(note),
      context: contextOf(note),
      documentType: documentTypeOf(resource),
      narratives,
    });
  }
  return notes;
}
