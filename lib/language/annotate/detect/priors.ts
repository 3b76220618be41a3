import { findSense } from "../../lexicon/same-sense.ts";
import { shortFormKey, withoutDots } from "../../lexicon/short-form.ts";
import {
  type Blend,
  type FormRecord,
  type SenseRecord,
  SHORTCUT_CHANCE,
  THE_WORD,
  type Variant,
} from "../../model/model.ts";
import { foldText } from "../../text/characters.ts";
import type { AnnotatorSettings, Locale } from "../settings.ts";
import type { Frames } from "./frames.ts";
import { priorScores } from "./prior-scores.ts";

/** What priors are worked out from. */
export interface Listing extends FormRecord {
  /** The index of the sense "not an abbreviation", or -1. */
  plain: number;
  /** For each sense, 1 if it is British and −1 if it is American. Absent when none is either. */
  countries: number[] | undefined;
}

/** A model's shortcut, with the chances that it gives. */
interface Settling extends Frames {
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

/** Works out a form's priors under a site's settings. They are null where the form is no abbreviation. */
export class PriorMaker {
  readonly #blend: Blend;
  readonly #settings: AnnotatorSettings;
  readonly #bans: Map<string, { expansion: string }[]>;

  constructor(blend: Blend, settings: AnnotatorSettings) {
    this.#blend = blend;
    this.#settings = settings;
    const bans = (settings.rules ?? []).filter((rule) => rule.action === "forbid");
    this.#bans = Map.groupBy(bans, ({ abbreviation }) => shortFormKey(abbreviation));
  }

  ofAnyForm(form: Listing): Priors {
    return this.#priorsFrom(form, [1], form.unlisted, false);
  }

  ofVariant(form: Listing, variant: string, isOrdinary: boolean): Priors | null {
    const priors = this.#withShortcuts(form, variant, this.#workOut(form, variant, isOrdinary));
    if (priors && isMostlyInCapitals(form)) priors.capitals = isCapitals(variant) ? 1 : -1;
    return priors;
  }

  ofCaseless(form: Listing, isOrdinary: boolean): Priors | null {
    const isOnlyInCapitals = form.variants.every(({ written }) => isCapitals(written));
    const isWord = isOrdinary && form.plain < 0 && isOnlyInCapitals;
    const word = isWord ? UNLISTED_WORD.ordinary : undefined;
    return this.#withShortcuts(form, "", this.#finish(form, overall(form), form.unlisted, true, word));
  }

  /** The shortcuts were found without a site's settings, so they hold only where those change nothing. */
  #withShortcuts(form: Listing, variant: string, priors: Priors | null): Priors | null {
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

  #workOut(form: Listing, written: string, isOrdinary: boolean): Priors | null {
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

  #finish(form: Listing, listed: readonly number[], unlisted: number, isListed: boolean, word?: number): Priors | null {
    const isPlain = form.plain >= 0 && listed[form.plain] / listed.reduce((sum, chance) => sum + chance) > SURELY_PLAIN;
    // A plain form of several tokens, such as `x-ray` or `1st`, is still matched, so that its parts are not.
    if (isPlain && (form.senses.length > 1 || /^\p{L}+$/u.test(form.key))) return null;
    return this.#priorsFrom(form, listed, unlisted, isListed, word);
  }

  #priorsFrom(
    form: Listing,
    listed: readonly number[],
    unlisted: number,
    isListed: boolean,
    ordinary?: number,
  ): Priors {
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
    const scores = priorScores(chances, form.plain, this.#blend);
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

  #forbidden({ key, senses }: Listing): number[] {
    return this.#bans.get(key)?.map(({ expansion }) => findSense(senses, [expansion])) ?? [];
  }

  #localeFactor({ tags }: SenseRecord): number {
    const { locale } = this.#settings;
    const country = tags?.find((tag) => tag === "us" || tag === "uk");
    return locale && country ? LOCALE_FACTORS[locale][country] : 1;
  }
}

const isCapitals = (written: string): boolean => written === written.toUpperCase();

/** Look-alike characters, such as the two micro signs, made one, as the tokenizer makes them. Case is kept. */
export const typedPlainly = (written: string): string =>
  !/[^ -~]/.test(written)
    ? written
    : written.replace(/[^ -~]/g, (sign) =>
        sign === sign.toLowerCase() ? foldText(sign) : foldText(sign).toUpperCase(),
      );

const lessPlain = ({ plain }: Listing, chances: readonly number[], times: number): number[] =>
  chances.map((chance, n) => (n === plain ? chance / times : chance));

function isMostlyInCapitals({ key, variants, plain }: Listing): boolean {
  const abbreviated = ({ share, priors }: Variant): number => share * (1 - (priors[plain] ?? 0));
  const balance = variants.reduce(
    (sum, variant) => sum + (isCapitals(variant.written) ? 1 : -2) * abbreviated(variant),
    0,
  );
  return key.length > 1 && balance > 0;
}

/** The chance of each sense over all the ways in which the form is written. */
function overall({ senses, variants }: FormRecord): number[] {
  return senses.map((_, n) => variants.reduce((sum, { share, priors }) => sum + share * priors[n], 0));
}
