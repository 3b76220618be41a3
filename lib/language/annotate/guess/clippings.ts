import { DIMENSIONS, type Model } from "../../model/model.ts";
import { stringAt } from "../../model/string-table.ts";
import { countBelow } from "../../text/count-below.ts";
import type { Reading } from "../abbreviation.ts";
import type { Note } from "../score/note.ts";
import { softmax } from "../score/scorer.ts";

export const SHORTEST_CLIPPING = 4;
/** A word that lacks only a letter or two is more likely mistyped than clipped. */
export const LEAST_CLIPPED_LETTERS = 3;
const TOPIC_WEIGHT = 0.02;
const IN_NOTE_WEIGHT = 2;

type Dictionary = Pick<Model, "alphabetical" | "words">;

const decoded = new WeakMap<Dictionary["alphabetical"], string[]>();

/** The ordinary words that open with the prefix and pass a test. Each is decoded once, when it is first looked at. */
function wordsFrom({ alphabetical, words }: Dictionary, prefix: string, fits: (word: string) => boolean): number[] {
  const known = decoded.getOrInsertComputed(alphabetical, () => new Array<string>(alphabetical.length));
  const wordAt = (place: number): string => {
    known[place] ??= stringAt(words, alphabetical[place]);
    return known[place];
  };
  let place = countBelow(alphabetical.length, (at) => wordAt(at) < prefix);
  const ids: number[] = [];
  for (; place < alphabetical.length && wordAt(place).startsWith(prefix); place++)
    if (fits(wordAt(place))) ids.push(alphabetical[place]);
  return ids;
}

/** The ordinary words that the prefix may be a clipping of. */
export const wordsStartingWith = (dictionary: Dictionary, prefix: string): number[] =>
  wordsFrom(dictionary, prefix, ({ length }) => length >= prefix.length + LEAST_CLIPPED_LETTERS);

/** Its other letters are vowels, doubled ones and perhaps an n. */
function hasSkeleton(word: string, letters: string): boolean {
  let matched = 0;
  for (let at = 0; at < word.length; at++) {
    if (word[at] === letters[matched]) matched++;
    else if (word[at] !== word[at - 1] && !"aeiouyn".includes(word[at])) return false;
  }
  return matched === letters.length && word.length > letters.length + 1;
}

/** The words that a clipping begins. */
export const completeClipping = (model: Model, clipping: string, note: Note, token: number): Reading[] =>
  ranked(model, wordsStartingWith(model, clipping), note, token);

/** The words that have these letters in order and, but for doubled ones, hardly another consonant: `drsg`, `snds`. */
export function restoreVowels(model: Model, written: string, note: Note, token: number): Reading[] {
  const letters = written.replace(/(?<=...)s$/, "");
  const ids = wordsFrom(model, letters[0], (word) => hasSkeleton(word, letters));
  const ending = written.slice(letters.length);
  return ranked(model, ids, note, token).map((guess) => ({ ...guess, expansion: guess.expansion + ending }));
}

/** By how common they are, how well they fit the topic, and whether the note has them elsewhere. */
function ranked(
  { wordRates, wordVectors, words }: Model,
  ids: readonly number[],
  note: Note,
  token: number,
): Reading[] {
  if (ids.length === 0) return [];
  const topic = note.topicAt(token);
  const scoreOf = (id: number): number => {
    const nearness = topic.reduce((sum, value, d) => sum + value * wordVectors[id * DIMENSIONS + d], 0);
    return Math.log(wordRates[id]) + TOPIC_WEIGHT * nearness + IN_NOTE_WEIGHT * Number(note.spelledOut.hasWord(id));
  };
  const chances = softmax(ids.map(scoreOf));
  const readings = ids.map((id, n) => ({ expansion: stringAt(words, id), confidence: chances[n] }));
  return readings.sort((a, b) => b.confidence - a.confidence);
}
