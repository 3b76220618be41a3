import { Forms } from "../../../language/annotate/detect/forms.ts";
import { conceptOf } from "../../../language/lexicon/concepts.ts";
import { FormMatcher } from "../../../language/lexicon/form-trie.ts";
import { type LexiconEntry, PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import { fillNumbers, shortFormKey, withoutDots } from "../../../language/lexicon/short-form.ts";
import type { SiteEntry } from "../../../language/lexicon/site-lexicon.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import {
  addWeights,
  type Draft,
  type DraftForm,
  type DraftSense,
  type SenseWeights,
} from "../../../language/model/draft.ts";
import { type Model, ORDINARY, THE_WORD, type Variant } from "../../../language/model/model.ts";
import { MOST_SENSES } from "../../../language/model/sparse-weights.ts";
import { packPhrases, phraseHash, phrasePrefixes } from "../../../language/text/phrases.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import { draftSense, isPlain, needsContext, spaceFor, UNLISTED } from "../draft-lexicon.ts";
import { Profiler } from "../profile.ts";
import { blendProfile } from "../sample-kinds.ts";
import { writtenSample } from "../samples.ts";

/** The share of a form's mentions that a newly listed way of writing it is taken to have. */
const NEW_SHARE = { word: 0.9, abbreviation: 0.2 };
/**
 * What the prior of an unlisted sense is divided by when a form loses its shortcuts, or gets its first rival. Mentions
 * that were sure without being weighed are weighed from then on, and must not fall into doubt for that alone.
 */
const WAS_SURE = { byShortcut: 10, always: 100 };

function entryOf({ abbreviation, expansion, cui, cues = [] }: SiteEntry): LexiconEntry {
  const phrases = expansion === PLAIN_WORD ? [] : [expansion];
  return {
    key: shortFormKey(abbreviation),
    priors: new Map(),
    expansion,
    cui,
    phrases,
    contexts: cues,
    tags: [],
    sources: [],
  };
}

/** Moves a share of a variant's priors to the senses in proportion to `weights`. */
export function shiftPriors(variant: Variant, weights: readonly number[], share: number): void {
  const total = weights.reduce((sum, weight) => sum + weight);
  const moved = variant.priors.some(Boolean) ? share : 1;
  variant.priors = variant.priors.map((prior, n) => (1 - moved) * prior + (moved * weights[n]) / total);
}

/** What the site teaches may overturn a shortcut, unless that is for an everyday word that is written otherwise. */
function dropShortcuts(form: DraftForm, written: string): void {
  if (!form.shortcuts) return;
  const all = Object.entries(form.shortcuts);
  if (all.some(([, shortcuts]) => shortcuts.some(({ candidate }) => candidate !== THE_WORD)))
    form.unlisted /= WAS_SURE.byShortcut;
  form.shortcuts = Object.fromEntries(
    all
      .filter(([variant]) => variant !== written && variant !== "")
      .map(([variant, shortcuts]) => [variant, shortcuts.filter(({ candidate }) => candidate === THE_WORD)]),
  );
}

/** By wording key, the sense that was learned from the most samples. */
function bestTrained(forms: readonly DraftForm[]): Map<string, DraftSense> {
  const best = new Map<string, DraftSense>();
  for (const sense of forms.flatMap(({ senses }) => senses).filter(({ weights }) => weights.size > 0)) {
    const key = wordingKey(sense.expansion);
    if (sense.samples > (best.get(key)?.samples ?? 0)) best.set(key, sense);
  }
  return best;
}

/** Adds short forms, variants and senses to a draft. Those that it has keep their places. */
export class FormEditor {
  readonly tokens: Tokens;
  readonly #model: Model;
  readonly #draft: Draft;
  readonly #known: Forms;
  readonly #matcher: FormMatcher;
  /** By key: the form, and the index of the model's form that its priors come from. */
  readonly #forms = new Map<string, { form: DraftForm; origin?: number }>();
  readonly #phrases: number[][] = [];
  readonly #edited = new Set<DraftForm>();

  /** The draft was read from the model. `entries` holds every short form and expansion that may be added. */
  constructor(model: Model, draft: Draft, entries: readonly SiteEntry[]) {
    draft.space = spaceFor(draft.space, entries.map(entryOf));
    this.#model = model;
    this.#draft = draft;
    this.tokens = new Tokens(draft.space.vocabulary);
    this.#known = new Forms(model, {});
    this.#matcher = new FormMatcher(model, this.tokens);
    for (const [origin, form] of draft.forms.entries()) this.#forms.set(form.key, { form, origin });
  }

  /** The form with this key, which is added if need be. */
  formFor(written: string): DraftForm {
    const key = shortFormKey(written);
    let found = this.#forms.get(key);
    if (!found) {
      const origin = this.#generativeOrigin(written);
      const form: DraftForm =
        origin === undefined
          ? { key, senses: [], variants: [], unlisted: UNLISTED.single }
          : { ...structuredClone(this.#draft.forms[origin]), key, variants: [] };
      // `T2` gets a form of its own, so that what is learned of it leaves `T7` alone.
      if (origin !== undefined) {
        for (const sense of form.senses)
          sense.expansion = fillNumbers(sense.expansion, this.#draft.forms[origin].key, written);
      }
      found = { form, origin };
      this.#forms.set(key, found);
      this.#draft.forms.push(form);
    }
    return found.form;
  }

  /** A variant that is added starts with the priors that the model gave it. A new form's are all zero. */
  variantFor(form: DraftForm, written: string): Variant {
    dropShortcuts(form, written);
    const listed =
      form.variants.find((variant) => variant.written === written) ??
      form.variants.find((variant) => variant.written === withoutDots(written));
    if (listed) return listed;
    const { id, limit } = this.tokens.read(written);
    const isOrdinary = limit === MARGIN + 1 && (this.#draft.space.wordFlags[id[MARGIN]] & ORDINARY) !== 0;
    const origin = this.#forms.get(form.key)?.origin;
    const known = origin === undefined ? undefined : this.#known.priorsOf(this.#known.get(origin), written, isOrdinary);
    const isWord = known === null || (!known && isOrdinary && written.slice(1) === written.slice(1).toLowerCase());
    if (isWord && !form.senses.some(isPlain)) this.addSense(form, PLAIN_WORD, undefined);
    const chances = known?.chances.slice(0, -2) ?? [];
    const total = chances.reduce((sum, chance) => sum + chance, 0) || 1;
    const priors = form.senses.map((sense, n) => (isWord ? Number(isPlain(sense)) : (chances[n] ?? 0) / total));
    const share = form.variants.length === 0 ? 1 : NEW_SHARE[isWord ? "word" : "abbreviation"];
    for (const variant of form.variants) variant.share *= 1 - share;
    const variant = { written, share, priors };
    form.variants.push(variant);
    return variant;
  }

  /** Returns the sense's index, or -1 if the form is full. Its priors are zero. */
  addSense(form: DraftForm, expansion: string, cui: string | undefined): number {
    // One place is kept for the plain word.
    if (form.senses.length >= MOST_SENSES - Number(expansion !== PLAIN_WORD)) return -1;
    if (!needsContext(form) && form.variants.some(({ priors }) => priors.some(Boolean)))
      form.unlisted /= WAS_SURE.always;
    for (const variant of form.variants) variant.priors.push(0);
    this.#edited.add(form);
    const concept = cui ?? conceptOf(this.#draft.space.concepts, wordingKey(expansion));
    return form.senses.push(draftSense(this.tokens, entryOf({ abbreviation: form.key, expansion, cui: concept }))) - 1;
  }

  /** Makes a wording one of the sense's long forms. */
  addLongForm(sense: DraftSense, wording: string): void {
    const hash = phraseHash(this.tokens.read(wording));
    this.#phrases.push(phrasePrefixes(this.tokens));
    if (!sense.longForms?.includes(hash)) sense.longForms = [...(sense.longForms ?? []), hash];
  }

  /**
   * Ends a round of edits. Each untrained sense of an edited form, unless the form `staysUntrained`, gets something to
   * be told apart by: the weights of the same expansion under another form, or else its own words as a weak sample.
   */
  finish(staysUntrained: (form: DraftForm) => boolean = () => false): void {
    const { space, blend, forms } = this.#draft;
    const doubtful = [...this.#edited].filter(needsContext);
    const twins = doubtful.length > 0 ? bestTrained(forms) : undefined;
    const profiler = new Profiler({ ...this.#model, ...space });
    const ownWords = (expansion: string): SenseWeights =>
      blendProfile(profiler.profile([writtenSample(expansion, "")]), "written", blend);
    for (const form of doubtful) {
      for (const sense of form.senses.filter((sense) => !isPlain(sense) && sense.weights.size === 0)) {
        // A long form that is the short form itself would make every mention its sample.
        if (shortFormKey(sense.expansion) === form.key) sense.longForms = undefined;
        else this.addLongForm(sense, sense.expansion);
        if (!staysUntrained(form))
          addWeights(sense, twins?.get(wordingKey(sense.expansion)) ?? ownWords(sense.expansion));
      }
    }
    this.#draft.longForms = packPhrases(this.#phrases.splice(0), this.#draft.longForms);
    this.#edited.clear();
  }

  #generativeOrigin(written: string): number | undefined {
    if (!/\d/.test(written)) return undefined;
    const { limit } = this.tokens.read(written);
    const matcher = this.#matcher;
    matcher.matchAt(MARGIN);
    const longest = matcher.count - 1;
    return longest >= 0 && matcher.lastTokens[longest] === limit - 1 ? matcher.forms[longest] : undefined;
  }
}
