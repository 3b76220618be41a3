import { parse as parseContentType } from "content-type";
import { asBuffer } from "../../io/bytes.ts";
import { LIMITS } from "../../io/limits.ts";
import { once } from "../../io/once.ts";
import { declaredEncoding, decodeText } from "../../io/text.ts";
import { type Narrative, plainNarrative } from "./narrative.ts";
import type { NotRead } from "./outcome.ts";

export type Format = "plain" | "html" | "xhtml" | "xml" | "rtf" | "pdf";

export interface MediaType {
  /** Absent for a type that is not read. */
  format?: Format;
  charset?: string;
}

export interface ReadOptions {
  /** Also read text that is labelled restricted or very restricted. */
  allowRestricted?: boolean;
}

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
]);

export function parseMediaType(contentType: string): MediaType {
  const { type, parameters } = parseContentType(contentType);
  return { format: FORMATS.get(type), charset: parameters.charset || undefined };
}

/** Each is loaded when it is first needed. */
export const READERS = {
  cda: once(() => import("./cda.ts")),
  html: once(() => import("./html.ts")),
  pdf: once(() => import("./pdf.ts")),
  rtf: once(() => import("./rtf.ts")),
};

const HEAD_LENGTH = 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these open gzip, zip and image files, and no text
const NOT_TEXT = /^(?:%PDF-|\s*\{\\rtf|\x1f\ufffd|PK\x03\x04)/;
const MARKUP_DOCUMENT = /^\s*<(?:\?xml|!doctype html|html[\s>]|ClinicalDocument)/i;

async function readTextual(bytes: Buffer, type: MediaType, options: ReadOptions): Promise<Narrative | NotRead> {
  let { charset } = type;
  if (type.format !== "plain") {
    charset ??= declaredEncoding(bytes);
    charset ??= /<meta[^>]+charset\s*=\s*["']?(?!utf)([\w-]+)/i.exec(bytes.toString("latin1", 0, HEAD_LENGTH))?.[1];
  }
  const text = await decodeText(bytes, charset);
  if (text === undefined) return "unsupported-charset";
  const head = text.slice(0, HEAD_LENGTH);
  if (NOT_TEXT.test(head) || (head.includes("\0") && /\0[^\0]/.test(head))) return "wrong-type";
  if (type.format === "plain") return MARKUP_DOCUMENT.test(head) ? "wrong-type" : plainNarrative(text);
  if (type.format === "xml") return (await READERS.cda()).readCda(text, options);
  if (head.includes("<ClinicalDocument")) return "wrong-type";
  return (await READERS.html()).readHtml(text, type.format === "html" ? "html" : "xhtml");
}

/** Turns an attachment's bytes into text, or says why not. */
export async function readNarrative(
  content: Uint8Array,
  type: MediaType,
  options: ReadOptions = {},
): Promise<Narrative | NotRead> {
  if (!type.format) return "unsupported-type";
  if (content.length === 0) return "no-content";
  if (content.length > LIMITS.attachmentBytes) return "too-large";
  const bytes = asBuffer(content);
  if (type.format === "pdf") {
    return bytes.subarray(0, HEAD_LENGTH).includes("%PDF-") ? (await READERS.pdf()).readPdf(bytes) : "wrong-type";
  }
  if (type.format === "rtf") {
    return bytes.subarray(0, 16).includes("{\\rtf") ? (await READERS.rtf()).readRtf(bytes) : "wrong-type";
  }
  return readTextual(bytes, type, options);
}
