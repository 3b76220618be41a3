// Aligns the characters of a short form with the words of a phrase. Schwartz and Hearst (2003) take the first
// alignment that fits; Ab3P (Sohn et al. 2008) tries strategies from the most reliable down. Here each liberty that a
// strategy takes has a cost, and the cheapest alignment wins.

import wordLists from "../../../../models/word-lists.json" with { type: "json" };
import { CAPITAL_LETTER, classOfCode, DIGIT, NEW_LINE, SPACE } from "../../text/characters.ts";
import { NINE } from "../../text/token-ids.ts";

const COST = {
  innerLetter: 1,
  /** A letter that continues the previous one, as in "Hgb" or "Doppler (Dop)". */
  nextLetter: 0.7,
  /** Any inner letter of a long compound, as in "polymorphonuclear (PMN)". */
  compoundLetter: 0.55,
  /** A word that the short form repeats, as in "TNF alpha". */
  wholeWord: 0.3,
  skippedStopWord: 0.2,
  /** A number, single letter or hyphenated part of a word that gave no letter. */
  skippedPart: 0.6,
  skippedWord: 1.6,
  skippedLastWord: 2.1,
  skippedKindWord: 1.3,
  /** A letter from inside a word whose initial is not in the short form. */
  headlessWord: 2.4,
  missingDigit: 1.5,
  /** X stands for any ending: "ovariectomized (OVX)". */
  missingX: 1.5,
  missingLetter: 3.9,
  reordered: 1.9,
};
/** The least that an alignment out of order costs. */
export const REORDERING: number = COST.reordered;
const COMPOUND_LENGTH = 12;

export const STOP_WORDS: ReadonlySet<string> = new Set(
  "a an and as at by de for from in into of on or per s the to via with".split(" "),
);
/** Words that make a clause of a phrase: a long form may give them a letter, but never passes over them. */
const CLAUSE_WORDS: ReadonlySet<string> = new Set(
  `are be been but had has have he her his is it she that their they this was we were which who
   included including containing given received`.split(/\s+/),
);
export const isGrammarWord = (word: string): boolean => STOP_WORDS.has(word) || CLAUSE_WORDS.has(word);

/** Nouns that end a long form and often give it no letter: "contrast-to-noise ratio (C/N)". */
const KIND_WORD = new RegExp(`^(?:${wordLists.kinds.replaceAll(" ", "|")})s?$`);
const DIGIT_WORDS = new Map(
  ["zero", "one i first", "two ii second", "three iii third", "four iv fourth", "five v", "six vi"].flatMap(
    (words, digit) => words.split(" ").map((word) => [word, String(digit)]),
  ),
);

export interface Word {
  /** In lower case. */
  text: string;
  start: number;
  /** A hyphen or the like, not a space, ties it to a neighbour. */
  joined: boolean;
}

export interface Alignment {
  /** The index of the long form's first word. It runs to the end of the phrase. */
  first: number;
  cost: number;
}

const GREEK: Record<string, string> = { α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "epsilon", κ: "kappa" };

/** In lower case, with accents set apart and Greek letters spelled out, so that "TGF-β" agrees with "beta". */
export function foldWord(word: string): string {
  if (!/[^ -~]/.test(word)) return word.toLowerCase();
  return word
    .normalize("NFD")
    .toLowerCase()
    .replace(/[α-εκ]/g, (letter) => GREEK[letter]);
}

/** Letters are 1 and digits 2. */
function runKind(code: number): number {
  const type = classOfCode(code);
  return type <= CAPITAL_LETTER ? 1 : type === DIGIT ? 2 : 0;
}

const isSpace = (code: number): boolean => classOfCode(code) === SPACE || classOfCode(code) === NEW_LINE;

/** The last `count` words of a phrase. */
export function lastWords(phrase: string, count: number): Word[] {
  const words: Word[] = [];
  for (let end = phrase.length; end > 0 && words.length < count; ) {
    const kind = runKind(phrase.charCodeAt(end - 1));
    let start = end - 1;
    while (kind !== 0 && start > 0 && runKind(phrase.charCodeAt(start - 1)) === kind) start--;
    if (kind !== 0) {
      const isTiedOn = end < phrase.length && phrase[end] !== "," && !isSpace(phrase.charCodeAt(end));
      const joined = isTiedOn || (start > 0 && !isSpace(phrase.charCodeAt(start - 1)));
      words.push({ text: foldWord(phrase.slice(start, end)), start, joined });
    }
    end = start;
  }
  return words.reverse();
}

/** The cheapest way, at no more than `most`, to read `letters` (lower case, no punctuation) from a phrase's last words. */
export function alignInOrder(letters: string, words: Word[], most: number): Alignment | undefined {
  // cheapest[n]: the cost of reading letters[n…] from the words after the current one.
  const cheapest: number[] = [];
  for (let from = 0; from <= letters.length; from++) cheapest.push(from < letters.length ? Infinity : 0);
  allowMissing(letters, cheapest);
  let best: Alignment | undefined;
  for (let index = words.length - 1; index >= 0; index--) {
    const { text } = words[index];
    const skip = costOfSkipping(words[index], index === words.length - 1);
    const used =
      text[0] === letters[0] || spellsDigit(text, letters[0]) ? costUsing(text, letters, 0, cheapest) : Infinity;
    const cost = used < Infinity && isGrammarWord(text) ? 3 * used + COST.innerLetter : used;
    if (cost <= most && cost < (best?.cost ?? Infinity)) best = { first: index, cost };
    let least = Infinity;
    // Each cost rests only on later ones, so they can be replaced from the first on.
    for (let from = 0; from <= letters.length; from++) {
      cheapest[from] = Math.min(costUsing(text, letters, from, cheapest), cheapest[from] + skip);
      least = Math.min(least, cheapest[from]);
    }
    allowMissing(letters, cheapest);
    // Costs only grow from here.
    if (least > most || least >= (best?.cost ?? Infinity) || best?.cost === 0) break;
  }
  return best;
}

/** Lets any character but the first go unmatched. */
function allowMissing(letters: string, costs: number[]): void {
  for (let from = letters.length - 1; from > 0; from--) {
    const missing =
      letters[from] <= "9" ? COST.missingDigit : letters[from] === "x" ? COST.missingX : COST.missingLetter;
    costs[from] = Math.min(costs[from], costs[from + 1] + missing);
  }
}

/** The cost of reading letters[from…] when this word gives at least the first of them. */
function costUsing(word: string, letters: string, from: number, after: number[]): number {
  if (from === letters.length) return Infinity;
  let best = spellsDigit(word, letters[from]) ? after[from + 1] : Infinity;
  if (word.length > 2 && word.length <= letters.length - from && letters.startsWith(word, from))
    best = after[from + word.length] + COST.wholeWord;
  let cost = 0;
  let place = -1;
  for (let next = from; next < letters.length; next++) {
    let found = place + 1;
    while (found < word.length && word.charCodeAt(found) !== letters.charCodeAt(next)) found++;
    if (found === word.length) break;
    if (next === from) cost = found === 0 ? 0 : COST.headlessWord;
    else if (word.length >= COMPOUND_LENGTH) cost += COST.compoundLetter;
    else if (letters[next] > "9") cost += found === place + 1 ? COST.nextLetter : COST.innerLetter;
    place = found;
    best = Math.min(best, cost + after[next + 1]);
  }
  return best;
}

function costOfSkipping({ text, joined }: Word, isLast: boolean): number {
  if (CLAUSE_WORDS.has(text)) return Infinity;
  if (STOP_WORDS.has(text) && !(isLast && text.length > 1)) return COST.skippedStopWord;
  if (/^\d/.test(text) && !isLast) return COST.skippedStopWord;
  if (text.length === 1 || /^\d/.test(text) || (joined && !isLast)) return COST.skippedPart;
  if (!isLast) return COST.skippedWord;
  return KIND_WORD.test(text) ? COST.skippedKindWord : COST.skippedLastWord;
}

/** "type 2 diabetes mellitus (DMT2)": each of the last words gives its initial, and between them they hold the other letters. */
export function alignReordered(letters: string, words: Word[]): Alignment | undefined {
  let left = letters;
  let spare = "";
  let cost = COST.reordered;
  let hasOpening = false;
  let best: Alignment | undefined;
  for (let index = words.length - 1; index >= 0 && left.length > 0; index--) {
    const { text, joined } = words[index];
    if (CLAUSE_WORDS.has(text)) break;
    if (STOP_WORDS.has(text) && text.length > 1 && index < words.length - 1) continue;
    const whole = left.indexOf(text);
    const match = whole >= 0 ? whole : initialAmong(left, text);
    if (match < 0 && !joined) break;
    if (match < 0) cost += COST.skippedPart;
    else left = left.slice(0, match) + left.slice(match + (whole >= 0 ? text.length : 1));
    if (whole < 0) spare += text.slice(1);
    const isPhrase = index < words.length - 1 || text.length > COMPOUND_LENGTH + 3;
    const total = cost + left.length * COST.compoundLetter;
    hasOpening ||= text[0] === letters[0] || spellsDigit(text, letters[0]);
    const fits = match >= 0 && isPhrase && hasOpening && holdsAll(spare, left);
    if (fits && total < (best?.cost ?? Infinity)) best = { first: index, cost: total };
  }
  return best;
}

function initialAmong(letters: string, word: string): number {
  for (let at = 0; at < letters.length; at++) if (letters[at] === word[0] || spellsDigit(word, letters[at])) return at;
  return -1;
}

function holdsAll(available: string, wanted: string): boolean {
  let rest = available;
  for (const letter of wanted) {
    if (!rest.includes(letter)) return false;
    rest = rest.replace(letter, "");
  }
  return true;
}

function spellsDigit(word: string, character: string): boolean {
  return character.charCodeAt(0) <= NINE && DIGIT_WORDS.get(word) === character;
}
