import { inFigures, inMegabytes, LIMITS } from "../../io/limits.ts";

/** What became of a narrative: it was read, or why not. The words serve in messages and as the codes' definitions. */
export const OUTCOMES = {
  read: "the text was read",
  restricted: "the text is labelled restricted, or is guarded more tightly than the note",
  "other-language": "the text is in a language other than English",
  "no-content": "there is neither text, data nor a URL",
  "not-fetched": "the text is behind a URL or reference that was not fetched",
  "not-found": "nothing exists at the attachment's URL",
  "access-denied": "the server refuses access to the attachment",
  "origin-not-allowed": "the attachment's URL is not on an allowed origin",
  "no-content-type": "the attachment has no content type",
  "unsupported-type": "the content is of a type that is not read",
  "unsupported-charset": "the declared character set is not known",
  "bad-base64": "the data is not valid base64, or is cut off",
  "wrong-type": "the content is not what its content type says",
  malformed: "the content is damaged or not well-formed",
  encrypted: "the PDF needs a password",
  "no-text": "the PDF or Word document has no text, as with a scan",
  "too-large": "the content is past a limit on its size, or on the time and memory that a PDF may take",
  "too-deep": "the content is past the nesting limit",
  "write-limit": "the annotations would take the resource past the server's write limit",
} as const;

export type Outcome = keyof typeof OUTCOMES;
export type NotRead = Exclude<Outcome, "read">;

/** The limits that make a narrative `too-large`, in words. */
const SIZE_LIMITS = {
  attachmentBytes: `${inMegabytes(LIMITS.attachmentBytes)}, once it is decoded or unpacked`,
  textLength: `${inFigures(LIMITS.textLength)} characters`,
  mentions: `${inFigures(LIMITS.mentions)} abbreviations`,
  documentTextLength: `${inFigures(LIMITS.documentTextLength)} characters in one Bundle or resource`,
  documentMentions: `${inFigures(LIMITS.documentMentions)} abbreviations in one Bundle or resource`,
  markupNodes: `${inFigures(LIMITS.markupNodes)} nodes`,
  styleMatches: `${inFigures(LIMITS.styleMatches)} tries of a style sheet's selectors`,
  docxParts: `${inFigures(LIMITS.docxParts)} text parts`,
  pdfPages: `${inFigures(LIMITS.pdfPages)} pages`,
  pdfMemoryBytes: `${inMegabytes(LIMITS.pdfMemoryBytes)} of memory for a PDF's expanded streams`,
  pdfSeconds: `${LIMITS.pdfSeconds} seconds of processor time for a PDF, and ${LIMITS.pdfSecondsPerMegabyte} more for each MB`,
};

type SizeLimit = keyof typeof SIZE_LIMITS;

/** Why a reader gives no text. In place of `too-large` it may name the limit. */
export type Refusal = NotRead | `past ${SizeLimit}`;

export interface Cause<T extends Outcome = Outcome> {
  outcome: T;
  /** Which limit made it `too-large`, where that is known. */
  limit?: SizeLimit;
}

export function causeOf(refusal: Refusal): Cause<NotRead> {
  const limit = /^past (.*)/.exec(refusal)?.[1] as SizeLimit | undefined;
  return limit ? { outcome: "too-large", limit } : { outcome: refusal as NotRead };
}

export function causeInWords({ outcome, limit }: Cause): string {
  return limit ? `the content is past the limit of ${SIZE_LIMITS[limit]}` : OUTCOMES[outcome];
}

/** The outcomes that point to bad input or a limit, rather than to content that is not meant to be read. */
export const FAULTS: ReadonlySet<Outcome> = new Set<Outcome>([
  "unsupported-charset",
  "bad-base64",
  "wrong-type",
  "malformed",
  "too-large",
  "too-deep",
  "write-limit",
]);

/** The text may be as it was when it was last read, and this reader cannot get at it. */
export const OUT_OF_REACH: ReadonlySet<Outcome | undefined> = new Set<Outcome>([
  "not-fetched",
  "access-denied",
  "origin-not-allowed",
]);
