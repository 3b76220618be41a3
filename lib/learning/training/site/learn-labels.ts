import { isAmongCapitals } from "../../../language/annotate/detect/spelling.ts";
import { groupByKey, PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import { findSense } from "../../../language/lexicon/same-sense.ts";
import { shortFormKey, singularOf } from "../../../language/lexicon/short-form.ts";
import { type Draft, type DraftForm, openDraft } from "../../../language/model/draft.ts";
import type { Model, Variant } from "../../../language/model/model.ts";
import { ABSENT } from "../../../language/text/int-table.ts";
import { Tokens } from "../../../language/text/tokens.ts";
import { isPlain } from "../draft-lexicon.ts";
import { interpretSense } from "../labelled-samples.ts";
import { correctForm, type Lesson, type Restraint } from "../labelled-weights.ts";
import type { Sample } from "../samples.ts";
import { FormEditor, shiftPriors } from "./form-editor.ts";
import type { LabelledRow } from "./harvest.ts";
import { type Label, withoutOwnWordings } from "./own-wording.ts";
import { areEnoughPatients } from "./patients.ts";
import { PrivateReader } from "./private-reader.ts";

const RESTRAINT: Restraint = { bias: 5, words: 0.1, neighbours: 1, vector: 0.3 };
/** The model's priors count as this many labels; those of an everyday word, which few label, as many more. */
const PRIOR_LABELS = { abbreviation: 5, word: 50 };
/** However many labels there are, the model's other senses stay within reach of a clear context. */
const MOST_SHIFT = 0.85;
/** Longer numbers than those of `T12` and `O2` may identify someone. */
const IDENTIFIER = /\d{3}|(?:\d+\D+){3}\d/;
const LONGEST_SHORT_FORM = 30;

const CLOSE_UP = { words: 2, weight: 0.5 };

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

/** Adds what the form lacks and moves its priors. Returns the sense of each label, or -1. */
function admit(editor: FormEditor, draft: Draft, form: DraftForm, labels: readonly Label[]): number[] {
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
  for (const [variant, tally] of counts) {
    const total = tally.reduce((sum, count) => sum + count);
    const isWord = variant.priors[form.senses.findIndex(isPlain)] > 0.9;
    const held = isWord ? PRIOR_LABELS.word : PRIOR_LABELS.abbreviation;
    shiftPriors(variant, tally, Math.min(MOST_SHIFT, total / (total + held)));
  }
  return senses;
}

/** A second view of a row with only its nearest words, which must then tell the sense without the topic's help. */
function closeUp({ text, start, end }: LabelledRow): Sample {
  // The first part on each side is what touches the mention.
  const before = text
    .slice(0, start)
    .split(" ")
    .slice(-CLOSE_UP.words - 1)
    .join(" ");
  const after = text
    .slice(end)
    .split(" ", CLOSE_UP.words + 1)
    .join(" ");
  const fragment = before + text.slice(start, end) + after;
  return { text: fragment, start: before.length, end: fragment.length - after.length, section: ABSENT, weight: 1 };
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
  const groups = [...groupByKey(labels).values()].map((group) => {
    const form = editor.formFor(group[0].abbreviation);
    return { form, group, senses: admit(editor, draft, form, group) };
  });
  editor.finish();

  const reader = new PrivateReader(openDraft(draft), vocabulary);
  for (const { form, group, senses } of groups) {
    const lessons = group.flatMap(({ row }, n): Lesson[] => {
      const whole = senses[n] >= 0 && reader.inNote(form.key, row);
      if (!whole) return [];
      const near = reader.inFragment(form.key, closeUp(row));
      return [
        { ...whole, label: senses[n], weight: 1 },
        ...(near ? [{ ...near, label: senses[n], weight: CLOSE_UP.weight }] : []),
      ];
    });
    if (lessons.length > 0) correctForm(form, lessons, RESTRAINT);
  }
  return counts;
}
