import { FormMatcher, findKey } from "../../lexicon/form-trie.ts";
import { shortFormKey, singularOf } from "../../lexicon/short-form.ts";
import { CONTINUES_FORM, type Model, ORDINARY } from "../../model/model.ts";
import { ABSENT } from "../../text/int-table.ts";
import * as Id from "../../text/token-ids.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { AnnotatorSettings } from "../settings.ts";
import { type Form, Forms, type Priors } from "./forms.ts";
import { isAmongCapitals, isInPostalCode, isPartOfName, isPartOfWord } from "./surroundings.ts";

/** Tokens that spell a short form of the lexicon. The scorer may yet find them to be a plain word. */
export interface Mention {
  first: number;
  last: number;
  /** Without a closing dot or a plural s. */
  written: string;
  form: Form;
  priors: Priors;
  isAmongCapitals: boolean;
}

/** More runs of letters and digits than this, with nothing between them, are an identifier. */
const LONGEST_CHAIN = 5;
const OFTEN_PLAIN = 0.2;

const isLetter = (tokens: Tokens, token: number): boolean =>
  tokens.kind[token] <= Id.MIXED && tokens.lengthOf(token) === 1;

const isDottedPair = (tokens: Tokens, left: number): boolean =>
  tokens.id[left + 1] === Id.FULL_STOP &&
  isLetter(tokens, left) &&
  isLetter(tokens, left + 2) &&
  tokens.end[left] + 1 === tokens.start[left + 2];

const joinsRun = (tokens: Tokens, token: number): boolean =>
  tokens.kind[token] <= Id.NUMBER && tokens.kind[token - 1] <= Id.NUMBER && tokens.isGlued(token);

export class Detector {
  readonly forms: Forms;
  /** After `mentionAt`: the lexicon knows the letters there, whether or not as an abbreviation. */
  isInLexicon = false;
  readonly #model: Model;
  readonly #tokens: Tokens;
  readonly #matcher: FormMatcher;
  /** By word id and kind (LOWER or TITLE): the length of the word, once it is found to be no short form by itself. */
  readonly #plainLengths: Uint8Array;

  constructor(model: Model, tokens: Tokens, settings: AnnotatorSettings = {}) {
    this.#model = model;
    this.#tokens = tokens;
    this.#matcher = new FormMatcher(model, tokens);
    this.forms = new Forms(model, settings);
    this.#plainLengths = new Uint8Array(2 * model.wordFlags.length);
  }

  /** A quick answer for a word in small letters, such as `the`, that `mentionAt` has already turned down. */
  isPlainWord(token: number): boolean {
    const { id, kind, start, end } = this.#tokens;
    if (this.#plainLengths[2 * id[token] + kind[token]] !== end[token] - start[token]) return false;
    const next = token + 1;
    if (start[next] === end[token]) return id[next] === Id.COMMA;
    return kind[next] <= Id.MIXED && !(this.#model.wordFlags[id[next]] & CONTINUES_FORM);
  }

  /** From now on `isPlainWord` holds for this word, if it is in small letters after the first. */
  passOver(token: number): void {
    const { id, kind, start, end } = this.#tokens;
    if (kind[token] > Id.TITLE || id[token] < Id.FIRST_WORD || end[token] - start[token] > 255) return;
    this.#plainLengths[2 * id[token] + kind[token]] = end[token] - start[token];
  }

  /** The longest mention that starts at the token. */
  mentionAt(first: number): Mention | undefined {
    const tokens = this.#tokens;
    const matcher = this.#matcher;
    matcher.matchAt(first);
    this.isInLexicon = false;
    let isPlain = true;
    for (let n = matcher.count - 1; n >= 0; n--) {
      const last = matcher.lastTokens[n];
      const mention = this.#withPriors(this.forms.get(matcher.forms[n]), first, last);
      if (!mention) this.isInLexicon = true;
      else if (this.#accepts(mention)) return mention;
      else isPlain = false;
    }
    if (isPlain) this.passOver(first);
    const plural = tokens.kind[first] === Id.MIXED ? this.#pluralAt(first) : undefined;
    return plural && this.#accepts(plural) ? plural : undefined;
  }

  /** A mention that someone has marked, whatever its surroundings. */
  markedMention(first: number, endsAt: (last: number) => boolean): Mention | undefined {
    const matcher = this.#matcher;
    matcher.matchAt(first);
    for (let n = matcher.count - 1; n >= 0; n--) {
      const last = matcher.lastTokens[n];
      if (endsAt(last)) return this.#withPriors(this.forms.get(matcher.forms[n]), first, last);
    }
    return this.#pluralAt(first);
  }

  #pluralAt(token: number): Mention | undefined {
    const singular = singularOf(this.#tokens.slice(token));
    const form = singular.length < this.#tokens.lengthOf(token) ? findKey(this.#model, shortFormKey(singular)) : ABSENT;
    return form !== ABSENT ? this.#withPriors(this.forms.get(form), token, token, singular) : undefined;
  }

  #accepts({ form, first, last, priors }: Mention): boolean {
    const tokens = this.#tokens;
    if (!this.#standsApart(form, first, last)) return false;
    this.isInLexicon = true;
    if (isPartOfWord(tokens, first) || isInPostalCode(tokens, first)) return false;
    const isUsual = priors.isListed && (form.plain < 0 || priors.chances[form.plain] < OFTEN_PLAIN);
    return !isPartOfName(tokens, this.#model.wordFlags, first, last, isUsual);
  }

  #withPriors(form: Form, first: number, last: number, singular?: string): Mention | undefined {
    const tokens = this.#tokens;
    const flags = this.#model.wordFlags;
    const isOrdinary = first === last && (flags[tokens.id[first]] & ORDINARY) !== 0;
    const amongCapitals =
      tokens.kind[first] === Id.UPPER && first === last && isAmongCapitals(tokens, flags, first, last);
    let priors: Priors | null;
    if (amongCapitals) priors = this.forms.caselessPriorsOf(form, isOrdinary);
    else if (first === last && tokens.kind[first] <= Id.UPPER)
      priors = this.forms.priorsByKind(form, tokens, first, isOrdinary);
    else priors = this.forms.priorsOf(form, singular ?? tokens.slice(first, last), isOrdinary);
    if (!priors) return undefined;
    return {
      first,
      last,
      written: singular ?? tokens.slice(first, last),
      form,
      priors,
      isAmongCapitals: amongCapitals,
    };
  }

  /** The match is not a piece of something longer: a dotted form, a code such as `CD117`, or an identifier. */
  #standsApart(form: Form, first: number, last: number): boolean {
    const tokens = this.#tokens;
    const { kind, id } = tokens;
    if (first === last && (isDottedPair(tokens, last) || isDottedPair(tokens, first - 2))) return false;
    let before = 0;
    let after = 0;
    while (before < LONGEST_CHAIN && joinsRun(tokens, first - before)) before++;
    while (after < LONGEST_CHAIN && joinsRun(tokens, last + 1 + after)) after++;
    if (before + after >= LONGEST_CHAIN) return false;
    // In `H5N1` the letter after the digit belongs to the code; in `x3wks` and `2x3cm` it is a unit.
    if (before >= 2 && kind[first] === Id.UPPER && kind[first - 2] === Id.UPPER && tokens.lengthOf(first) === 1)
      return false;
    if (after === 0) return true;
    if (kind[last + 1] !== Id.NUMBER) return true;
    const isMeasured = id[last + 1] === Id.DECIMAL || id[last + 2] === Id.PERCENT;
    const digits = tokens.lengthOf(last + 1);
    const isValue = digits >= (form.valueDigits ?? Infinity) && id[last + 1] !== Id.MANY_DIGITS;
    return isMeasured || isValue || (before > 0 && kind[first] === Id.LOWER);
  }
}
