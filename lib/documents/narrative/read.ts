import { asBuffer } from "../../io/bytes.ts";
import { LIMITS } from "../../io/limits.ts";
import { once } from "../../io/once.ts";
import { declaredEncoding, decodeText } from "../../io/text.ts";
import { apparentFormatOf, type Format, type MediaType, NOT_TEXT, type ReadOptions, signatureOf } from "./format.ts";
import { type Narrative, plainNarrative } from "./narrative.ts";
import type { NotRead } from "./outcome.ts";

/** Each is loaded when it is first needed. */
export const READERS = {
  cda: once(() => import("./cda.ts")),
  docx: once(() => import("./docx.ts")),
  html: once(() => import("./html/html.ts")),
  pdf: once(() => import("./pdf/pdf.ts")),
  rtf: once(() => import("./rtf.ts")),
};

const HEAD_LENGTH = 1024;

async function readTextual(bytes: Buffer, type: MediaType, options: ReadOptions): Promise<Narrative | NotRead> {
  let { charset } = type;
  if (type.format !== "plain") {
    charset ??= declaredEncoding(bytes);
    charset ??= /<meta[^>]+charset\s*=\s*["']?(?!utf)([\w-]+)/i.exec(bytes.toString("latin1", 0, HEAD_LENGTH))?.[1];
  }
  const text = await decodeText(bytes, charset);
  if (text === undefined) return "unsupported-charset";
  const head = text.slice(0, HEAD_LENGTH);
  const signature = signatureOf(head);
  if (signature === "pdf" || signature === "rtf" || NOT_TEXT.test(head)) return "wrong-type";
  if (type.format === "plain") return signature ? "wrong-type" : plainNarrative(text);
  if (type.format === "xml")
    return (await READERS.cda()).readCda(text, options, (body, inner) => readBody(body, inner, options));
  if (head.includes("<ClinicalDocument")) return "wrong-type";
  return (await READERS.html()).readHtml(text, type.format === "html" ? "html" : "xhtml");
}

/** Undefined for what is no text, such as an image, and for JSON. */
async function formatOfContent(bytes: Buffer, charset: string | undefined): Promise<Format | undefined> {
  const head = (await decodeText(bytes.subarray(0, HEAD_LENGTH), charset)) ?? "";
  return apparentFormatOf(head) ?? (NOT_TEXT.test(head) || /^\s*[{[]\s*["{]/.test(head) ? undefined : "plain");
}

/** CDA forbids XML in a `nonXMLBody`, and following it would let documents nest without end. */
async function readBody(body: Uint8Array, type: MediaType, options: ReadOptions): Promise<Narrative | NotRead> {
  const format = type.format === "any" ? await formatOfContent(asBuffer(body), type.charset) : type.format;
  return format === "xml" ? "unsupported-type" : readNarrative(body, { ...type, format }, options);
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
  if (type.format === "any") {
    return readNarrative(bytes, { ...type, format: await formatOfContent(bytes, type.charset) }, options);
  }
  if (type.format === "docx") {
    return bytes.toString("latin1", 0, 2) === "PK" ? (await READERS.docx()).readDocx(bytes) : "wrong-type";
  }
  if (type.format === "pdf") {
    return bytes.subarray(0, HEAD_LENGTH).includes("%PDF-") ? (await READERS.pdf()).readPdf(bytes) : "wrong-type";
  }
  if (type.format === "rtf") {
    return bytes.subarray(0, 16).includes("{\\rtf") ? (await READERS.rtf()).readRtf(bytes) : "wrong-type";
  }
  return readTextual(bytes, type, options);
}
