import { conceptOf } from "../lexicon/concepts.ts";
import { wordingKey } from "../lexicon/wording.ts";
import { CLIPPED, LABEL, type Model, ORDINARY } from "../model/model.ts";
import * as Id from "../text/token-ids.ts";
import type { Tokens } from "../text/tokens.ts";
import type { Reading } from "./abbreviation.ts";
import { completeClipping } from "./clippings.ts";
import {
  followsHonorific,
  isAmongCapitals,
  isInPostalCode,
  isPartOfName,
  isPartOfWord,
} from "./detect/surroundings.ts";
import { findInitialPhrases } from "./initial-phrases.ts";
import type { Note } from "./score/note.ts";

/** Something that looks like an abbreviation and is not in the lexicon, with any guesses at it, best first. */
export interface Unseen {
  last: number;
  guesses: Reading[];
}

const LONGEST_ACRONYM = 7;
/** A note with more unknown forms than this is a list of codes, whose initials are not worth a search each. */
const MOST_SEARCHES = 200;
/** How many tokens on each side are searched for a phrase, which keeps a long note linear. */
const PHRASE_REACH = 1500;
const MOST_GUESSES = 4;
/** Guesses share this confidence, so that none reaches a sensible threshold for `resolved`. */
const GUESS_CONFIDENCE = 0.5;

const asGuesses = ({ concepts }: Model, readings: readonly Reading[]): Reading[] =>
  readings.slice(0, MOST_GUESSES).map(({ expansion, confidence }) => ({
    expansion,
    cui: conceptOf(concepts, wordingKey(expansion)),
    confidence: GUESS_CONFIDENCE * confidence,
  }));

export class UnseenFinder {
  readonly #model: Model;
  readonly #note: Note;
  readonly #guesses = new Map<string, Reading[]>();

  constructor(model: Model, note: Note) {
    this.#model = model;
    this.#note = note;
  }

  restart(): void {
    if (this.#guesses.size > 0) this.#guesses.clear();
  }

  unseenAt(token: number): Unseen | undefined {
    const { tokens } = this.#note;
    const flags = this.#model.wordFlags[tokens.id[token]];
    if (tokens.kind[token] > Id.MIXED || flags & (ORDINARY | LABEL)) return undefined;
    if (tokens.kind[token] <= Id.TITLE) return flags & CLIPPED ? this.#clippingAt(token) : undefined;
    if (!this.#looksLikeAcronym(tokens, token)) return undefined;
    const last = tokens.kind[token + 1] === Id.NUMBER && tokens.isGlued(token + 1) ? token + 1 : token;
    const runsOn = tokens.kind[last + 1] <= Id.NUMBER && tokens.isGlued(last + 1);
    if (last > token && (tokens.lengthOf(last) > 3 || runsOn)) return undefined;
    return { last, guesses: last === token ? this.#guessesAt(token) : [] };
  }

  #looksLikeAcronym(tokens: Tokens, token: number): boolean {
    const flags = this.#model.wordFlags;
    const length = tokens.lengthOf(token);
    if (length < 2 || length > LONGEST_ACRONYM) return false;
    if (
      tokens.kind[token - 2] <= Id.MIXED &&
      tokens.isGlued(token - 1) &&
      tokens.isGlued(token) &&
      tokens.kind[token - 1] === Id.NUMBER
    )
      return false;
    if (isPartOfWord(tokens, token) || followsHonorific(tokens, flags, token) || isInPostalCode(tokens, token))
      return false;
    const written = tokens.slice(token);
    if (tokens.kind[token] === Id.MIXED) return /[A-Z]{2}/.test(written) && !/^[A-Z]{2}[a-z]{3}/.test(written);
    const isSpeakable = length > 3 && /[AEIOUY]/.test(written);
    if (isSpeakable && length > 5 && tokens.id[token] === Id.UNSEEN_WORD) return false;
    return !(isSpeakable && isAmongCapitals(tokens, flags, token, token));
  }

  #clippingAt(token: number): Unseen | undefined {
    const { tokens } = this.#note;
    const flags = this.#model.wordFlags;
    const isHyphenated = tokens.id[token + 1] === Id.HYPHEN && tokens.isGlued(token + 2);
    if (isHyphenated || isPartOfWord(tokens, token) || isPartOfName(tokens, flags, token, token, false))
      return undefined;
    // In the middle of a sentence, a capital shows a name.
    if (tokens.kind[token] === Id.TITLE && tokens.kind[token - 1] <= Id.TITLE) return undefined;
    const guesses = this.#guessesAt(token);
    return guesses.length > 0 ? { last: token, guesses } : undefined;
  }

  #guessesAt(token: number): Reading[] {
    const { tokens } = this.#note;
    const written = tokens.slice(token);
    let guesses = this.#guesses.get(written);
    if (!guesses && this.#guesses.size < MOST_SEARCHES) {
      guesses = asGuesses(
        this.#model,
        this.#model.wordFlags[tokens.id[token]] & CLIPPED && !/^[A-Z]{1,4}s?$/.test(written)
          ? completeClipping(this.#model, written.toLowerCase(), this.#note.topicAt(token))
          : findInitialPhrases(this.#model, tokens, written, token - PHRASE_REACH, token + PHRASE_REACH),
      );
      this.#guesses.set(written, guesses);
    }
    return guesses ?? [];
  }
}
