import type { WordSpace } from "../../language/model/model.ts";
import { CLIPPED } from "../../language/model/model.ts";
import { appendStrings } from "../../language/model/string-table.ts";
import { foldText } from "../../language/text/characters.ts";
import { ABSENT, addEntry, emptyTable, hashText, lookUp, packTable } from "../../language/text/int-table.ts";
import { CLIPPING, MIXED } from "../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../language/text/tokens.ts";

/** About that of a word in one document of 3,000. */
const NEW_WORD_IDF = 8;

const scratch = new Tokens(packTable(new Map()));

/** The words of a text, as a vocabulary spells them. */
export function wordsOf(text: string): string[] {
  const { kind, limit } = scratch.read(text);
  const words: string[] = [];
  for (let token = MARGIN; token < limit; token++) if (kind[token] <= MIXED) words.push(foldText(scratch.slice(token)));
  return words;
}

/** Common words go in first, so that they are found at the first try. Clippings go last, unless they are now words. */
function withEntries(old: Int32Array, added: ReadonlyMap<number, number>): Int32Array {
  const words = new Float64Array(old.length / 2);
  const clippings: number[] = [];
  let count = 0;
  for (let at = 0; at < old.length; at += 2) {
    const id = old[at + 1];
    // One number for the id and the place, as a typed array sorts many times faster than pairs do.
    if (id !== ABSENT && id !== CLIPPING) words[count++] = id * old.length + at;
    else if (id === CLIPPING && !added.has(old[at])) clippings.push(old[at]);
  }
  const table = emptyTable(count + added.size + clippings.length);
  for (const word of words.subarray(0, count).sort()) {
    const at = word - Math.floor(word / old.length) * old.length;
    addEntry(table, old[at], old[at + 1]);
  }
  for (const [key, id] of [...added].sort(([, a], [, b]) => a - b)) addEntry(table, key, id);
  for (const key of clippings) addEntry(table, key, CLIPPING);
  return table;
}

/** A copy of the space with ids for the words that it lacks. They get no vector and no class. */
export function appendWords(space: WordSpace, words: Iterable<string>): WordSpace {
  const isNew = (word: string): boolean => [ABSENT, CLIPPING].includes(lookUp(space.vocabulary, hashText(word)));
  const added = [...new Set(words)].filter(isNew).sort();
  if (added.length === 0) return { ...space, wordFlags: space.wordFlags.slice() };
  const size = space.idf.length;
  const extended = <T extends Uint8Array | Uint16Array | Float32Array>(longer: T, old: T): T => {
    longer.set(old);
    return longer;
  };
  const length = size + added.length;
  const wordFlags = extended<Uint8Array>(new Uint8Array(length), space.wordFlags);
  for (const [n, word] of added.entries())
    if (lookUp(space.vocabulary, hashText(word)) === CLIPPING) wordFlags[size + n] = CLIPPED;
  return {
    ...space,
    vocabulary: withEntries(space.vocabulary, new Map(added.map((word, n) => [hashText(word), size + n]))),
    words: appendStrings(space.words, added),
    wordFlags,
    idf: extended<Float32Array>(new Float32Array(length).fill(NEW_WORD_IDF), space.idf),
    wordRates: extended<Float32Array>(new Float32Array(length), space.wordRates),
    wordClasses: extended<Uint16Array>(new Uint16Array(length), space.wordClasses),
  };
}
