import { InputError } from "./input-error.ts";

export const MEGABYTE = 1024 * 1024;

/** Set well above real notes. Input past a limit is refused before it costs time or memory. */
export const LIMITS = {
  /** What is held in memory at once: one JSON or XML document, one line, one text file. Counted after gunzip. */
  documentBytes: 100 * MEGABYTE,
  /** One attachment, decoded. */
  attachmentBytes: 50 * MEGABYTE,
  /** The text of one narrative, in UTF-16 units. */
  textLength: 10_000_000,
  /** The text of all narratives in one document or line, where many attachments can name one Binary. */
  documentTextLength: 100_000_000,
  /** The abbreviations in one text. */
  mentions: 500_000,
  /** The abbreviations in all narratives of one document or line. */
  documentMentions: 1_000_000,
  /** The narratives of one note, and of one document or line. Each takes up a part of the marker, however empty. */
  narratives: 10_000,
  documentNarratives: 200_000,
  /** The elements of one XML document, or the elements and runs of text of an HTML one. */
  markupNodes: 2_000_000,
  /** The objects and arrays of one JSON document. */
  jsonContainers: 10_000_000,
  /** XML and HTML elements, and RTF groups. */
  markupDepth: 1000,
  /** Sections within sections, and Bundles within Bundles. */
  resourceDepth: 100,
  pdfPages: 2000,
  /** The processor time that one PDF may take, and how much more for each megabyte of the file. */
  pdfSeconds: 3,
  pdfSecondsPerMegabyte: 8,
  /** What a PDF's streams may take up in memory once they are expanded. */
  pdfMemoryBytes: 150 * MEGABYTE,
  /** The body, headers, footers, footnotes and styles of a Word document. */
  docxParts: 1000,
  /** How often a selector of an HTML style sheet is tried on an element. */
  styleMatches: 20_000_000,
} as const;

/** Thrown by the annotator as soon as it has found too many. */
export class MentionLimitError extends InputError {
  constructor() {
    super(`more than the limit of ${inFigures(LIMITS.mentions)} abbreviations`);
  }
}

/** With commas. `toLocaleString` would load locale data, which a short run can feel. */
export function inFigures(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function inMegabytes(bytes: number): string {
  return `${Math.round(bytes / MEGABYTE)} MB`;
}
