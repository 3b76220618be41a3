// Decides whether the last words of a phrase spell a short form well enough to be its long form.
import {
  type Alignment,
  alignInOrder,
  alignReordered,
  lastWords,
  REORDERING,
  STOP_WORDS,
  type Word,
} from "./alignment.ts";
import { allowedCosts, type Definable, lettersOf } from "./definable.ts";

export interface LongForm {
  longForm: string;
  /** Its offset in the phrase. */
  start: number;
  /** What the liberties of its alignment add up to: 0 for exact initials. */
  cost: number;
  /** The letters agree only loosely. */
  guess: boolean;
}

const LOT_OR_VALUE = /[#=]|\d{5}|\d\/\d+\//;
/** "pTNM (pT1a NX MX)" has none: it gives a value. */
const HAS_WORD = /[a-z]{3}|[A-Z][a-z]{2}|[A-Z]{3}/;

export function longFormEnding(phrase: string, form: Definable): LongForm | undefined {
  const isSigned = form.written.endsWith("+") || form.written.endsWith("-");
  const sign = isSigned && /\bpositive\s*$|\bnegative\s*$/.exec(phrase)?.[0][0];
  const { singular } = form;
  const letters = sign ? form.letters + sign : form.letters;
  const { allowed, guessed } = sign ? allowedCosts(singular, letters) : form;
  const words = lastWords(phrase, 2 * letters.length + 4);
  const inOrder = alignInOrder(letters, words, guessed);
  const reordered = inOrder && inOrder.cost < REORDERING ? undefined : alignReordered(letters, words);
  if (!inOrder && !reordered && letters[0] > "9") return undefined;
  const best = (most: number): Alignment | undefined => bestAlignment(letters, words, { inOrder, reordered }, most);
  const sure = best(allowed);
  const alignment = sure ?? (guessed > allowed ? best(guessed) : undefined);
  if (!alignment) return undefined;
  const start = withLocants(phrase, words[alignment.first].start);
  const longForm = phrase
    .slice(start)
    .trimEnd()
    .replace(/\s{2,}|[^\S ]/g, " ")
    .replace(/[ ,"'”’-]+$|["“”]/g, "");
  if (!spellsOut(longForm, singular, letters)) return undefined;
  // "block (B3)" and "frozen section (FS2)" label one of several things, and the number is the point.
  const isLabel = alignment.cost >= 1.5 && /^\p{L}{1,2}\d+$/u.test(letters) && !/\d/.test(longForm);
  return { longForm, start, cost: alignment.cost, guess: !sure || isLabel };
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
  return reordered ?? (withoutNumber ? alignInOrder(withoutNumber, words, allowed) : undefined);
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
  for (const bracket of longForm.match(/[()[\]]/g) ?? []) {
    depth += bracket === "(" || bracket === "[" ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}
