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
