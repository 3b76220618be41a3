import { findKey } from "../../lexicon/form-trie.ts";
import { PLAIN_WORD } from "../../lexicon/lexicon.ts";
import { findSense } from "../../lexicon/same-sense.ts";
import { ANY_NUMBER, shortFormKey, withoutDots } from "../../lexicon/short-form.ts";
import {
  type FormRecord,
  type Model,
  readFormRecord,
  type SenseRecord,
  SHORTCUT_CHANCE,
  THE_WORD,
  type Variant,
} from "../../model/model.ts";
import { foldText } from "../../text/characters.ts";
import { ABSENT } from "../../text/int-table.ts";
import { remembering } from "../../text/remembering.ts";
import type { AnnotatorSettings, Locale } from "../settings.ts";
import type { Frames } from "./frames.ts";
import { priorScores } from "./prior-scores.ts";

/** A model's shortcut, with the chances that it gives. */
export interface Settling extends Frames {
  candidate: number;
  lead: number;
  chances: number[];
  next: Settling | undefined;
}

/** The chances of a form's candidates before any context is read. */
export interface Priors {
  chances: number[];
  /** What they count for, and the same with each sense's bias, which the scorer starts from. */
  scores: number[];
  start: number[];
  favourite: number;
  /**
   * The candidate "not an abbreviation". It is the form's own plain word only where that is written so: the company
   * that `us` keeps says nothing of `US`. Otherwise it follows the unlisted sense.
   */
  word: number;
  isOftenWord: boolean;
  /** The sense that no context could outweigh, if there is one. */
  certain: number | undefined;
  /** The lexicon has the form written in just this way. */
  isListed: boolean;
  /** For a form that is mostly abbreviated in capitals: 1 when it is written so, −1 in small letters. Otherwise 0. */
  capitals: number;
  variant: string;
  shortcut: Settling | undefined;
}

export interface Form extends FormRecord {
  index: number;
  /** The number in the model of its first sense, and how many it has. */
  firstSense: number;
  count: number;
  /** The index of the sense "not an abbreviation", or -1. */
  plain: number;
  /** Of all its senses. */
  labels: number;
  isGenerative: boolean;
  isSlashed: boolean;
  /** For each sense, 1 if it is British and −1 if it is American. Absent when none is either. */
  countries: number[] | undefined;
  /** By written variant; `null` where it is no abbreviation. */
  known: Map<string, Priors | null>;
  /** For text written in capitals, where case says nothing. */
  caseless?: Priors | null;
}

/** The lexicon's priors are for notes of which a fifth are British. */
const LOCALE_FACTORS: Record<Locale, { us: number; uk: number }> = {
  US: { us: 1, uk: 0.2 },
  UK: { us: 0.1, uk: 8 },
};
const LEAST_CHANCE = 0.0005;
const CERTAIN = 0.997;
const OFTEN_A_WORD = 0.2;
const SURELY_PLAIN = 0.998;
const LEAST_OWN_WORD = 0.0075;
const SELDOM_PLAIN = 0.45;
/** Of a form that lists no plain word: its chance beside that of an unlisted sense, and if the corpus knows the word. */
const UNLISTED_WORD = { share: 0.2, ordinary: 0.9 };
/** How likely an unlisted meaning is when the case is not one that the lexicon lists. */
const UNLISTED_IN_OTHER_CASE = 0.1;

/** The record of `anyForm`, with a key that no text has. A model may hold it with weights. */
export const ANY_FORM: FormRecord = {
  key: " ",
  senses: [{ expansion: PLAIN_WORD, bias: 0, scale: 0, samples: 0 }],
  variants: [{ written: " ", share: 1, priors: [1] }],
  unlisted: 0.5,
};

/** Decodes the model's forms as they are met, and works out their priors under a site's settings. */
export class Forms {
  readonly #model: Model;
  readonly #settings: AnnotatorSettings;
  readonly #forms: (Form | undefined)[];
  readonly #bans: Map<string, { expansion: string }[]>;
  /** Stands for every form that the lexicon lacks. */
  readonly anyForm: { form: Form; priors: Priors };

  constructor(model: Model, settings: AnnotatorSettings) {
    this.#model = model;
    this.#settings = settings;
    this.#forms = new Array(model.firstSense.length);
    const bans = (settings.rules ?? []).filter((rule) => rule.action === "forbid");
    this.#bans = Map.groupBy(bans, ({ abbreviation }) => shortFormKey(abbreviation));
    const index = findKey(model, ANY_FORM.key);
    const form = index === ABSENT ? decode(ANY_FORM, index, model) : this.get(index);
    this.anyForm = { form, priors: this.#priorsFrom(form, [1], form.unlisted, false) };
  }

  get(index: number): Form {
    this.#forms[index] ??= decode(readFormRecord(this.#model, index), index, this.#model);
    return this.#forms[index];
  }

  /** `isOrdinary`: the corpus knows these letters as a word. */
  priorsOf(form: Form, written: string, isOrdinary: boolean): Priors | null {
    const known = form.known.get(written);
    if (known !== undefined) return known;
    const plain = NOT_ASCII.test(written) ? typedPlainly(written) : written;
    const variant = form.isGenerative ? withAnyNumber(plain) : plain;
    let priors = form.known.get(variant);
    if (priors === undefined) {
      priors = this.#withShortcuts(form, variant, this.#workOut(form, variant, isOrdinary));
      if (priors && isMostlyInCapitals(form)) priors.capitals = isCapitals(variant) ? 1 : -1;
      form.known.set(variant, priors);
    }
    return priors;
  }

  caselessPriorsOf(form: Form, isOrdinary: boolean): Priors | null {
    if (form.caseless === undefined) {
      const isOnlyInCapitals = form.variants.every(({ written }) => isCapitals(written));
      const isWord = isOrdinary && form.plain < 0 && isOnlyInCapitals;
      const word = isWord ? UNLISTED_WORD.ordinary : undefined;
      form.caseless = this.#withShortcuts(form, "", this.#finish(form, overall(form), form.unlisted, true, word));
    }
    return form.caseless;
  }

  /** The shortcuts were found without a site's settings, so they hold only where those change nothing. */
  #withShortcuts(form: Form, variant: string, priors: Priors | null): Priors | null {
    if (!priors) return null;
    priors.variant = variant;
    const isChanged = this.#bans.has(form.key) || (this.#settings.locale && form.countries);
    const shortcuts = form.shortcuts && Object.hasOwn(form.shortcuts, variant) ? form.shortcuts[variant] : [];
    for (const { candidate: given, lead, frames } of shortcuts.toReversed()) {
      if (given !== THE_WORD && isChanged) continue;
      const candidate = given === THE_WORD ? priors.word : given;
      const rest = (1 - SHORTCUT_CHANCE) / (1 - priors.chances[candidate]);
      const chances = priors.chances.map((chance, n) => (n === candidate ? SHORTCUT_CHANCE : chance * rest));
      priors.shortcut = { candidate, low: frames[0], high: frames[1], chances, next: priors.shortcut, lead };
    }
    return priors;
  }

  #workOut(form: Form, written: string, isOrdinary: boolean): Priors | null {
    const find = (text: string): number[] | undefined =>
      form.variants.find((v) => typedPlainly(v.written) === text)?.priors;
    const exact = find(written);
    // A variant in capitals lists the plain word mostly for text in capitals, which has priors of its own.
    const standsOut = exact && isCapitals(written) && written.length > 1 && exact[form.plain] < SELDOM_PLAIN;
    if (exact) return this.#finish(form, standsOut ? lessPlain(form, exact, 20) : exact, form.unlisted, true);
    const bare = withoutDots(written);
    const lower = bare.toLowerCase();
    const undotted = find(bare) ?? form.variants.find((v) => withoutDots(v.written) === bare)?.priors;
    if (bare !== written) {
      // No plain word has a dot inside it.
      return this.#finish(form, lessPlain(form, undotted ?? overall(form), 1e4), form.unlisted, true);
    }
    const near = undotted ?? (isCapitals(bare) ? undefined : find(lower));
    if (near) return this.#finish(form, near, form.unlisted, Boolean(undotted));
    const unlisted = Math.max(form.unlisted, bare.length <= 3 ? UNLISTED_IN_OTHER_CASE : 0);
    if (isCapitals(bare)) return this.#finish(form, lessPlain(form, overall(form), 20), unlisted, false);
    if (isOrdinary && bare.slice(1) === lower.slice(1)) return null;
    return this.#finish(form, overall(form), unlisted, false);
  }

  #finish(form: Form, listed: readonly number[], unlisted: number, isListed: boolean, word?: number): Priors | null {
    const isPlain = form.plain >= 0 && listed[form.plain] / listed.reduce((sum, chance) => sum + chance) > SURELY_PLAIN;
    // A plain form of several tokens, such as `x-ray` or `1st`, is still matched, so that its parts are not.
    if (isPlain && (form.senses.length > 1 || /^\p{L}+$/u.test(form.key))) return null;
    return this.#priorsFrom(form, listed, unlisted, isListed, word);
  }

  #priorsFrom(form: Form, listed: readonly number[], unlisted: number, isListed: boolean, ordinary?: number): Priors {
    const forbidden = this.#forbidden(form);
    const plainShare = (listed[form.plain] ?? 0) / listed.reduce((sum, chance) => sum + chance);
    const isOwnWord = plainShare >= LEAST_OWN_WORD;
    const weights = listed.map((chance, n) =>
      forbidden.includes(n) || (n === form.plain && !isOwnWord)
        ? 0
        : this.#localeFactor(form.senses[n]) * Math.max(chance, LEAST_CHANCE),
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    const otherWord = isOwnWord ? 0 : (ordinary ?? UNLISTED_WORD.share * unlisted + (plainShare || 0));
    const senses = [...weights.map((weight) => ((1 - unlisted) * weight) / (total || 1)), total ? unlisted : 1];
    const chances = [...senses.map((chance) => chance * (1 - otherWord)), otherWord];
    const word = isOwnWord ? form.plain : chances.length - 1;
    const favourite = chances.indexOf(Math.max(...chances));
    const certain = chances[favourite] >= CERTAIN ? favourite : undefined;
    const scores = priorScores(chances, form.plain, this.#model.blend);
    const start = scores.map((score, n) => score + (form.senses[n]?.bias ?? 0));
    return {
      certain,
      shortcut: undefined,
      word,
      isOftenWord: chances[word] >= OFTEN_A_WORD,
      chances,
      scores,
      start,
      isListed,
      capitals: 0,
      favourite,
      variant: "",
    };
  }

  #forbidden({ key, senses }: Form): number[] {
    return this.#bans.get(key)?.map(({ expansion }) => findSense(senses, [expansion])) ?? [];
  }

  #localeFactor({ tags }: SenseRecord): number {
    const { locale } = this.#settings;
    const country = tags?.find((tag) => tag === "us" || tag === "uk");
    return locale && country ? LOCALE_FACTORS[locale][country] : 1;
  }
}

function decode(
  { key, senses, variants, unlisted, errorProne, valueDigits, shortcuts }: FormRecord,
  index: number,
  { firstSense }: Model,
): Form {
  const plain = senses.findIndex(({ expansion }) => expansion === PLAIN_WORD);
  // What every mention reads comes first.
  return {
    index,
    firstSense: firstSense[index === ABSENT ? firstSense.length - 1 : index],
    count: senses.length,
    plain,
    valueDigits,
    errorProne,
    senses: senses.map(withEveryField),
    isGenerative: key.includes(ANY_NUMBER),
    isSlashed: /^[a-z]+(?:\/[a-z]+)+$/.test(key),
    countries: countriesOf(senses),
    labels: senses.reduce((sum, { labels = 0 }) => sum + labels, 0),
    known: new Map(),
    caseless: undefined,
    key,
    variants,
    unlisted,
    shortcuts,
  };
}

const NOT_ASCII = /[^ -~]/;

const withAnyNumber = remembering((written) => written.replace(/\d+/g, ANY_NUMBER));

const isCapitals = (written: string): boolean => written === written.toUpperCase();

/** Look-alike characters, such as the two micro signs, made one, as the tokenizer makes them. Case is kept. */
const typedPlainly = (written: string): string =>
  written.replace(/[^ -~]/g, (sign) => (sign === sign.toLowerCase() ? foldText(sign) : foldText(sign).toUpperCase()));

const lessPlain = ({ plain }: Form, chances: readonly number[], times: number): number[] =>
  chances.map((chance, n) => (n === plain ? chance / times : chance));

function isMostlyInCapitals({ key, variants, plain }: Form): boolean {
  const abbreviated = ({ share, priors }: Variant): number => share * (1 - (priors[plain] ?? 0));
  const balance = variants.reduce(
    (sum, variant) => sum + (isCapitals(variant.written) ? 1 : -2) * abbreviated(variant),
    0,
  );
  return key.length > 1 && balance > 0;
}

function countriesOf(senses: readonly SenseRecord[]): number[] | undefined {
  const countries = senses.map(({ tags = [] }) => Number(tags.includes("uk")) - Number(tags.includes("us")));
  return countries.some(Boolean) ? countries : undefined;
}

/** One object shape keeps reading fast. The annotator fills in the codes. */
function withEveryField({
  expansion,
  cui,
  tags,
  longForms,
  bias,
  scale,
  samples,
  labels,
}: SenseRecord): SenseRecord & { codes: undefined } {
  return { expansion, cui, codes: undefined, tags, longForms, bias, scale, samples, labels };
}

/** The chance of each sense over all the ways in which the form is written. */
function overall({ senses, variants }: FormRecord): number[] {
  return senses.map((_, n) => variants.reduce((sum, { share, priors }) => sum + share * priors[n], 0));
}
