// Decides whether the last words of a phrase spell a short form well enough to be its long form.
import wordLists from "../../../../models/word-lists.json" with { type: "json" };
import { singularOf } from "../../lexicon/short-form.ts";
import {
  type Alignment,
  alignInOrder,
  alignReordered,
  foldWord,
  lastWords,
  STOP_WORDS,
  type Word,
} from "./alignment.ts";

export interface LongForm {
  longForm: string;
  /** Its offset in the phrase. */
  start: number;
  /** What the liberties of its alignment add up to: 0 for exact initials. */
  cost: number;
  /** The letters agree only loosely. */
  guess: boolean;
}

/** How much more than a sure alignment a guess may cost: about one unmatched letter. */
const GUESS_MARGIN = 3.5;
/** An alignment that costs no more than this has found every letter. */
export const NO_MISSING_LETTER = 3.8;
/** Letters that can be said as a word, as remarks ("rash") and brand names ("PAXIL") can. */
const PRONOUNCEABLE = /^(?:[^aeiouy]{0,2}[aeiouy]{1,2}(?![aeiouy]))+[^aeiouy]{0,2}$/;
/** A spinal level, stage, grade or lead: "lumbar (L4)" does not define "L4" as "lumbar". */
const NUMBERED_LEVEL = /^(?:[cgilmnpstv]|y?[cp][mnt])\d+$/;
const LOT_OR_VALUE = /[#=]|\d{5}|\d\/\d+\//;
/** "pTNM (pT1a NX MX)" has none: it gives a value. */
const HAS_WORD = /[a-z]{3}|[A-Z][a-z]{2}|[A-Z]{3}/;
/** Sides, routes and grades: in a note's brackets these describe the words before, unless they are exactly their initials. */
export const REMARKS: ReadonlySet<string> = new Set(wordLists.remarks.split(" "));

export function longFormEnding(phrase: string, shortForm: string): LongForm | undefined {
  const singular = singularOf(shortForm);
  const sign = /[+-]$/.test(shortForm) ? (/\bpositive\s*$|\bnegative\s*$/.exec(phrase)?.[0][0] ?? "") : "";
  const letters = lettersOf(singular) + sign;
  const words = lastWords(phrase, 2 * letters.length + 4);
  const [allowed, guessed] = allowedCosts(singular, letters);
  const inOrder = alignInOrder(letters, words);
  const reordered = inOrder?.cost === 0 ? undefined : alignReordered(letters, words);
  const best = (most: number): Alignment | undefined => bestAlignment(letters, words, { inOrder, reordered }, most);
  const sure = best(allowed);
  const alignment = sure ?? (guessed > allowed ? best(guessed) : undefined);
  if (!alignment) return undefined;
  const start = withLocants(phrase, words[alignment.first].start);
  const longForm = phrase
    .slice(start)
    .replace(/\s+/g, " ")
    .replace(/[ ,"'”’-]+$|["“”]/g, "");
  if (!spellsOut(longForm, singular, letters)) return undefined;
  // "block (B3)" and "frozen section (FS2)" label one of several things, and the number is the point.
  const isLabel = /^\p{L}{1,2}\d+$/u.test(letters) && alignment.cost >= 1.5 && !/\d/.test(longForm);
  return { longForm, start, cost: alignment.cost, guess: !sure || isLabel };
}

function lettersOf(form: string): string {
  return foldWord(form).replace(/[^\p{L}\p{N}]/gu, "");
}

/** The first strategy that stays within the allowed cost. The last drops a leading number: "hydroxytryptamine (5-HT)". */
function bestAlignment(
  letters: string,
  words: Word[],
  tried: { inOrder?: Alignment; reordered?: Alignment },
  allowed: number,
): Alignment | undefined {
  const within = (found?: Alignment): Alignment | undefined => (found && found.cost <= allowed ? found : undefined);
  const inOrder = within(tried.inOrder);
  const reordered = within(tried.reordered);
  // The written order is preferred, but not at the price of a number: "type 2 diabetes mellitus (DMT2)".
  const preference = /\d/.test(letters) ? 0 : 1;
  if (inOrder && !(reordered && reordered.cost + preference < inOrder.cost)) return inOrder;
  const withoutNumber = /^\d+\D{2}/.test(letters) && letters.replace(/^\d+/, "");
  return reordered ?? (withoutNumber ? within(alignInOrder(withoutNumber, words)) : undefined);
}

/**
 * The most that a sure alignment and a guess may cost. The more letters agree and the less the form looks like a word,
 * the less likely that they agree by chance.
 */
function allowedCosts(shortForm: string, letters: string): [sure: number, guess: number] {
  if (letters.length === 1) return REMARKS.has(letters) ? [-1, -1] : [0, 0];
  if (REMARKS.has(letters) || NUMBERED_LEVEL.test(letters)) return [0, 0];
  if (PRONOUNCEABLE.test(letters) && !/.(?:alpha|beta|gamma)/.test(letters)) {
    if (/^\p{Lu}{5,}$/u.test(shortForm)) return [1.7, NO_MISSING_LETTER];
    if (/^(?:\p{Lu}\p{Ll}{3,}|\p{Ll}+)$/u.test(shortForm)) return letters.length > 4 ? [1.7, 1.7] : [0.9, 1.2];
  }
  const capitals = shortForm.match(/\p{Lu}/gu)?.length ?? 0;
  let sure = [0, 0, 2, 3.3, 4.6][letters.length] ?? Math.min(letters.length + 0.5, 6);
  if (shortForm.includes(" ")) sure = 3.3;
  else if (capitals < 2 && !/\p{Lu}\P{L}*$|\d/u.test(shortForm)) sure = Math.min(letters.length, 3);
  return [sure, sure + GUESS_MARGIN];
}

/** Takes in the numbers and letters that open a chemical name: "2,4-dinitrophenol", "N-acetylcysteine". */
function withLocants(phrase: string, start: number): number {
  const prefix = phrase.slice(phrase.lastIndexOf(" ", start) + 1, start);
  const isLocant =
    /^(?:(?:\d+'?|\p{L}|alpha|beta|gamma|delta|cis|trans)[,-])+$|\d'?[,-].*-|^\S+\)-$(?<!^\(\p{L}{2,}\)-)/iu.test(
      prefix,
    );
  return isLocant ? start - prefix.length : start;
}

function spellsOut(longForm: string, shortForm: string, letters: string): boolean {
  if (lettersOf(longForm).length < letters.length + 2 || STOP_WORDS.has(longForm.toLowerCase())) return false;
  const words = longForm.split(/[ ,()]/);
  if (letters.length > 1 && (words.includes(shortForm) || words[0].toUpperCase() === shortForm)) return false;
  if (LOT_OR_VALUE.test(longForm) || !HAS_WORD.test(longForm)) return false;
  let depth = 0;
  for (const character of longForm) {
    if (character === "(" || character === "[") depth++;
    if ((character === ")" || character === "]") && --depth < 0) return false;
  }
  return depth === 0;
}
