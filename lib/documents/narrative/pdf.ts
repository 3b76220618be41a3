import { constants, inflateSync } from "node:zlib";
import { getDocumentProxy } from "unpdf";
import { LIMITS } from "../../io/limits.ts";
import { MarkupText } from "./markup-text.ts";
import { type Narrative, plainNarrative } from "./narrative.ts";
import type { NotRead } from "./outcome.ts";

/** PDF.js inflates a stream whatever its size, so zlib measures them first. Images are never decoded. */
function expandsPastLimit(bytes: Buffer): boolean {
  let allowance: number = LIMITS.pdfExpandedBytes;
  for (let at = bytes.indexOf("stream"); at >= 0; ) {
    const start = at + (bytes[at + 6] === 0x0d && bytes[at + 7] === 0x0a ? 8 : 7);
    const end = bytes.indexOf("endstream", start);
    const dictionary = bytes.toString("latin1", Math.max(0, at - 512), at);
    if (!/\/Subtype\s*\/Image/.test(dictionary.slice(dictionary.lastIndexOf(" obj") + 1))) {
      try {
        // Filters can be stacked. The loop ends when what is left is not zlib data.
        for (let data = bytes.subarray(start, end < 0 ? undefined : end); data.length > 0; allowance -= data.length) {
          data = inflateSync(data, { maxOutputLength: allowance, finishFlush: constants.Z_SYNC_FLUSH });
        }
      } catch (error) {
        if (error instanceof RangeError) return true;
      }
    }
    at = end < 0 ? -1 : bytes.indexOf("stream", end + "endstream".length);
  }
  return false;
}

/** PDF.js gives U+0000 for a glyph with no character, often the ligature "fi". The halves of that word are no words. */
function withoutBrokenWords(source: string): Narrative | NotRead {
  if (source.length > LIMITS.textLength || !source.includes("\0")) return plainNarrative(source);
  const text = new MarkupText();
  text.begin();
  for (const [word] of source.matchAll(/\S+|\s+/g)) {
    if (word.includes("\0")) text.skip(word);
    else text.add(word);
  }
  return text.finish();
}

async function readPages(pdf: Awaited<ReturnType<typeof getDocumentProxy>>): Promise<Narrative | NotRead> {
  if (pdf.numPages > LIMITS.pdfPages) return "too-large";
  let text = "";
  for (let number = 1; number <= pdf.numPages && text.length <= LIMITS.textLength; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    for (const item of items) if ("str" in item) text += item.hasEOL ? `${item.str}\n` : item.str;
    text += "\n";
  }
  return text.trim() === "" ? "no-text" : withoutBrokenWords(text);
}

/** Reads a PDF's text layer, with a line feed after each line and each page. */
export async function readPdf(bytes: Buffer): Promise<Narrative | NotRead> {
  if (expandsPastLimit(bytes)) return "too-large";
  let pdf: Awaited<ReturnType<typeof getDocumentProxy>> | undefined;
  try {
    // PDF.js takes over the array that it is given, and its warnings would print parts of the document.
    pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    return await readPages(pdf);
  } catch (error) {
    const { name } = error as Error;
    if (name === "PasswordException") return "encrypted";
    if (/^(InvalidPDFException|UnknownErrorException|FormatError)$/.test(name)) return "malformed";
    throw error;
  } finally {
    await pdf?.loadingTask.destroy();
  }
}
