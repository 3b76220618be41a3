import { ABSENT, extendHash, HASH_SEED, lookUp, packTable, unpackTable } from "./int-table.ts";
import { APOSTROPHE, COMMA, HYPHEN, NUMBER, SLASH } from "./token-ids.ts";
import { MARGIN, type Tokens } from "./tokens.ts";

// A phrase is known by the hash of its word ids, so case, a plural s, a possessive and joining marks do not matter.

const CONTINUES = 1;
const COMPLETE = 2;

const extendPhrase = (hash: number, id: number): number => extendHash(hash ^ (hash >>> 15), id);

function nextWord(tokens: Tokens, token: number): number {
  const id = tokens.id[token + 1];
  if (id === APOSTROPHE) return tokens.lengthOf(token + 2) === 1 && tokens.isGlued(token + 2) ? token + 3 : token + 2;
  return id === HYPHEN || id === SLASH || id === COMMA ? token + 2 : token + 1;
}

/** The hashes of each beginning of the phrase that `tokens` holds. The last is the phrase's own. */
export function phrasePrefixes(tokens: Tokens): number[] {
  const hashes: number[] = [];
  for (let token = MARGIN; token < tokens.limit; token = nextWord(tokens, token)) {
    hashes.push(extendPhrase(hashes.at(-1) ?? HASH_SEED, tokens.id[token]));
  }
  return hashes;
}

/** The table also holds the phrases of `existing`. */
export function packPhrases(phrases: Iterable<readonly number[]>, existing: Int32Array = new Int32Array()): Int32Array {
  const flags = unpackTable(existing);
  for (const hashes of phrases) {
    for (const [n, hash] of hashes.entries()) {
      flags.set(hash, (flags.get(hash) ?? 0) | (n === hashes.length - 1 ? COMPLETE : CONTINUES));
    }
  }
  return packTable(flags);
}

export type PhraseVisitor = (hash: number, first: number, last: number) => void;

/** Visits every phrase of the table that starts at the token, shortest first. */
export function visitPhrasesAt(tokens: Tokens, table: Int32Array, first: number, visit: PhraseVisitor): void {
  let hash = HASH_SEED;
  for (let token = first; token < tokens.limit; token = nextWord(tokens, token)) {
    hash = extendPhrase(hash, tokens.id[token]);
    const flags = lookUp(table, hash);
    if (flags === ABSENT) return;
    if (flags & COMPLETE) visit(hash, first, token);
    if (!(flags & CONTINUES)) return;
  }
}

/** Visits every phrase of the table in the text, in one pass. */
export function visitPhrases(tokens: Tokens, table: Int32Array, visit: PhraseVisitor): void {
  for (let first = MARGIN; first < tokens.limit; first++) {
    if (tokens.kind[first] <= NUMBER) visitPhrasesAt(tokens, table, first, visit);
  }
}

/** The hash of the phrase that the tokens from `first` up to `limit` spell. */
export function phraseHash(tokens: Tokens, first: number = MARGIN, limit: number = tokens.limit): number {
  let hash = HASH_SEED;
  for (let token = first; token < limit; token = nextWord(tokens, token)) hash = extendPhrase(hash, tokens.id[token]);
  return hash;
}
