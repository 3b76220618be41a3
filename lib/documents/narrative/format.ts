import { parse as parseContentType } from "content-type";

export type Format = "plain" | "html" | "xhtml" | "xml" | "rtf" | "pdf" | "docx";

export interface MediaType {
  /** Absent for a type that is not read. `any` for one that leaves it to the content. */
  format?: Format | "any";
  charset?: string;
}

export interface ReadOptions {
  /** Also read text that is labelled restricted or sensitive. */
  allowRestricted?: boolean;
}

export const DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

const FORMATS = new Map<string, Format>([
  ["text/plain", "plain"],
  ["text/markdown", "plain"],
  ["text/html", "html"],
  ["application/xhtml+xml", "xhtml"],
  ["application/xhtml", "xhtml"],
  ["text/xhtml", "xhtml"],
  ["text/xml", "xml"],
  ["application/xml", "xml"],
  ["application/cda+xml", "xml"],
  ["application/hl7-cda+xml", "xml"],
  ["application/hl7-v3+xml", "xml"],
  ["text/x-hl7-text+xml", "xml"],
  ["text/rtf", "rtf"],
  ["application/rtf", "rtf"],
  ["application/x-rtf", "rtf"],
  ["application/pdf", "pdf"],
  [DOCX_TYPE, "docx"],
]);

/** Types that say nothing, or that are put on several formats: `application/msword` is often RTF. */
const VAGUE_TYPE =
  /octet-stream$|^(?:text|application)\/(?:x-)?(?:richtext|enriched|msword|vnd\.ms-word.*|docx?|te?xt|plain|ascii|pdf|rtf|html|binary|unknown|download)$/;
/** https://www.iana.org/assignments/media-types. What is none, such as `ASCII Text` or `plain/text`, says nothing either. */
const MEDIA_TYPE = /^(?:application|audio|font|haptics|image|message|model|multipart|text|video)\/\S+$/;

/** Nearly every attachment of a file has the type of the one before. */
let last: { contentType: string; type: MediaType } | undefined;

export function parseMediaType(contentType: string): Readonly<MediaType> {
  if (last?.contentType !== contentType) {
    const { type, parameters } = parseContentType(contentType);
    const format = FORMATS.get(type) ?? (VAGUE_TYPE.test(type) || !MEDIA_TYPE.test(type) ? "any" : undefined);
    last = { contentType, type: { format, charset: parameters.charset || undefined } };
  }
  return last.type;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these open gzip, zip and JPEG files, and NUL is in most others, though it may pad a line
export const NOT_TEXT = /^(?:\x1f[‹\ufffd]|PK\x03\x04|ÿØÿ)|\0(?:[^\0\r\n]|\r[^\n])/;

const SIGNATURES: [RegExp, Format][] = [
  [/^\s*\{\\rtf/, "rtf"],
  [/^\s*%PDF-/, "pdf"],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these open a zip file
  [/^PK\x03\x04/, "docx"],
  [/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])/i, "html"],
  [/^\s*(?:<\?xml|(?:<!--.*-->\s*)?<(?:\w+:)?ClinicalDocument)/is, "xml"],
];

/** The format that content declares by how it opens. Plain text declares none. */
export function signatureOf(opening: string): Format | undefined {
  return !/^\s*[{%<]|^PK/.test(opening) ? undefined : SIGNATURES.find(([pattern]) => pattern.test(opening))?.[1];
}

const PROLOGUE = /^\s*(?:<\?[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*/s;
const CDA_FRAGMENT =
  /^<(?:\w+:)?(?:structuredBody|nonXMLBody|component|section(?=[^>]*urn:hl7-org:v3|[\s>].*<(?:\w+:)?(?:templateId|text)[\s>]))[\s>]/s;
const HTML_FRAGMENT = /^<(?:head|meta|style|body|article|section|div|p|h[1-6]|table|[ou]l)[\s>]/i;

/** The same for content that has no type to go by, which may also be a part of a CDA or HTML document. */
export function apparentFormatOf(opening: string): Format | undefined {
  const markup = opening.replace(PROLOGUE, "");
  return CDA_FRAGMENT.test(markup) ? "xml" : HTML_FRAGMENT.test(markup) ? "html" : signatureOf(opening);
}
