import { type Awaitable, andThen } from "../../io/awaitable.ts";
import { type NarrativeOptions, readAttachment } from "../fhir/attachment.ts";
import { isObject, objectOf, stringOf } from "../fhir/elements.ts";
import { documentOf, elementsOf, type FhirNote, type NarrativeElement } from "../fhir/notes.ts";
import { isRestricted } from "../fhir/security.ts";
import { hasEnglishWord, isForeignText } from "../narrative/language.ts";
import type { Passage } from "../narrative/narrative.ts";
import { isOtherLanguage, type Narrative, plainNarrative } from "../narrative/narrative.ts";
import type { NotRead, Refusal } from "../narrative/outcome.ts";
import { type Cause, causeInWords, causeOf } from "../narrative/outcome.ts";
import { READERS } from "../narrative/read.ts";

/** One narrative of a note, read or not. `path` is its FHIRPath from the note. */
export type NoteNarrative = { path: string } & (Cause<NotRead> | ({ outcome: "read" } & Narrative));

export function asNoteNarrative(path: string, read: Narrative | Refusal, section?: string): NoteNarrative {
  if (typeof read === "string") return { path, ...causeOf(read) };
  const passages = read.passages.map(({ text, section: own, anchors }) => ({ text, section: own ?? section, anchors }));
  return { path, outcome: "read", text: read.text, passages };
}

function readElement(
  element: NarrativeElement,
  note: FhirNote,
  options: NarrativeOptions,
): Awaitable<Narrative | Refusal> {
  if (!options.allowRestricted && (element.isRestricted || isRestricted(note))) return "restricted";
  if (element.kind === "too-deep") return "too-deep";
  const ownLanguage = element.kind === "attachment" ? stringOf(objectOf(element.attachment).language) : undefined;
  const declared = note.resource.language ?? note.container?.resource.language ?? documentOf(note).language;
  if (isOtherLanguage(ownLanguage ?? stringOf(declared))) return "other-language";
  const content = element.kind === "attachment" ? element.attachment : element.value;
  if (content === undefined || content === null) return "no-content";
  if (element.kind === "attachment") return isObject(content) ? readAttachment(content, note, options) : "malformed";
  if (typeof content !== "string") return "malformed";
  if (element.kind === "string") return plainNarrative(content);
  return READERS.html().then(({ readHtml }) => readHtml(content, "xhtml"));
}

export interface WalkOptions extends NarrativeOptions {
  /** Also gives text that turns out not to be English, for those who look for what was once made of it. */
  anyLanguage?: boolean;
}

/** `isNoteForeign` settles a text that is too short to tell by itself. */
export function unlessForeign(read: Narrative | Refusal, isNoteForeign = false): Awaitable<Narrative | Refusal> {
  if (typeof read === "string") return read;
  const seen = read.passages.length === 1 ? read.passages[0].text : read.passages.map(({ text }) => text).join("\n");
  if (isNoteForeign && !hasEnglishWord(seen)) return "other-language";
  return andThen(isForeignText(seen), (isForeign) => (isForeign ? "other-language" : read));
}

/** Whether the sections of a Composition, taken together, are in another language. */
function areForeign(elements: NarrativeElement[]): Awaitable<boolean> {
  if (elements.length < 2) return false;
  const divs = elements.flatMap((element) => (element.kind === "xhtml" && stringOf(element.value)) || []);
  return divs.length > 1 && isForeignText(divs.map((div) => div.slice(0, 2000).replace(/<[^<>]*>?/g, " ")).join("\n"));
}

/** Reads one of a note's narratives. Every path to a note's text goes through here. */
export function narrativeAt(element: NarrativeElement, note: FhirNote, options: WalkOptions): Awaitable<NoteNarrative> {
  const inEnglish = (read: Narrative | Refusal): Awaitable<Narrative | Refusal> =>
    andThen(note.isForeign ?? areForeign(elementsOf(note)), (isForeign) => {
      note.isForeign = isForeign;
      return unlessForeign(read, isForeign);
    });
  const read = readElement(element, note, options);
  return andThen(options.anyLanguage ? read : andThen(read, inEnglish), (kept) =>
    asNoteNarrative(element.path, kept, element.section),
  );
}

/** Reads a note's narratives in document order, each when it is asked for. `reasonToSkip` spares one from being read. */
export async function* narrativesOf(
  note: FhirNote,
  options: WalkOptions,
  reasonToSkip?: (path: string) => NotRead | undefined,
): AsyncGenerator<NoteNarrative> {
  for (const element of elementsOf(note)) {
    const outcome = reasonToSkip?.(element.path);
    yield outcome ? { path: element.path, outcome } : narrativeAt(element, note, options);
  }
}

/** The text of those narratives that were read, exactly as the annotator is given it. */
export function passagesOf(narratives: readonly NoteNarrative[]): Passage[] {
  return narratives.flatMap((narrative) => (narrative.outcome === "read" ? narrative.passages : []));
}

/** Says why a narrative was not read. `note` is what the message calls its note. */
export function whyNotRead(note: string, narrative: Cause & { path: string }): string {
  return `${note}${narrative.path.replace(/^\w+/, "")}: not read: ${causeInWords(narrative)}`;
}
