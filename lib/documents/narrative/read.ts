import { asBuffer } from "../../io/bytes.ts";
import { LIMITS } from "../../io/limits.ts";
import { once } from "../../io/once.ts";
import { declaredEncoding, decodeText } from "../../io/text.ts";
import { type MediaType, type ReadOptions, signatureOf } from "./format.ts";
import { type Narrative, plainNarrative } from "./narrative.ts";
import type { NotRead } from "./outcome.ts";

/** Each is loaded when it is first needed. */
export const READERS = {
  cda: once(() => import("./cda.ts")),
  html: once(() => import("./html.ts")),
  pdf: once(() => import("./pdf.ts")),
  rtf: once(() => import("./rtf.ts")),
};

const HEAD_LENGTH = 1024;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these open gzip and zip files, and no text
const ARCHIVE = /^(?:\x1f\ufffd|PK\x03\x04)/;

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
  if (signature === "pdf" || signature === "rtf" || ARCHIVE.test(head) || /\0[^\0]/.test(head)) return "wrong-type";
  if (type.format === "plain") return signature ? "wrong-type" : plainNarrative(text);
  if (type.format === "xml") return (await READERS.cda()).readCda(text, options, readNarrative);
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
