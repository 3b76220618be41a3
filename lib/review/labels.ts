import { InputError } from "../io/input-error.ts";
import { PLAIN_WORD } from "../language/lexicon/lexicon.ts";
import type { Span } from "../language/text/span.ts";
import type { LabelledSample } from "../learning/training/labelled-samples.ts";
import { interpretSense } from "../learning/training/sense-labels.ts";

/** Most notes are kept whole. Of a longer one, this many characters are kept around the mention. */
const EXCERPT_LENGTH = 8000;

/** A mention in enough of its note to learn from. */
export type Excerpt = Omit<LabelledSample, "sense" | "cuis" | "wordings">;

export type Setting = Pick<LabelledSample, "text" | "section" | "documentType" | "patient">;

export function excerptOf({ text, section, documentType, patient }: Setting, { start, end }: Span): Excerpt {
  const from = Math.max(0, Math.min(start - EXCERPT_LENGTH / 2, text.length - EXCERPT_LENGTH));
  const to = Math.max(end, from + EXCERPT_LENGTH);
  // Half a word at either edge would read as an abbreviation.
  const before = from === 0 ? text.slice(0, start) : text.slice(from, start).replace(/^\S*\s/, "");
  const after = to >= text.length ? text.slice(end) : text.slice(end, Math.max(end, text.lastIndexOf(" ", to)));
  const shortForm = text.slice(start, end);
  return {
    shortForm,
    text: before + shortForm + after,
    start: before.length,
    end: before.length + shortForm.length,
    section,
    documentType,
    patient,
  };
}

/** What a person chose or typed, worded as retraining will read it. */
export function labelOf(sense: string, cui: string | undefined): Pick<LabelledSample, "sense" | "cuis"> {
  const label = interpretSense(sense);
  if (label.kind === "skip") throw new InputError("Type what the abbreviation stands for");
  if (label.kind === "not-an-abbreviation") return { sense: PLAIN_WORD };
  const code = cui?.trim().toUpperCase();
  if (code && !/^C\d{7}$/.test(code)) throw new InputError("A CUI is the letter C and seven digits");
  return code ? { sense: label.wording, cuis: [code] } : { sense: label.wording };
}
