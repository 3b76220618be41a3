import { InputError } from "../io/input-error.ts";
import { findKey } from "../language/lexicon/form-trie.ts";
import { CUI } from "../language/lexicon/importers/entry.ts";
import { PLAIN_WORD } from "../language/lexicon/lexicon.ts";
import { findSense, type KnownSense } from "../language/lexicon/same-sense.ts";
import { shortFormKey, singularOf } from "../language/lexicon/short-form.ts";
import { type Model, readFormRecord, type SenseRecord } from "../language/model/model.ts";
import { ABSENT } from "../language/text/int-table.ts";
import type { Span } from "../language/text/span.ts";
import { Tokens } from "../language/text/tokens.ts";
import type { LabelledSample } from "../learning/training/labelled-samples.ts";

export const LONGEST_SHORT_FORM = 40;

/** Most notes are kept whole. Of a longer one, this many characters are kept around the mention. */
const EXCERPT_LENGTH = 8000;

/** A mention in enough of its note to learn from. */
export type Excerpt = Omit<LabelledSample, keyof Label | "wordings">;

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

/** What a person says that a mention means. It is taken as written, with none of CASI's conventions. */
export type Label = Pick<LabelledSample, "sense" | "cuis" | "verbatim">;

/** The senses that a model lists for a form as it is written. */
export function sensesListed(model: Model, written: string): SenseRecord[] {
  const index = [written, singularOf(written)]
    .map((form) => findKey(model, shortFormKey(form)))
    .find((n) => n !== ABSENT);
  const senses = index === undefined ? [] : readFormRecord(model, index).senses;
  return senses.filter(({ expansion }) => expansion !== PLAIN_WORD);
}

/**
 * A typed meaning that is one of the form's listed senses takes that sense's wording and CUI, so that an audit, the
 * gate and a search by concept all see one sense. A CUI that was typed is kept.
 */
export function meaningOf(model: Model, shortForm: string, typed: string, typedCui?: string): KnownSense {
  const wording = typed.trim().replace(/\s+/g, " ");
  if (wording === "") throw new InputError("Type what the abbreviation stands for");
  const cui = typedCui?.trim().toUpperCase() || undefined;
  if (cui && !CUI.test(cui)) throw new InputError("A CUI is the letter C and seven digits");
  const senses = sensesListed(model, shortForm);
  const listed = senses[findSense(senses, [wording], cui, new Tokens(model.vocabulary))];
  return { expansion: listed?.expansion ?? wording, cui: cui ?? listed?.cui };
}

export function labelOf(model: Model, shortForm: string, { sense, cui }: { sense: string; cui?: string }): Label {
  if (/^\s*(?:\(word\)|not an abbreviation)\s*$/i.test(sense)) return { sense: PLAIN_WORD };
  const meaning = meaningOf(model, shortForm, sense, cui);
  return { sense: meaning.expansion, ...(meaning.cui && { cuis: [meaning.cui] }), verbatim: true };
}
