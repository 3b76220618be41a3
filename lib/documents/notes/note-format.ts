// A note file is known by its content, since standard input has no name and names often mislead.
import { asBuffer, type ByteSource, collect, gunzipped, peek } from "../../io/bytes.ts";
import { extensionOf } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { isBlank, placeOfLine } from "../../io/lines.ts";
import { utf8Chunks } from "../../io/text.ts";
import { type Piece, piecesOf } from "../fhir/pieces.ts";
import { apparentFormatOf, DOCX_TYPE, type Format, NOT_TEXT } from "../narrative/format.ts";

/** What is taken from a folder. */
export const NOTE_EXTENSIONS = ".txt .text .md .json .jsonl .ndjson .xml .html .htm .xhtml .rtf .pdf .docx".split(" ");

/** With a `format`, the whole of a file that is one note. Without one, FHIR resources or `{text}` objects. */
export interface NotePiece extends Piece {
  format?: Format;
}

const HEAD_BYTES = 4096;
const JSON_OPENING = /^\s*(?:\{\s*["}]|\[\s*\{\s*")/;
const FHIR_XML = /^\s*<(?!(?:.*<)?ClinicalDocument\s).*xmlns(?::\w+)?=["']http:\/\/hl7\.org\/fhir["']/s;
/** A resource that opens a line further down, as in a Markdown fence or after a comment. */
const WRAPPED_FHIR =
  /^[ \t]*(?:```\w*[ \t]*|\/\*.*\*\/[ \t]*)?(?:(?:\[\s*)?\{\s*(?:"[^`]*)?"resourceType"\s*:|<[A-Z]\w+\s[^<>]*xmlns=["']http:\/\/hl7\.org\/fhir["'])/m;

/** The format of a file that is one note, by how it opens once it is UTF-8. Undefined for FHIR and JSON. */
function noteFormatOf(head: Buffer, name: string): Format | undefined {
  const opening = head.toString("latin1", 0, HEAD_BYTES);
  if (JSON_OPENING.test(opening) || FHIR_XML.test(opening)) return undefined;
  const format = apparentFormatOf(opening);
  if (format || extensionOf(name).includes("json")) return format;
  if (NOT_TEXT.test(opening)) {
    throw new InputError(`${name}: not UTF-8 text, nor another kind of note file; save it as UTF-8, Word or PDF`);
  }
  const resource = WRAPPED_FHIR.exec(opening);
  if (!resource) return "plain";
  const place = placeOfLine(name, opening.slice(0, resource.index).split("\n").length);
  throw new InputError(`${place}: FHIR that follows other text; remove the Markdown fence or comment around it`);
}

/** The format of a file that is one note. Undefined for FHIR and JSON. */
export async function formatOfFile(source: ByteSource, name: string): Promise<Format | undefined> {
  const [head, bytes] = await peek(utf8Chunks(source, name), HEAD_BYTES);
  // A generator that has not started would not close its source.
  await bytes.next();
  await bytes.return(undefined);
  return noteFormatOf(head, name);
}

/** Cuts any note file, gzipped or not, into pieces that can be read by themselves. */
export async function* notePiecesOf(source: ByteSource, name: string): AsyncGenerator<NotePiece> {
  const [head, bytes] = await peek(utf8Chunks(source, name), HEAD_BYTES);
  const format = noteFormatOf(head, name);
  if (format) yield { name, format, bytes: await collect(bytes, name) };
  else yield* piecesOf(bytes, name);
}

const CONTENT_TYPES: Record<Format, string> = {
  plain: "text/plain",
  html: "text/html",
  xhtml: "application/xhtml+xml",
  xml: "application/xml",
  rtf: "application/rtf",
  pdf: "application/pdf",
  docx: DOCX_TYPE,
};

/** A note that is no FHIR, as the attachment of a resource. */
export function asDocumentReference(content: Uint8Array, format: Format): object {
  const attachment = { contentType: CONTENT_TYPES[format], data: asBuffer(content).toString("base64") };
  return { resourceType: "DocumentReference", status: "current", content: [{ attachment }] };
}

/** A FHIR or JSON file as it is. Any other note becomes a DocumentReference, and is read as its attachment. */
export async function asFhirFile(file: Uint8Array, name: string): Promise<Buffer> {
  const bytes = await collect(gunzipped([file], name), name);
  const utf8 = await collect(utf8Chunks([bytes], name), name);
  if (isBlank(utf8)) throw new InputError(`${name}: there is no text`);
  const format = noteFormatOf(utf8, name);
  if (!format) return bytes;
  return Buffer.from(
    `${JSON.stringify(asDocumentReference(format === "plain" ? utf8 : bytes, format), undefined, 2)}\n`,
  );
}
