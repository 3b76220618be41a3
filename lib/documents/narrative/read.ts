import { type Awaitable, andThen } from "../../io/awaitable.ts";
import { asBuffer } from "../../io/bytes.ts";
import { LIMITS } from "../../io/limits.ts";
import { once } from "../../io/once.ts";
import { declaredEncoding, decodeText } from "../../io/text.ts";
import { apparentFormatOf, type Format, type MediaType, NOT_TEXT, type ReadOptions, signatureOf } from "./format.ts";
import { type Narrative, plainNarrative } from "./narrative.ts";
import type { Refusal } from "./outcome.ts";

/** Each is loaded when it is first needed. */
export const READERS = {
  cda: once(() => import("./cda.ts")),
  docx: once(() => import("./docx.ts")),
  html: once(() => import("./html/html.ts")),
  pdf: once(() => import("./pdf/pdf.ts")),
  rtf: once(() => import("./rtf.ts")),
};

const HEAD_LENGTH = 1024;

function charsetOf(bytes: Buffer, { format, charset }: MediaType): string | undefined {
  if (charset !== undefined || format === "plain") return charset;
  const inMeta = /<meta[^>]+charset\s*=\s*["']?(?!utf)([\w-]+)/i;
  return declaredEncoding(bytes) ?? inMeta.exec(bytes.toString("latin1", 0, HEAD_LENGTH))?.[1];
}

function readText(text: string | undefined, format: Format, options: ReadOptions): Awaitable<Narrative | Refusal> {
  if (text === undefined) return "unsupported-charset";
  const head = text.slice(0, HEAD_LENGTH);
  const signature = signatureOf(head);
  if (signature === "pdf" || signature === "rtf" || NOT_TEXT.test(head)) return "wrong-type";
  if (format === "plain") return signature ? "wrong-type" : plainNarrative(text);
  if (format === "xml") {
    return READERS.cda().then(({ readCda }) => readCda(text, options, (body, inner) => readBody(body, inner, options)));
  }
  if (head.includes("<ClinicalDocument")) return "wrong-type";
  return READERS.html().then(({ readHtml }) => readHtml(text, format === "html" ? "html" : "xhtml"));
}

/** Undefined for what is no text, such as an image, and for JSON. */
async function formatOfContent(bytes: Buffer, charset: string | undefined): Promise<Format | undefined> {
  const head = (await decodeText(bytes.subarray(0, HEAD_LENGTH), charset)) ?? "";
  return apparentFormatOf(head) ?? (NOT_TEXT.test(head) || /^\s*[{[]\s*["{]/.test(head) ? undefined : "plain");
}

/** CDA forbids XML in a `nonXMLBody`, and following it would let documents nest without end. */
async function readBody(body: Uint8Array, type: MediaType, options: ReadOptions): Promise<Narrative | Refusal> {
  const format = type.format === "any" ? await formatOfContent(asBuffer(body), type.charset) : type.format;
  return format === "xml" ? "unsupported-type" : readNarrative(body, { ...type, format }, options);
}

/** Turns an attachment's bytes into text, or says why not. */
export function readNarrative(
  content: Uint8Array,
  type: MediaType,
  options: ReadOptions = {},
): Awaitable<Narrative | Refusal> {
  const { format, charset } = type;
  if (!format) return "unsupported-type";
  if (content.length === 0) return "no-content";
  if (content.length > LIMITS.attachmentBytes) return "past attachmentBytes";
  const bytes = asBuffer(content);
  switch (format) {
    case "any":
      return formatOfContent(bytes, charset).then((own) => readNarrative(bytes, { format: own, charset }, options));
    case "docx":
      if (bytes.toString("latin1", 0, 2) !== "PK") return "wrong-type";
      return READERS.docx().then(({ readDocx }) => readDocx(bytes));
    case "pdf":
      if (!bytes.subarray(0, HEAD_LENGTH).includes("%PDF-")) return "wrong-type";
      return READERS.pdf().then(({ readPdf }) => readPdf(bytes));
    case "rtf":
      if (!bytes.subarray(0, 16).includes("{\\rtf")) return "wrong-type";
      return READERS.rtf().then(({ readRtf }) => readRtf(bytes));
    default:
      return andThen(decodeText(bytes, charsetOf(bytes, type)), (text) => readText(text, format, options));
  }
}
