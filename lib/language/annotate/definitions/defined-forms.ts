import { singularOf } from "../../lexicon/short-form.ts";
import { countBelow } from "../../text/count-below.ts";
import { NUMBER } from "../../text/token-ids.ts";
import { MARGIN, Tokens } from "../../text/tokens.ts";
import type { Definition } from "./find.ts";

export interface DefinedMention {
  defined: Definition;
  last: number;
}

/** Finds the mentions of defined forms, which need not be in the lexicon. */
export class DefinedForms {
  /** By the short form as it is written, in the order of the note. */
  readonly #meanings = new Map<string, Definition[]>();
  /** By the text of a first token, the lengths of the forms that it opens. Those are few, however many the forms. */
  readonly #lengths = new Map<string, Set<number>>();
  readonly #openingIds = new Set<number>();
  /** A bit for the low five bits of each of those ids, which turns most tokens away at once. */
  #sieve = 0;
  readonly #scratch: Tokens;

  constructor(vocabulary: Int32Array) {
    this.#scratch = new Tokens(vocabulary);
  }

  get isEmpty(): boolean {
    return this.#openingIds.size === 0;
  }

  replace(definitions: readonly Definition[]): this {
    if (!this.isEmpty) {
      this.#meanings.clear();
      this.#lengths.clear();
      this.#openingIds.clear();
      this.#sieve = 0;
    }
    for (const defined of definitions) {
      const singular = singularOf(defined.shortForm);
      for (const written of new Set([defined.shortForm, singular, `${singular}s`])) this.#add(written, defined);
    }
    return this;
  }

  /** The longest defined form at the token, in the last meaning given before it, or else the first. */
  mentionAt(tokens: Tokens, first: number): DefinedMention | undefined {
    const id = tokens.id[first];
    return this.#sieve & (1 << id) && this.#openingIds.has(id) ? this.#longestAt(tokens, first) : undefined;
  }

  #longestAt(tokens: Tokens, first: number): DefinedMention | undefined {
    const start = tokens.start[first];
    let found: DefinedMention | undefined;
    for (const length of this.#lengths.get(tokens.slice(first)) ?? []) {
      const written = tokens.text.slice(start, start + length);
      const meanings = this.#meanings.get(written);
      if (!meanings) continue;
      const last = tokens.tokenAt(start + written.length - 1);
      if (tokens.end[last] !== start + written.length || (found && found.last > last)) continue;
      const defined = meaningAt(meanings, start);
      const isHere = defined.start === start;
      const runsOn = tokens.kind[last + 1] <= NUMBER && tokens.isGlued(last + 1);
      // "left (L)" does not define the L of "2 L", nor "cluster of differentiation (CD)" all of "CD4".
      if (isHere || (!runsOn && written.length > 1 && isNotWord(written, defined))) found = { defined, last };
    }
    return found;
  }

  #add(written: string, defined: Definition): void {
    const tokens = this.#scratch.read(written);
    this.#openingIds.add(tokens.id[MARGIN]);
    this.#sieve |= 1 << tokens.id[MARGIN];
    this.#lengths.getOrInsert(tokens.slice(MARGIN), new Set()).add(written.length);
    this.#meanings.getOrInsert(written, []).push(defined);
  }
}

/** A plural that the note did not write is made only of capitals: `A` must not claim `As`. */
const isNotWord = (written: string, { shortForm }: Definition): boolean =>
  written.length <= shortForm.length || singularOf(written) !== written;

function meaningAt(meanings: readonly Definition[], offset: number): Definition {
  const given = countBelow(meanings.length, (at) => meanings[at].start <= offset);
  return meanings[Math.max(0, given - 1)];
}
