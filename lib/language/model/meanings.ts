import { FIRST_WORD, UNSEEN_WORD } from "../text/token-ids.ts";
import { MARGIN, type Tokens } from "../text/tokens.ts";

/** So many words of an expansion stand for it in the context of other mentions. */
export const MEANING_WORDS = 2;

/** An expansion as word ids. */
export interface Meaning {
  /** Its most telling words, the rarest first. */
  words: number[];
  head: number;
  /** All its words, the rarest first, and their summed IDF. */
  phrase: number[];
  rarity: number;
}

/** The later tokens of a form such as `c/o`, whose first token has the meaning. */
export const NO_MEANING: Meaning = { words: [], head: UNSEEN_WORD, phrase: [], rarity: 0 };

const LEAST_PHRASE_IDF = 0.7;

export function meaningOf(expansion: string, scratch: Tokens, idf: Float32Array): Meaning {
  const { id, limit } = scratch.read(expansion);
  const ids = [...new Set(id.subarray(MARGIN, limit))].filter((word) => word >= FIRST_WORD);
  ids.sort((a, b) => idf[b] - idf[a]);
  const phrase = ids.filter((word) => idf[word] >= LEAST_PHRASE_IDF);
  const rarity = phrase.reduce((sum, word) => sum + idf[word], 0);
  return { words: ids.slice(0, MEANING_WORDS), head: ids[0] ?? UNSEEN_WORD, phrase, rarity };
}
