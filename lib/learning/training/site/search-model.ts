import { Reader } from "../../../language/annotate/reader.ts";
import { groupByKey } from "../../../language/lexicon/lexicon.ts";
import { findSense } from "../../../language/lexicon/same-sense.ts";
import { shortFormKey, withoutDots } from "../../../language/lexicon/short-form.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import { type DraftForm, type DraftSense, openDraft, readDraft } from "../../../language/model/draft.ts";
import { LABEL, type Model, ORDINARY, PROPER_NAME, type Variant } from "../../../language/model/model.ts";
import { MIXED } from "../../../language/text/token-ids.ts";
import { MARGIN } from "../../../language/text/tokens.ts";
import { isPlain } from "../draft-lexicon.ts";
import { FormEditor, shiftPriors } from "./form-editor.ts";
import type { Harvest, ListedSense } from "./harvest.ts";
import { type Listing, learnListings } from "./learn-listings.ts";
import { RARE, usualShares } from "./local-sense.ts";
import { Topics } from "./topics.ts";

/** The share of a variant's mentions that a site's own list is taken to explain. */
const LISTED_SHARE = { asWritten: 0.95, local: 0.05, otherCase: 0.05, ordinaryWord: 0.1 };
/** A form that only the site knows means what the site says, however unlike their samples a context is. */
const SITE_UNLISTED = 1e-6;
/** An inventory lists what a form has meant somewhere, so it often means something else here. */
const BULK_UNLISTED = 0.3;
/** Keeps an inventory's many senses, each at the least prior, from adding up against a known one. */
const BULK_HANDICAP = 4;

/** Two wordings of one meaning are about this alike, or more. */
const SAME_MEANING = 0.55;

type Entry = ListedSense & { key: string };

/** A row that is one more meaning beside a usual one, and not another wording of it or the site's word on an order. */
function isRival(form: DraftForm, sense: number, priors: readonly number[], topics: Topics): boolean {
  const usual = form.senses.filter((other, n) => priors[n] >= RARE && !isPlain(other));
  if (usual.length === 0 || priors[sense] >= RARE || isAmongRivalOrders(form, sense)) return false;
  const wording = topics.ofWords(form.senses[sense].expansion);
  return wording.some(Boolean) && !usual.some((other) => topics.likeness(wording, other) >= SAME_MEANING);
}

function addListed(editor: FormEditor, entries: readonly Entry[], topics: Topics): Listing {
  const form = editor.formFor(entries[0].abbreviation);
  const variants = entries.map(({ abbreviation }) => editor.variantFor(form, abbreviation.replace(/\.$/, "")));
  const knownCount = form.senses.length;
  const named = new Set<number>();
  const senses = entries.map(({ expansion, cui }) => {
    const found = findSense(form.senses, [expansion], cui, editor.tokens);
    const index = found < 0 ? editor.addSense(form, expansion, cui) : found;
    if (found >= 0 && !named.has(found)) rename(editor, form.senses[found], expansion, cui);
    named.add(index);
    return index;
  });
  named.delete(-1);
  const { priors } = variants[0];
  const cues = new Map<number, string[]>();
  for (const sense of named) {
    const own = entries.flatMap((entry, n) => (senses[n] === sense && entry.cues) || []);
    if (own.length > 0 || isRival(form, sense, priors, topics)) cues.set(sense, own);
  }
  for (const variant of form.variants) {
    const isWritten = (n: number): boolean => withoutDots(variants[n].written) === withoutDots(variant.written);
    const own = senses.filter((sense, n) => sense >= 0 && isWritten(n));
    const chosen = own.length > 0 ? own : [...named].filter((sense) => sense >= knownCount);
    const plain = variant.priors[form.senses.findIndex(isPlain)] ?? 0;
    if (chosen.length === 0 || (own.length === 0 && plain > 0.5)) continue;
    const share =
      own.length === 0 ? LISTED_SHARE.otherCase : plain > 0.5 ? LISTED_SHARE.ordinaryWord : LISTED_SHARE.asWritten;
    // A sense that is fitted to its company is not preferred elsewhere.
    const [fitted, preferred] = [true, false].map((isFitted) =>
      form.senses.map((_, n) => Number(chosen.includes(n) && cues.has(n) === isFitted)),
    );
    if (preferred.includes(1)) shiftPriors(variant, preferred, share);
    if (fitted.includes(1)) shiftPriors(variant, fitted, LISTED_SHARE.local);
  }
  if (form.senses.slice(0, knownCount).every(isPlain)) form.unlisted = SITE_UNLISTED;
  if (named.size === 1 && cues.size === 0 && isAmongRivalOrders(form, senses[0])) settleRivals(form, senses[0]);
  const writings = [...new Set(variants.map(({ written }) => written))];
  const usual = usualShares(priors.map((prior, n) => (cues.has(n) && prior < RARE ? 0 : prior)));
  return { form, writings, usual, cues };
}

/** The site's wording and CUI are the ones that it wants to see. */
function rename(editor: FormEditor, sense: DraftSense, expansion: string, cui: string | undefined): void {
  sense.cui = cui ?? sense.cui;
  if (wordingKey(sense.expansion) === wordingKey(expansion)) return;
  sense.expansion = expansion;
  editor.addLongForm(sense, expansion);
}

const isOrder = ({ tags }: DraftSense): boolean => tags?.includes("order") === true;

const isAmongRivalOrders = ({ errorProne, senses }: DraftForm, sense: number): boolean =>
  errorProne === "rivals" && sense >= 0 && isOrder(senses[sense]);

/** A site that lists one meaning for an error-prone form in an order has defined it, and the rival meanings go. */
function settleRivals(form: DraftForm, listed: number): void {
  form.errorProne = "flagged";
  const moveRivals = ({ priors }: Variant): number[] => {
    const inOrders = priors.reduce((sum, prior, n) => (isOrder(form.senses[n]) ? sum + prior : sum), 0);
    return priors.map((prior, n) => (n === listed ? inOrders : isOrder(form.senses[n]) ? 0 : prior));
  };
  for (const variant of form.variants) variant.priors = moveRivals(variant);
}

/** Letters that the model reads as nothing yet: no word, name or known short form, so that no reading changes. */
function isUnclaimed(reader: Reader, { wordFlags }: Model, written: string): boolean {
  const { id, kind, limit } = reader.note.read(written).tokens;
  if (!/\p{L}.*\p{L}/u.test(written) || written.includes("#")) return false;
  for (let token = MARGIN; token < limit; token++) {
    if (kind[token] <= MIXED && wordFlags[id[token]] & (ORDINARY | PROPER_NAME | LABEL)) return false;
    const form = reader.detector.mentionAt(token)?.form;
    if (form && form !== reader.detector.forms.anyForm.form) return false;
  }
  return true;
}

/** `isKnown`: the form has senses from a better source. */
function addBulk(editor: FormEditor, entries: readonly Entry[], isKnown: boolean): void {
  const form = editor.formFor(entries[0].abbreviation);
  const knownCount = form.senses.length;
  for (const { expansion, cui } of entries) {
    const found = findSense(form.senses, [expansion], cui, editor.tokens);
    if (found < 0) editor.addSense(form, expansion, cui);
    else form.senses[found].cui ??= cui;
  }
  if (isKnown) {
    for (const sense of form.senses.slice(knownCount)) sense.bias = -BULK_HANDICAP;
    return;
  }
  form.unlisted = BULK_UNLISTED;
  const evenly = form.senses.map(() => 1);
  for (const { abbreviation } of entries)
    shiftPriors(editor.variantFor(form, abbreviation.replace(/\.$/, "")), evenly, 1);
}

/**
 * The base model with the senses of a harvest's lexicons added. Notes are harvested with it, so that the long forms
 * of the new senses are found, and its version names what their harvests depend on.
 */
export function searchModel(base: Model, harvest: Harvest): Model {
  const entries = harvest.senses().map((sense): Entry => ({ ...sense, key: shortFormKey(sense.abbreviation) }));
  const listed = entries.filter(({ isBulk, key }) => !isBulk && key);
  if (entries.length === 0) return base;
  const draft = readDraft(base);
  const reader = new Reader(base);
  const keys = new Set([...draft.forms, ...listed].map(({ key }) => key));
  const bulk = entries.filter(
    ({ isBulk, key, abbreviation }) => isBulk && (keys.has(key) || isUnclaimed(reader, base, abbreviation)),
  );
  const editor = new FormEditor(base, draft, [...listed, ...bulk]);
  const topics = new Topics(base, draft.forms);
  const listings = [...groupByKey(listed).values()].map((group) => addListed(editor, group, topics));
  editor.finish();
  learnListings(draft, listings, topics);
  for (const [key, group] of groupByKey(bulk)) addBulk(editor, group, keys.has(key));
  editor.finish(({ key }) => keys.has(key));
  return openDraft(draft);
}
