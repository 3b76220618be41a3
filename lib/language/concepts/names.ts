// Finds the names of concepts in running words. The longest name wins, and may in turn name what it is a kind of.
import { wordingStems } from "../lexicon/wording.ts";
import { ABSENT, extendHash, HASH_SEED, lookUp, packTable } from "../text/int-table.ts";
import type { Kind } from "./term.ts";

/**
 * A name's words with spaces between, its kind, and its CUIs. It is `final` when nothing within it counts.
 * A name with no CUI is there to hide a shorter one, as "stroke volume" hides "stroke".
 */
export type Name = [words: string, kind: Kind, cuis: string[], isFinal?: 1];

export interface NameMatch {
  first: number;
  /** One past its last word. */
  limit: number;
  name: Name;
}

/** No name runs across it. */
export const STOP = ".";
const AND = "&";

const stemsOf = (words: string): Set<string> => new Set(wordingStems(words));
/** What ends the head of a name: "heart failure with …", "chronic kidney disease stage 3". */
const AFTER_HEAD = stemsOf("with without in due on for after secondary type stage grade class exacerbation flare").add(
  AND,
);
/** What follows one of these is not itself meant. */
const UNDOING = stemsOf("non pre pseudo anti para");

// A line that opens with a capitalised word starts something new. Any other line may have been wrapped.
const BREAKS =
  /([,/&+]|\b(?:[Aa]nd|AND|[Oo]r|OR)\b)|[;:()[\]{}!?|•*=<>"\t]|\.(?!\d)|\s[-–—]|[—–]\s|\n\s*\n|\n\s*(?=\p{Lu}\p{Ll})/gu;

/** The stems of a text, among which "and", "or", a comma and a slash are one word, and other marks are a STOP. */
export function nameWords(text: string, words: string[] = []): string[] {
  BREAKS.lastIndex = 0;
  for (let start = 0; ; start = BREAKS.lastIndex) {
    const found = BREAKS.exec(text);
    const part = text.slice(start, found?.index);
    if (part !== "" && part !== " ") {
      for (const stem of wordingStems(part)) if (stem !== "of" && stem !== "the" && stem !== "th") words.push(stem);
    }
    if (!found) break;
    const mark = found[1] ? AND : STOP;
    if (words.at(-1) !== mark) words.push(mark);
  }
  return words;
}

const [BEGINS_NAME, IS_NAME] = [0, 1];

function extendedBy(hash: number, word: string): number {
  let extended = hash;
  for (let at = 0; at < word.length; at++) extended = extendHash(extended, word.charCodeAt(at));
  return extended;
}

export class Names {
  /** By their words without spaces, so that "x-ray" is "xray". */
  readonly #names = new Map<string, Name>();
  /** The hashes of those keys and of their beginnings, by which most words are passed over without making a key. */
  readonly #table: Int32Array;

  constructor(names: readonly Name[]) {
    const hashes = new Map<number, number>();
    for (const name of names) {
      const words = name[0].split(" ");
      let hash = HASH_SEED;
      for (const word of words) {
        hash = extendedBy(hash, word);
        hashes.getOrInsert(hash, BEGINS_NAME);
      }
      hashes.set(hash, IS_NAME);
      this.#names.set(words.join(""), name);
    }
    this.#table = packTable(hashes);
  }

  /** The names among the words, in order, without those that lie within another. */
  matches(words: readonly string[]): NameMatch[] {
    const matches: NameMatch[] = [];
    for (let first = 0; first < words.length; first++) {
      let match: NameMatch | undefined;
      for (let last = first, hash = HASH_SEED; last < words.length && words[last] !== STOP; last++) {
        hash = extendedBy(hash, words[last]);
        const found = lookUp(this.#table, hash);
        if (found === ABSENT) break;
        const name = found === IS_NAME && this.#names.get(words.slice(first, last + 1).join(""));
        if (name) match = { first, limit: last + 1, name };
      }
      if (match && match.limit > (matches.at(-1)?.limit ?? 0) && !UNDOING.has(words[first - 1])) matches.push(match);
    }
    return matches;
  }

  /** Its own CUIs, and those of its heads: "congestive heart failure" is heart failure. */
  cuisOf([written, kind, own, isFinal]: Name): string[] {
    const words = written.split(" ");
    const cuis = [...own];
    for (let limit = isFinal ? 0 : words.length; limit > 0; limit--) {
      if (limit < words.length && !AFTER_HEAD.has(words[limit])) continue;
      const head = this.#endingAt(words, limit);
      if (!head) continue;
      // A score that lists conditions names none of them.
      if (kind === "other" || kind === head.name[1] || head.name[1] === "other") cuis.push(...this.cuisOf(head.name));
      limit = head.first;
    }
    return cuis;
  }

  /** The longest name that ends there and has fewer words than the whole. */
  #endingAt(words: readonly string[], limit: number): NameMatch | undefined {
    for (let first = limit < words.length ? 0 : 1; first < limit; first++) {
      const name = this.#names.get(words.slice(first, limit).join(""));
      if (name && !UNDOING.has(words[first - 1])) return { first, limit, name };
    }
    return undefined;
  }
}
