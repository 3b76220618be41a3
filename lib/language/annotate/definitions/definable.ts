// What a text may define, and how loosely a long form may spell it.
import wordLists from "../../../../models/word-lists.json" with { type: "json" };
import { singularOf } from "../../lexicon/short-form.ts";
import { remembering } from "../../text/remembering.ts";
import { foldWord } from "./alignment.ts";

/** The most that a sure alignment and a guess may cost. */
interface Costs {
  allowed: number;
  guessed: number;
}

export interface Definable extends Costs {
  written: string;
  singular: string;
  /** What a long form must spell: in lower case, with no punctuation. */
  letters: string;
  /** It may be an ordinary word. */
  isPlain: boolean;
}

const LONGEST_SHORT_FORM = 24;
/** How much more than a sure alignment a guess may cost: about one unmatched letter. */
const GUESS_MARGIN = 3.5;
/** An alignment that costs no more than this has found every letter. */
export const NO_MISSING_LETTER = 3.8;
/** Letters that can be said as a word, as remarks ("rash") and brand names ("PAXIL") can. */
const PRONOUNCEABLE = /^(?:[^aeiouy]{0,2}[aeiouy]{1,2}(?![aeiouy]))+[^aeiouy]{0,2}$/;
/** A spinal level, stage, grade or lead: "lumbar (L4)" does not define "L4" as "lumbar". */
const NUMBERED_LEVEL = /^(?:[cgilmnpstv]|y?[cp][mnt])\d+$/;
/** Sides, routes and grades: in a note's brackets these describe the words before, unless they are exactly their initials. */
export const REMARKS: ReadonlySet<string> = new Set(wordLists.remarks.split(" "));
const SHORT_FORM =
  /^(?=.*\p{L})(?:[.+-]\/?(?=\p{Lu}))?[\p{L}\p{N}[][\p{L}\p{N}\-‐–/.&+'’,:()[\]]*(?: [\p{L}\p{N}\-/.+()]+){0,2}$/u;
const DATE_OR_READING =
  /\d:\d|\d{4}|[ -]\d+\.\d|^[\d.-]+ ?(?:(?:deg\.? ?)?F\.?$|[AP]M$|(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)(?!\p{L}))/iu;
const ASIDE = /^(?:e\.?g|i\.?e|cf|etc|re|viz|vs)\.?$/;
const DOSE = /^[\d.,/ -]+(?:\p{Ll}+|m[LM]|MG|ML|CM|MM|CC|L)(?:[/ ].*)?$/u;
const HAS_CAPITALS = /\p{Lu}.*[\p{Lu}\d]|\p{Ll}\p{Lu}/u;

export const lettersOf = (form: string): string => foldWord(form).replace(/[^\p{L}\p{N}]/gu, "");

const studied = remembering((written): Definable | null => {
  if (!couldBeShortForm(written)) return null;
  const singular = singularOf(written);
  const letters = lettersOf(singular);
  return { written, singular, letters, isPlain: !HAS_CAPITALS.test(written), ...allowedCosts(singular, letters) };
});

/** Most that is asked about is a few ordinary words, which are not worth remembering. */
export const definableOf = (written: string): Definable | null =>
  written.length > LONGEST_SHORT_FORM || /^[a-z]+(?: [a-z]*)+$/.test(written) ? null : studied(written);

function couldBeShortForm(form: string): boolean {
  if (!SHORT_FORM.test(form) || DOSE.test(form) || DATE_OR_READING.test(form) || ASIDE.test(form)) return false;
  if (!/\p{Lu}/u.test(form)) return form.length > 1 && !/ |\p{Ll}{6}/u.test(form);
  // Beside other words, a whole word opens a name ("Hepatitis B") and only a clipping opens a short form ("Ang II").
  if (/^(?!alpha|beta|gamma)\p{L}\p{Ll}{3,} /u.test(form)) return false;
  return /\p{Lu}(?!\p{Ll})/u.test(form) || !/ |\p{Ll}{6}/u.test(form);
}

/** The more letters agree and the less the form looks like a word, the less likely that they agree by chance. */
export function allowedCosts(shortForm: string, letters: string): Costs {
  const upTo = (allowed: number, guessed = allowed): Costs => ({ allowed, guessed });
  if (letters.length === 1) return REMARKS.has(letters) ? upTo(-1) : upTo(0);
  if (REMARKS.has(letters) || NUMBERED_LEVEL.test(letters)) return upTo(0);
  if (PRONOUNCEABLE.test(letters) && !/.(?:alpha|beta|gamma)/.test(letters)) {
    if (/^\p{Lu}{5,}$/u.test(shortForm)) return upTo(1.7, NO_MISSING_LETTER);
    if (/^(?:\p{Lu}\p{Ll}{3,}|\p{Ll}+)$/u.test(shortForm)) return letters.length > 4 ? upTo(1.7) : upTo(0.9, 1.2);
  }
  const capitals = shortForm.match(/\p{Lu}/gu)?.length ?? 0;
  let sure = [0, 0, 2, 3.3, 4.6][letters.length] ?? Math.min(letters.length + 0.5, 6);
  if (shortForm.includes(" ")) sure = 3.3;
  else if (capitals < 2 && !/\p{Lu}\P{L}*$|\d/u.test(shortForm)) sure = Math.min(letters.length, 3);
  return upTo(sure, sure + GUESS_MARGIN);
}
