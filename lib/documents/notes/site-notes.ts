// A site's unlabelled notes, in any form that it may hold them. The content decides which.

import { asBuffer, type ByteSource, collect, peek } from "../../io/bytes.ts";
import { extensionOf } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import { LIMITS } from "../../io/limits.ts";
import { isBlank, placeOfLine, splitLines } from "../../io/lines.ts";
import { decodeUtf8, utf8Chunks } from "../../io/text.ts";
import { patientDigest } from "../../learning/training/site/patients.ts";
import type { Problem } from "../fhir/counts.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "../fhir/elements.ts";
import { readNarratives } from "../fhir/narratives.ts";
import { entriesOf, findNotes, isEnteredInError, type Note, patientOf } from "../fhir/notes.ts";
import { type Piece, parseDocument, piecesOf } from "../fhir/pieces.ts";
import { isResource } from "../fhir/source.ts";
import { FAULTS, OUTCOMES } from "../narrative/outcome.ts";
import { type Format, readNarrative } from "../narrative/read.ts";

export interface SiteNote {
  text: string;
  /** See `patientDigest`. */
  patient: number;
  section?: string;
  documentType?: string;
}

export interface NoteOptions {
  /** Also learn from notes that are labelled restricted or very restricted. */
  allowRestricted?: boolean;
  /** Told of each bad line, which is then passed over. Without it, a bad line is thrown. */
  onProblem?(problem: Problem): void;
}

/** What is taken from a folder. */
export const NOTE_EXTENSIONS = ".txt .text .md .json .jsonl .ndjson .xml .html .htm .rtf .pdf".split(" ");

const HEAD_BYTES = 4096;
const OPENINGS: [RegExp, Format | "records"][] = [
  [/^\s*\{\\rtf/, "rtf"],
  [/^%PDF-/, "pdf"],
  [/^\s*(?:\{\s*["}]|\[\s*\{\s*")/, "records"],
  [/^\s*<.*<?ClinicalDocument\s/s, "xml"],
  [/^\s*<.*xmlns(?::\w+)?=["']http:\/\/hl7\.org\/fhir["']/s, "records"],
  [/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|body|div|p)[\s>]/i, "html"],
  [/^\s*<\?xml/, "xml"],
];

/** What a file holds, by how it opens once it is UTF-8. `records` are FHIR or JSON. */
export function formatOf(head: Buffer, name: string): Format | "records" {
  const opening = head.toString("latin1", 0, HEAD_BYTES);
  const named = /json/.test(extensionOf(name)) ? "records" : "plain";
  return OPENINGS.find(([pattern]) => pattern.test(opening))?.[1] ?? named;
}

/** Streams the notes of plain text, JSON Lines of `{text, patient}`, FHIR or a document, gzipped or not. */
export async function* readSiteNotes(
  source: ByteSource,
  name: string,
  options: NoteOptions = {},
): AsyncGenerator<SiteNote> {
  const [head, bytes] = await peek(utf8Chunks(source, name), HEAD_BYTES);
  const format = formatOf(head, name);
  if (format === "records") {
    for await (const piece of piecesOf(bytes, name)) yield* notesOfPiece(piece, options);
  } else if (format === "plain") yield noteOfRecord({ text: decodeUtf8(await collect(bytes, name), name) }, name);
  else {
    const narrative = await readNarrative(await collect(bytes, name), { format }, options);
    if (typeof narrative === "string") {
      if (FAULTS.has(narrative)) throw new InputError(`${name}: ${OUTCOMES[narrative]}`);
      return;
    }
    const patient = patientDigest(undefined, narrative.passages.map(({ text }) => text).join(" "));
    for (const { text, section } of narrative.passages) yield { text, section, patient };
  }
}

async function* notesOfPiece(piece: Piece, options: NoteOptions): AsyncGenerator<SiteNote> {
  if (piece.firstLine === undefined) {
    if (isBlank(piece.bytes)) return;
    const values = await parseDocument(piece).then(
      (sources) => sources.map(({ resource }): unknown => resource),
      (error) => [parseRecords(piece, error)].flat(),
    );
    for (const value of values) {
      if (isResource(value)) yield* await notesOfResource(value, options);
      else yield noteOfRecord(value, piece.name);
    }
    return;
  }
  let number = piece.firstLine;
  for (const line of splitLines(asBuffer(piece.bytes))) {
    const place = placeOfLine(piece.name, number++);
    try {
      if (isBlank(line)) continue;
      const value = parseJson(decodeUtf8(line, place), place);
      if (isResource(value)) yield* await notesOfResource(value, options);
      else yield noteOfRecord(value, place);
    } catch (error) {
      if (!(error instanceof InputError) || !options.onProblem) throw error;
      options.onProblem({ severity: "error", message: error.message });
    }
  }
}

/** A JSON document that is no resource may be one note, or an array of them. */
function parseRecords({ bytes, name }: Piece, notFhir: unknown): unknown {
  const text = asBuffer(bytes).toString();
  if (!(notFhir instanceof InputError) || !/^\s*[{[]/.test(text)) throw notFhir;
  return parseJson(decodeUtf8(bytes, name), name);
}

function noteOfRecord(value: unknown, place: string): SiteNote {
  const { text, patient, section, documentType } = objectOf(value);
  if (typeof text !== "string") throw new InputError(`${place}: neither a FHIR resource nor a note with a "text"`);
  if (text.length > LIMITS.textLength) {
    throw new InputError(`${place}: one note of over ${LIMITS.textLength} characters. Write notes as JSON Lines.`);
  }
  const name =
    patient === undefined || patient === null || typeof patient === "string" ? patient : JSON.stringify(patient);
  return {
    text,
    patient: patientDigest(name ?? undefined, text),
    section: stringOf(section),
    documentType: stringOf(documentType),
  };
}

/** A `urn:uuid` or contained reference is new in each document, so the Patient that it points to says who is meant. */
export function whoIsMeant({ resource, bundles }: Note): string | undefined {
  const reference = patientOf(resource) ?? stringOf(objectOf(listOf(resource.subject)[0]).display);
  if (!reference || !/^(?:urn:|#)/.test(reference)) return reference;
  const entry = bundles.flatMap(({ bundle }) => entriesOf(bundle)).find(({ fullUrl }) => fullUrl === reference);
  const patient: FhirObject =
    listOf(resource.contained).find(({ id }) => `#${id}` === reference) ?? objectOf(entry?.resource);
  const identifier = listOf(patient.identifier).find(({ value }) => stringOf(value));
  if (identifier) return patientOf({ subject: { identifier } });
  return patient.name ? JSON.stringify([patient.name, patient.birthDate]) : reference;
}

async function notesOfResource(resource: object, { allowRestricted }: NoteOptions): Promise<SiteNote[]> {
  const found = new Map(findNotes(resource).map((note) => [note.resource, note]));
  const patients = new Map<object, number>();
  const notes: SiteNote[] = [];
  for await (const { note, text, section, documentType } of readNarratives(resource, { allowRestricted })) {
    if (isEnteredInError(note)) continue;
    // All the narratives of one note are one document.
    const patient = patients.get(note) ?? patientDigest(whoIsMeant(found.get(note) as Note), text);
    patients.set(note, patient);
    notes.push({ text, section, documentType, patient });
  }
  return notes;
}
