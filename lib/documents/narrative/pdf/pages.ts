import { getDocumentProxy } from "unpdf";
import { LIMITS } from "../../../io/limits.ts";
import { narrativeOfRuns, type Run } from "../markup-text.ts";
import type { Narrative } from "../narrative.ts";
import type { Refusal } from "../outcome.ts";
import { type Page, redrawnPieces } from "./glyphs.ts";
import { layOut, mayBeMisread, type Piece, pieceAt } from "./layout.ts";

/** What is used of PDF.js's annotations. */
interface Annotation {
  subtype: string;
  fieldType?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
  /** The lines of its appearance, which some programs write without a value. */
  textContent?: string[];
  hidden?: boolean;
  password?: boolean;
  rect: number[];
}

/** What was typed or chosen in a field, or typed onto the page. */
function shownIn(annotation: Annotation): string {
  const { subtype, fieldType, fieldValue, options, contentsObj, textContent, hidden, password } = annotation;
  if (hidden || password || (subtype !== "FreeText" && fieldType !== "Tx" && fieldType !== "Ch")) return "";
  const values = [(subtype === "FreeText" ? contentsObj?.str : fieldValue) || textContent || []].flat();
  return values.map((value) => options?.find((one) => one.exportValue === value)?.displayValue ?? value).join("\n");
}

async function filledFields(page: Page): Promise<Run[]> {
  const annotations: Annotation[] = await page.getAnnotations();
  return annotations
    .sort((a, b) => Math.round(b.rect[3]) - Math.round(a.rect[3]) || a.rect[0] - b.rect[0])
    .map((annotation) => shownIn(annotation).trim().replace(/\r\n?/g, "\n"))
    .flatMap((text) => (text === "" ? [] : { text: `${text}\n` }));
}

async function runsOf(page: Page): Promise<Run[]> {
  const { items } = await page.getTextContent();
  const pieces = items.flatMap((item): Piece[] =>
    "str" in item ? [{ ...pieceAt(item.transform, item.str, item.width), endsLine: item.hasEOL }] : [],
  );
  const redrawn = mayBeMisread(pieces) ? await redrawnPieces(page) : undefined;
  return [...layOut(redrawn ?? pieces), { text: "\n" }, ...(await filledFields(page))];
}

/** A line feed ends each line and each page. A page's fields follow its text, from the top down. */
export async function readPages(bytes: Uint8Array): Promise<Narrative | Refusal> {
  let pdf: Awaited<ReturnType<typeof getDocumentProxy>> | undefined;
  try {
    // Warnings would print parts of the document. No image is decoded.
    pdf = await getDocumentProxy(bytes, { verbosity: 0, maxImageSize: 0 });
    if (pdf.numPages > LIMITS.pdfPages) return "past pdfPages";
    const runs: Run[] = [];
    for (let number = 1, length = 0; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      for (const run of await runsOf(page)) {
        runs.push(run);
        length += run.text.length;
      }
      if (length > LIMITS.textLength) return "past textLength";
      page.cleanup();
    }
    return runs.some(({ text }) => text.trim() !== "") ? narrativeOfRuns(runs) : "no-text";
  } catch (error) {
    const { name } = error as Error;
    if (name === "PasswordException") return "encrypted";
    if (/^(InvalidPDFException|UnknownErrorException|FormatError)$/.test(name)) return "malformed";
    throw error;
  } finally {
    await pdf?.loadingTask.destroy();
  }
}
