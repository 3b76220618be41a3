import { conceptOf } from "../../lexicon/concepts.ts";
import { wordingKey } from "../../lexicon/wording.ts";
import { CLIPPED, type Model } from "../../model/model.ts";
import { TITLE } from "../../text/token-ids.ts";
import type { Reading } from "../abbreviation.ts";
import type { Mention } from "../detect/mention.ts";
import type { Reader } from "../reader.ts";
import { completeClipping, restoreVowels } from "./clippings.ts";
import { splitCompound } from "./compounds.ts";
import { findInitialPhrases } from "./initial-phrases.ts";

/** A note with more unknown forms than this is a list of codes, whose initials are not worth a search each. */
const MOST_SEARCHES = 200;
/** How many tokens on each side are searched for a phrase, which keeps a long note linear. */
const PHRASE_REACH = 1500;
const GUESSABLE = /^\p{L}{2,16}$/u;
const MOST_GUESSES = 4;
/** Guesses share this confidence, so that none reaches a sensible threshold for `resolved`. */
const GUESS_CONFIDENCE = 0.5;

/** Guesses at what a writer made up: initials, a clipped word, a word without its vowels, or forms glued together. */
export class Guesser {
  readonly #model: Model;
  readonly #reader: Pick<Reader, "note" | "detector">;
  readonly #guesses = new Map<string, Reading[]>();

  constructor(model: Model, reader: Pick<Reader, "note" | "detector">) {
    this.#model = model;
    this.#reader = reader;
  }

  /** For each new note. */
  restart(): void {
    if (this.#guesses.size > 0) this.#guesses.clear();
  }

  /** Best first. */
  guessesAt({ first, last }: Mention): Reading[] {
    const written = this.#reader.note.tokens.slice(first, last).replaceAll(".", "");
    let guesses = this.#guesses.get(written);
    if (!guesses && this.#guesses.size < MOST_SEARCHES && GUESSABLE.test(written)) {
      guesses = this.#search(first, written)
        .slice(0, MOST_GUESSES)
        .map(({ expansion, confidence }) => ({
          expansion,
          cui: conceptOf(this.#model.concepts, wordingKey(expansion)),
          confidence: GUESS_CONFIDENCE * confidence,
        }));
      this.#guesses.set(written, guesses);
    }
    return guesses ?? [];
  }

  #search(token: number, written: string): Reading[] {
    const model = this.#model;
    const { note, detector } = this.#reader;
    const { tokens } = note;
    const isWord = tokens.kind[token] <= TITLE || /^[A-Z]{5,}$/.test(written);
    if (isWord && model.wordFlags[tokens.id[token]] & CLIPPED)
      return completeClipping(model, written.toLowerCase(), note, token);
    const phrases = findInitialPhrases(model, tokens, written, token - PHRASE_REACH, token + PHRASE_REACH);
    if (phrases.length > 0) return phrases;
    const compound = splitCompound(model, detector.forms, written);
    if (compound) return [{ expansion: compound, confidence: 1 }];
    return isWord && written.length > 3 ? restoreVowels(model, written.toLowerCase(), note, token) : [];
  }
}
