// A note file is known by its content, since standard input has no name and names often mislead.
import { type ByteSource, collect, gunzipped, peek } from "../../io/bytes.ts";
import { extensionOf } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { isBlank } from "../../io/lines.ts";
import { decodeUtf8, utf8Chunks } from "../../io/text.ts";
import { type Piece, piecesOf } from "../fhir/pieces.ts";
import { type Format, signatureOf } from "../narrative/format.ts";

/** What is taken from a folder. */
export const NOTE_EXTENSIONS = ".txt .text .md .json .jsonl .ndjson .xml .html .htm .rtf .pdf".split(" ");

/** With a `format`, the whole of a file that is one note. Without one, FHIR resources or `{text}` objects. */
export interface NotePiece extends Piece {
  format?: Format;
}

const HEAD_BYTES = 4096;
const JSON_OPENING = /^\s*(?:\{\s*["}]|\[\s*\{\s*")/;
const FHIR_XML = /^\s*<(?!(?:.*<)?ClinicalDocument\s).*xmlns(?::\w+)?=["']http:\/\/hl7\.org\/fhir["']/s;
const HTML_FRAGMENT = /^\s*(?:<\?xml[^>]*>\s*)?<(?:body|div|p)[\s>]/i;

/** The format of a file that is one note, by how it opens once it is UTF-8. Undefined for FHIR and JSON. */
function noteFormatOf(head: Buffer, name: string): Format | undefined {
  const opening = head.toString("latin1", 0, HEAD_BYTES);
  if (JSON_OPENING.test(opening) || FHIR_XML.test(opening)) return undefined;
  if (HTML_FRAGMENT.test(opening)) return "html";
  return signatureOf(opening) ?? (extensionOf(name).includes("json") ? undefined : "plain");
}

/** Cuts any note file, gzipped or not, into pieces that can be read by themselves. */
export async function* notePiecesOf(source: ByteSource, name: string): AsyncGenerator<NotePiece> {
  const [head, bytes] = await peek(utf8Chunks(source, name), HEAD_BYTES);
  const format = noteFormatOf(head, name);
  if (format) yield { name, format, bytes: await collect(bytes, name) };
  else yield* piecesOf(bytes, name);
}

const CONTENT_TYPES: Record<Format, string> = {
  plain: "text/plain; charset=utf-8",
  html: "text/html",
  xhtml: "application/xhtml+xml",
  xml: "application/xml",
  rtf: "application/rtf",
  pdf: "application/pdf",
};

/** A FHIR file as it is. Any other note becomes a DocumentReference's attachment, and is read as one would be. */
export async function asFhirFile(file: Uint8Array, name: string): Promise<Buffer> {
  const bytes = await collect(gunzipped([file], name), name);
  const utf8 = await collect(utf8Chunks([bytes], name), name);
  if (isBlank(utf8)) throw new InputError(`${name}: there is no text`);
  const format = noteFormatOf(utf8, name);
  if (!format) return bytes;
  const data = (format === "plain" ? Buffer.from(decodeUtf8(utf8, name)) : bytes).toString("base64");
  const resource = {
    resourceType: "DocumentReference",
    status: "current",
    content: [{ attachment: { contentType: CONTENT_TYPES[format], data } }],
  };
  return Buffer.from(`${JSON.stringify(resource, undefined, 2)}\n`);
}
