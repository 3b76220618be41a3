import { isAmongCapitals } from "../../../language/annotate/detect/spelling.ts";
import { groupByKey, PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import { findSense } from "../../../language/lexicon/same-sense.ts";
import { shortFormKey, singularOf } from "../../../language/lexicon/short-form.ts";
import { type Draft, type DraftForm, openDraft } from "../../../language/model/draft.ts";
import type { Model, Variant } from "../../../language/model/model.ts";
import { Tokens } from "../../../language/text/tokens.ts";
import { isPlain } from "../draft-lexicon.ts";
import { interpretSense } from "../labelled-samples.ts";
import { correctForm, type Restraint } from "../labelled-weights.ts";
import { FormEditor, shiftPriors } from "./form-editor.ts";
import type { LabelledRow } from "./harvest.ts";
import { type LabelledForm, lessonsOf } from "./label-lessons.ts";
import { fitOneSided, startOneSided } from "./one-sided.ts";
import { type Label, withoutOwnWordings } from "./own-wording.ts";
import { areEnoughPatients } from "./patients.ts";
import { PrivateReader } from "./private-reader.ts";
import { Rehearsal } from "./rehearsal.ts";
import { Topics } from "./topics.ts";

const RESTRAINT: Restraint = { bias: 5, words: 0.1, neighbours: 1, vector: 0.3 };
/**
 * The model's priors count as this many labels; those of an everyday word, which few label, as many more. One-sided
 * labels say little of how often a sense is meant, so they meet more still.
 */
const PRIOR_LABELS = { abbreviation: 5, word: 50, oneSided: 60 };
/** However many labels there are, the model's other senses stay within reach of a clear context. */
const MOST_SHIFT = 0.85;
/** The reader's discount, and the highest prior that it applies to. */
const WORD_IN_CAPITALS = { discount: 20, most: 0.44 };
/** Longer numbers than those of `T12` and `O2` may identify someone. */
const IDENTIFIER = /\d{3}|(?:\d+\D+){3}\d/;
const LONGEST_SHORT_FORM = 30;

interface Admitted extends LabelledForm {
  /** For each way of writing the form, how many labels each sense has. */
  counts: Map<Variant, number[]>;
}

function labelsOf(rows: readonly LabelledRow[], known: ReadonlySet<string>): Label[] {
  return rows.map((row): Label => {
    const written = row.text.slice(row.start, row.end).replace(/\.$/, "");
    const abbreviation = known.has(shortFormKey(written)) ? written : singularOf(written);
    const sense = interpretSense(row.sense, row.verbatim);
    const expansion = sense.kind === "wording" ? sense.wording : PLAIN_WORD;
    return { row, key: shortFormKey(abbreviation), abbreviation, expansion };
  });
}

function withoutPrivateForms(labels: readonly Label[], known: ReadonlySet<string>): Label[] {
  // What a reviewer marks as no abbreviation is often a name, so it is held to the threshold of any other word.
  const mayBeAdded = (key: string, group: readonly Label[]): boolean =>
    /\p{L}/u.test(key) &&
    key.length <= LONGEST_SHORT_FORM &&
    !IDENTIFIER.test(key) &&
    (!group.every(isPlain) || areEnoughPatients(group.map(({ row }) => row.patient)));
  return [...groupByKey(labels)].flatMap(([key, group]) => (known.has(key) || mayBeAdded(key, group) ? group : []));
}

/** Among small letters, the reader discounts the plain word of a variant in capitals, down to nothing if it is rare. */
function keepWordInReach(variant: Variant, plain: number): void {
  const prior = variant.priors[plain];
  const wanted = Math.min(WORD_IN_CAPITALS.most, WORD_IN_CAPITALS.discount * prior);
  if (variant.written !== variant.written.toUpperCase() || wanted <= prior) return;
  const word = variant.priors.map((_, n) => Number(n === plain));
  shiftPriors(variant, word, (wanted - prior) / (1 - prior));
}

function movePriors({ form, counts }: Admitted, isOneSided: boolean): void {
  const plain = form.senses.findIndex(isPlain);
  for (const [variant, tally] of counts) {
    const total = tally.reduce((sum, count) => sum + count);
    const held = variant.priors[plain] > 0.9 ? PRIOR_LABELS.word : PRIOR_LABELS.abbreviation;
    const share = total / (total + held + (isOneSided ? PRIOR_LABELS.oneSided : 0));
    shiftPriors(variant, tally, Math.min(MOST_SHIFT, share));
    if (tally[plain] > 0) keepWordInReach(variant, plain);
  }
}

/** Adds what the form lacks. */
function admit(editor: FormEditor, draft: Draft, form: DraftForm, labels: readonly Label[]): Admitted {
  form.isTaught = true;
  const variants = labels.map(({ abbreviation }) => editor.variantFor(form, abbreviation));
  const found = new Map<string, number>();
  const senses = labels.map(({ expansion, row: { wordings = [], cuis = [] } }) => {
    const name = [expansion, ...wordings, cuis[0]].join("\n");
    let index =
      found.get(name) ??
      (expansion === PLAIN_WORD
        ? form.senses.findIndex(isPlain)
        : findSense(form.senses, [expansion, ...wordings], cuis[0], editor.tokens));
    if (index < 0) index = editor.addSense(form, expansion, cuis[0]);
    else form.senses[index].cui ??= cuis[0];
    found.set(name, index);
    return index;
  });
  const counts = new Map<Variant, number[]>();
  for (const [n, { row }] of labels.entries()) {
    const tokens = editor.tokens.read(row.text);
    const first = tokens.tokenAt(row.start);
    const isCaseless = isAmongCapitals(tokens, draft.space.wordFlags, first, first) && variants[n].priors.some(Boolean);
    if (senses[n] < 0 || (isCaseless && isPlain(form.senses[senses[n]]))) continue;
    const tally = counts.get(variants[n]) ?? form.senses.map(() => 0);
    tally[senses[n]]++;
    counts.set(variants[n], tally);
  }
  const priors = form.senses.map((_, n) => variants.reduce((sum, one) => sum + one.priors[n], 0) / labels.length);
  return { form, labels, senses, priors, counts };
}

/**
 * Teaches the draft, which was read from `search`, a site's labelled mentions. Only their forms change.
 * `vocabulary` holds the words that may be learned. Returns how many rows were used, and how many were corrections
 * whose wording may not enter a model.
 */
export function learnLabels(
  search: Model,
  draft: Draft,
  rows: readonly LabelledRow[],
  vocabulary: Int32Array,
): { labelled: number; withheld: number } {
  const known = new Set(draft.forms.map(({ key }) => key));
  const shared = withoutOwnWordings(labelsOf(rows, known), draft.forms, new Tokens(search.vocabulary));
  const labels = withoutPrivateForms(shared, known);
  const counts = { labelled: labels.length, withheld: rows.length - shared.length };
  if (labels.length === 0) return counts;
  const editor = new FormEditor(search, draft, labels);
  const groups = [...groupByKey(labels).values()].map((group) =>
    admit(editor, draft, editor.formFor(group[0].abbreviation), group),
  );
  editor.finish();
  const topics = new Topics(search, draft.forms);
  const earlier = new PrivateReader(search);
  const plans = groups.map((group) => startOneSided(group, topics, earlier));
  for (const [n, group] of groups.entries()) movePriors(group, plans[n] !== undefined);

  const edited = openDraft(draft);
  const reader = new PrivateReader(edited, vocabulary);
  const rehearsal = new Rehearsal(edited, draft.forms);
  for (const [n, group] of groups.entries()) {
    const lessons = lessonsOf(group, reader);
    const plan = plans[n];
    if (plan) fitOneSided(plan, lessons, rehearsal, RESTRAINT);
    else if (lessons.length > 0) correctForm(group.form, lessons, RESTRAINT);
  }
  return counts;
}
