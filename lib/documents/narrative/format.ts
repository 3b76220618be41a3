import { parse as parseContentType } from "content-type";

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

const SIGNATURES: [RegExp, Format][] = [
  [/^\s*\{\\rtf/, "rtf"],
  [/^\s*%PDF-/, "pdf"],
  [/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])/i, "html"],
  [/^\s*(?:<\?xml|(?:<!--.*-->\s*)?<(?:\w+:)?ClinicalDocument)/is, "xml"],
];

/** The format that content declares by how it opens. Plain text declares none. */
export function signatureOf(opening: string): Format | undefined {
  return SIGNATURES.find(([pattern]) => pattern.test(opening))?.[1];
}
