import { singularOf } from "../../lexicon/short-form.ts";
import { NUMBER } from "../../text/token-ids.ts";
import { MARGIN, Tokens } from "../../text/tokens.ts";
import type { SiteRule } from "../settings.ts";

/** A meaning that the note or the site has given to a short form. */
export interface DefinedForm {
  shortForm: string;
  longForm: string;
  cui?: string;
  /** Where the note defines it; -1 for a site's rule. */
  start: number;
  /** The letters agree only loosely with the long form. */
  guess?: true;
}

export interface DefinedMention {
  defined: DefinedForm;
  last: number;
}

export const pinnedForms = (rules: readonly SiteRule[] = []): DefinedForm[] =>
  rules
    .filter((rule) => rule.action === "pin")
    .map(({ abbreviation, expansion, cui }) => ({ shortForm: abbreviation, longForm: expansion, cui, start: -1 }));

/** Finds the mentions of defined forms, which need not be in the lexicon. */
export class DefinedForms {
  /** By the text of the first token, then by the whole short form, in the order of the note. */
  readonly #byOpening = new Map<string, Map<string, DefinedForm[]>>();
  readonly #openingIds = new Set<number>();
  readonly #scratch: Tokens;

  constructor(vocabulary: Int32Array) {
    this.#scratch = new Tokens(vocabulary);
  }

  get isEmpty(): boolean {
    return this.#openingIds.size === 0;
  }

  replace(definitions: readonly DefinedForm[]): this {
    if (!this.isEmpty) {
      this.#byOpening.clear();
      this.#openingIds.clear();
    }
    for (const defined of definitions) {
      const singular = singularOf(defined.shortForm);
      for (const written of new Set([defined.shortForm, singular, `${singular}s`])) this.#add(written, defined);
    }
    return this;
  }

  /** The longest defined form at the token, in the last meaning given before it, or else the first. */
  mentionAt(tokens: Tokens, first: number): DefinedMention | undefined {
    if (!this.#openingIds.has(tokens.id[first])) return undefined;
    const start = tokens.start[first];
    let found: DefinedMention | undefined;
    for (const [written, meanings] of this.#byOpening.get(tokens.slice(first)) ?? []) {
      if (!tokens.text.startsWith(written, start)) continue;
      const last = tokens.tokenAt(start + written.length - 1);
      if (tokens.end[last] !== start + written.length || (found && found.last > last)) continue;
      const defined = meaningAt(meanings, start);
      const isHere = defined.start === start;
      const runsOn = tokens.kind[last + 1] <= NUMBER && tokens.isGlued(last + 1);
      // "left (L)" does not define the L of "2 L", nor "cluster of differentiation (CD)" all of "CD4".
      if (isHere || (!runsOn && (written.length > 1 || defined.start < 0) && isNotWord(written, defined)))
        found = { defined, last };
    }
    return found;
  }

  #add(written: string, defined: DefinedForm): void {
    const tokens = this.#scratch.read(written);
    this.#openingIds.add(tokens.id[MARGIN]);
    const forms = this.#byOpening.get(tokens.slice(MARGIN)) ?? new Map<string, DefinedForm[]>();
    this.#byOpening.set(tokens.slice(MARGIN), forms);
    const meanings = forms.get(written) ?? [];
    forms.set(written, meanings);
    meanings.push(defined);
  }
}

/** A plural that the note did not write is made only of capitals: `A` must not claim `As`. */
const isNotWord = (written: string, { shortForm }: DefinedForm): boolean =>
  written.length <= shortForm.length || singularOf(written) !== written;

function meaningAt(meanings: readonly DefinedForm[], offset: number): DefinedForm {
  let low = 0;
  let high = meanings.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (meanings[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return meanings[low];
}
