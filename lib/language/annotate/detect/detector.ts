import { FormMatcher, findKey } from "../../lexicon/form-trie.ts";
import { shortFormKey, singularOf } from "../../lexicon/short-form.ts";
import { CLIPPED, LABEL, type Model, ORDINARY, STARTS_FORM } from "../../model/model.ts";
import { ABSENT } from "../../text/int-table.ts";
import * as Id from "../../text/token-ids.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { AnnotatorSettings } from "../settings.ts";
import { type Form, Forms } from "./forms.ts";
import { Mention } from "./mention.ts";
import { Openings } from "./openings.ts";
import type { Priors } from "./priors.ts";
import { isAmongCapitals, isPartOfWord, opensDottedPair, RUNS_ON, signsOf } from "./spelling.ts";

const LONGEST_ACRONYM = 7;
const LONGEST_SUFFIX = 3;
/** Small letters that cannot be said: a word without its vowels, or an acronym. */
const UNSPEAKABLE = /^\p{L}?[b-df-hj-np-tv-xz]{3,7}$/u;

/** A bit for each kind of token and each state of STARTS_FORM and ORDINARY, which spares the scan its branches. */
const INTERESTS = Array.from({ length: 32 }, (_, at) => {
  const [kind, flags] = [at >> 2, at & 3];
  return Number(kind <= Id.UPPER ? flags !== ORDINARY : kind <= Id.NUMBER || (flags & STARTS_FORM) !== 0) << at;
}).reduce((bits, bit) => bits | bit);

const isOfInterest = (kind: number, flags: number): number => (INTERESTS >> (4 * kind + (flags & 3))) & 1;

/** No form that opens with a number goes on with one of these. */
const closesNumber = (id: number): boolean =>
  id === Id.COMMA || id === Id.FULL_STOP || id === Id.CLOSE_BRACKET || id === Id.SEMICOLON || id === Id.LINE_BREAK;

/** Proposes the spans that may be abbreviations. Whether they are is for the decision. */
export class Detector {
  readonly forms: Forms;
  readonly #model: Model;
  readonly #tokens: Tokens;
  readonly #matcher: FormMatcher;
  readonly #openings: Openings;

  constructor(model: Model, tokens: Tokens, settings: AnnotatorSettings = {}) {
    this.#model = model;
    this.#tokens = tokens;
    this.#matcher = new FormMatcher(model, tokens);
    this.forms = new Forms(model, settings);
    this.#openings = new Openings(model, tokens, this.forms);
  }

  /** A quick test that most tokens fail. */
  mayOpenSpan(token: number): boolean {
    const { id, kind, start, end } = this.#tokens;
    const flags = this.#model.wordFlags[id[token]];
    const type = kind[token];
    if (!isOfInterest(type, flags)) return id[token] === Id.SYMBOL;
    if (type <= Id.TITLE) return !(flags & STARTS_FORM && this.#openings.isPlain(token));
    if (type <= Id.MIXED) return true;
    return start[token + 1] === end[token] && !(type === Id.NUMBER && closesNumber(id[token + 1]));
  }

  /** The first token from `from` on that may open a span, or else the limit. */
  nextOpening(from: number): number {
    const { id, kind, limit } = this.#tokens;
    const flags = this.#model.wordFlags;
    for (let token = from; token < limit; token++) {
      const word = id[token];
      if (isOfInterest(kind[token], flags[word]) | Number(word === Id.SYMBOL) && this.mayOpenSpan(token)) return token;
    }
    return limit;
  }

  /** The longest span that starts at the token: a form of the lexicon, or else something that looks like one. */
  mentionAt(first: number): Mention | undefined {
    const tokens = this.#tokens;
    if (isPartOfWord(tokens, first) || opensDottedPair(tokens, first - 2)) return undefined;
    const word = this.#openings.aloneAt(first);
    if (word)
      return word.form ? this.#listed(word.form, first, first, word.written, word.priors) : this.#unlistedAt(first);
    const matcher = this.#matcher;
    matcher.matchAt(first);
    let isListed = false;
    for (let n = matcher.count - 1; n >= 0; n--) {
      const last = matcher.lastTokens[n];
      // `P.O` is no form within `P.O.W.H`.
      if (opensDottedPair(tokens, last)) continue;
      const mention = this.#listed(this.forms.get(matcher.forms[n]), first, last);
      if (mention && (n === 0 || !(mention.signs & RUNS_ON))) return this.#cutsNext(mention) ? undefined : mention;
      isListed ||= !mention;
    }
    return this.#pluralAt(first) ?? (isListed ? undefined : this.#unlistedAt(first));
  }

  /** The form of the lexicon that someone has marked, whatever its surroundings. */
  markedMention(first: number, key: string): Mention | undefined {
    const matcher = this.#matcher;
    matcher.matchAt(first);
    for (let n = matcher.count - 1; n >= 0; n--) {
      const last = matcher.lastTokens[n];
      if (shortFormKey(this.#tokens.slice(first, last)) === key)
        return this.#listed(this.forms.get(matcher.forms[n]), first, last);
    }
    return this.#pluralAt(first);
  }

  /** A span for which the lexicon has nothing. */
  unlistedMention(first: number, last: number): Mention {
    const tokens = this.#tokens;
    const flags = this.#model.wordFlags;
    const { form, priors } = this.forms.anyForm;
    const signs = signsOf(tokens, flags, first, last);
    const amongCapitals = tokens.kind[first] === Id.UPPER && isAmongCapitals(tokens, flags, first, last);
    return new Mention(first, last, tokens.slice(first, last), form, priors, signs, amongCapitals);
  }

  /** In `59y/o`, the form `59y` would cut `y/o` in two. */
  #cutsNext({ first, last }: Mention): boolean {
    const tokens = this.#tokens;
    if (tokens.kind[first] !== Id.NUMBER || last !== first + 1 || !tokens.isGlued(last + 1)) return false;
    const matcher = this.#matcher;
    matcher.matchAt(last);
    return matcher.count > 0 && matcher.lastTokens[matcher.count - 1] > last;
  }

  #pluralAt(token: number): Mention | undefined {
    if (this.#tokens.kind[token] !== Id.MIXED) return undefined;
    const singular = singularOf(this.#tokens.slice(token));
    const form = singular.length < this.#tokens.lengthOf(token) ? findKey(this.#model, shortFormKey(singular)) : ABSENT;
    return form === ABSENT ? undefined : this.#listed(this.forms.get(form), token, token, singular);
  }

  /** Nothing where the lexicon says that, written so, it is never an abbreviation. */
  #listed(form: Form, first: number, last: number, given?: string, known?: Priors | null): Mention | undefined {
    const tokens = this.#tokens;
    const flags = this.#model.wordFlags;
    const written = given ?? tokens.slice(first, last);
    const isOrdinary = first === last && (flags[tokens.id[first]] & ORDINARY) !== 0;
    const amongCapitals =
      first === last && tokens.kind[first] === Id.UPPER && isAmongCapitals(tokens, flags, first, last);
    let priors = amongCapitals ? this.forms.caselessPriorsOf(form, isOrdinary) : known;
    if (priors === undefined) priors = this.forms.priorsOf(form, written, isOrdinary);
    if (!priors) return undefined;
    const signs = signsOf(tokens, flags, first, last, form.valueDigits, priors.isOftenWord);
    return new Mention(first, last, written, form, priors, signs, amongCapitals);
  }

  #unlistedAt(first: number): Mention | undefined {
    const tokens = this.#tokens;
    let last = first;
    while (opensDottedPair(tokens, last)) last += 2;
    if (last > first) return this.unlistedMention(first, last);
    if (!this.#looksAbbreviated(first)) return undefined;
    const hasSuffix =
      tokens.kind[first] > Id.TITLE &&
      tokens.kind[first + 1] === Id.NUMBER &&
      tokens.isGlued(first + 1) &&
      tokens.lengthOf(first + 1) <= LONGEST_SUFFIX;
    return this.unlistedMention(first, hasSuffix ? first + 1 : first);
  }

  #looksAbbreviated(token: number): boolean {
    const tokens = this.#tokens;
    const flags = this.#model.wordFlags[tokens.id[token]];
    const length = tokens.lengthOf(token);
    if (tokens.kind[token] > Id.MIXED || flags & (ORDINARY | LABEL) || length < 2) return false;
    if (flags & CLIPPED) return !(tokens.id[token + 1] === Id.HYPHEN && tokens.isGlued(token + 2));
    if (length > LONGEST_ACRONYM) return false;
    if (tokens.kind[token] === Id.UPPER) return true;
    const written = tokens.slice(token);
    if (tokens.kind[token] !== Id.MIXED) return UNSPEAKABLE.test(written);
    return /[A-Z]{2}|[A-Z][a-z]{1,2}$/.test(written) && !/^[A-Z]{2}[a-z]{4}/.test(written);
  }
}
