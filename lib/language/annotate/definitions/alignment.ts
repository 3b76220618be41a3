// Aligns the characters of a short form with the words of a phrase. Schwartz and Hearst (2003) take the first
// alignment that fits; Ab3P (Sohn et al. 2008) tries strategies from the most reliable down. Here each liberty that a
// strategy takes has a cost, and the cheapest alignment wins.

import wordLists from "../../../../models/word-lists.json" with { type: "json" };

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
const COMPOUND_LENGTH = 12;

export const STOP_WORDS: ReadonlySet<string> = new Set(
  "a an and as at by de for from in into of on or per s the to via with".split(" "),
);
/** Words that make a clause of a phrase: a long form may give them a letter, but never passes over them. */
export const CLAUSE_WORDS: ReadonlySet<string> = new Set(
  `are be been but had has have he her his is it she that their they this was we were which who
   included including containing given received`.split(/\s+/),
);
/** Nouns that end a long form and often give it no letter: "contrast-to-noise ratio (C/N)". */
const KIND_WORD = new RegExp(`^(?:${wordLists.kinds.replaceAll(" ", "|")})s?$`);
const DIGIT_WORDS = ["zero", "one i first", "two ii second", "three iii third", "four iv fourth", "five v", "six vi"];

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

/** The last `count` words of a phrase. */
export function lastWords(phrase: string, count: number): Word[] {
  const words = phrase.match(/\p{L}[\p{L}\p{M}]*|\p{N}+/gu)?.slice(-count) ?? [];
  let start = phrase.length;
  const placed = words.reverse().map((text): Word => {
    start = phrase.lastIndexOf(text, start - text.length);
    const joined = /\S/.test(phrase.charAt(start - 1)) || /[^\s,]/.test(phrase.charAt(start + text.length));
    return { text: foldWord(text), start, joined };
  });
  return placed.reverse();
}

/** The cheapest way to read `letters` (lower case, no punctuation) from the last words of a phrase. */
export function alignInOrder(letters: string, words: Word[]): Alignment | undefined {
  // cheapest[n]: the cost of reading letters[n…] from the words after the current one.
  let cheapest = new Array<number>(letters.length + 1).fill(Infinity).fill(0, letters.length);
  allowMissing(letters, cheapest);
  let best: Alignment | undefined;
  for (let index = words.length - 1; index >= 0; index--) {
    const word = words[index];
    const used = costsUsing(word.text, letters, cheapest);
    const opening = word.text[0] === letters[0] || spellsDigit(word.text, letters[0]);
    const cost = STOP_WORDS.has(word.text) || CLAUSE_WORDS.has(word.text) ? 3 * used[0] + COST.innerLetter : used[0];
    if (opening && cost < (best?.cost ?? Infinity)) best = { first: index, cost };
    const skip = costOfSkipping(word, index === words.length - 1);
    cheapest = cheapest.map((after, from) => Math.min(used[from], after + skip));
    allowMissing(letters, cheapest);
    // Costs only grow from here.
    if (Math.min(...cheapest) >= (best?.cost ?? Infinity) || best?.cost === 0) break;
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

/** For each n, the cost of reading letters[n…] when this word gives at least letters[n]. */
function costsUsing(word: string, letters: string, after: number[]): number[] {
  return after.map((_, from) => {
    if (from === letters.length) return Infinity;
    let best = spellsDigit(word, letters[from]) ? after[from + 1] : Infinity;
    if (word.length > 2 && letters.startsWith(word, from)) best = after[from + word.length] + COST.wholeWord;
    let cost = 0;
    let place = -1;
    for (let next = from; next < letters.length; next++) {
      const found = word.indexOf(letters[next], place + 1);
      if (found < 0) break;
      if (next === from) cost = found === 0 ? 0 : COST.headlessWord;
      else if (word.length >= COMPOUND_LENGTH) cost += COST.compoundLetter;
      else if (letters[next] > "9") cost += found === place + 1 ? COST.nextLetter : COST.innerLetter;
      place = found;
      best = Math.min(best, cost + after[next + 1]);
    }
    return best;
  });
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
  const left = [...letters];
  const spare: string[] = [];
  let cost = COST.reordered;
  let hasOpening = false;
  let best: Alignment | undefined;
  for (let index = words.length - 1; index >= 0 && left.length > 0; index--) {
    const { text, joined } = words[index];
    if (CLAUSE_WORDS.has(text)) break;
    if (STOP_WORDS.has(text) && text.length > 1 && index < words.length - 1) continue;
    const whole = left.join("").indexOf(text);
    const match = whole >= 0 ? whole : left.findIndex((letter) => letter === text[0] || spellsDigit(text, letter));
    if (match < 0 && !joined) break;
    if (match < 0) cost += COST.skippedPart;
    else left.splice(match, whole >= 0 ? text.length : 1);
    if (whole < 0) spare.push(...text.slice(1));
    const isPhrase = index < words.length - 1 || text.length > COMPOUND_LENGTH + 3;
    const total = cost + left.length * COST.compoundLetter;
    hasOpening ||= text[0] === letters[0] || spellsDigit(text, letters[0]);
    const fits = match >= 0 && isPhrase && hasOpening && holdsAll(spare, left);
    if (fits && total < (best?.cost ?? Infinity)) best = { first: index, cost: total };
  }
  return best;
}

function holdsAll(available: string[], wanted: string[]): boolean {
  const count = (letters: string[], letter: string): number => letters.filter((other) => other === letter).length;
  return wanted.every((letter) => count(available, letter) >= count(wanted, letter));
}

function spellsDigit(word: string, character: string): boolean {
  return character >= "0" && character <= "6" && (DIGIT_WORDS[Number(character)]?.split(" ").includes(word) ?? false);
}
