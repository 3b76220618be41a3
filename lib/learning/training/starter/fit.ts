import { Reader } from "../../../language/annotate/reader.ts";
import { groupByKey, PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import { shortFormKey, withoutDots } from "../../../language/lexicon/short-form.ts";
import { addWeights, type Draft, type DraftForm, type DraftSense, openDraft } from "../../../language/model/draft.ts";
import type { Model } from "../../../language/model/model.ts";
import { isPlain, needsContext } from "../draft-lexicon.ts";
import { exampleOf, type LabelledExample, markedMention } from "../examples.ts";
import { correctForm, groupByForm, type Restraint } from "../labelled-weights.ts";
import { Profiler } from "../profile.ts";
import { blendProfile, SAMPLE_KINDS } from "../sample-kinds.ts";
import { writtenSample } from "../samples.ts";
import { fitBlend, type SenseProfiles } from "./blend.ts";
import { type CorpusHarvest, senseKey, type Usage } from "./corpus-harvest.ts";
import type { CorpusLabel, Recipe } from "./recipe.ts";

export interface CorpusText {
  text: string;
  labels: CorpusLabel[];
}

/** In corpus-labels.tsv: an abbreviation whose sense the lexicon lacks, or a plain word where it lists none. */
const UNLISTED_SENSES = ["(other)", PLAIN_WORD];
const LEAST_VALUE_SHARE = 0.2;
/** The corpus is not a hospital's notes, so its labels may move a sense's prior only a little. */
const RESTRAINT: Restraint = { bias: 3, words: 0.5, neighbours: 2, vector: 2 };
/** The sparse weights kept for the rarest sense, and the further ones for a sense that is always right. */
const LEAST_WEIGHTS = 24;
const WEIGHTS_BY_PRIOR = 420;
const FREQUENT_MENTIONS = 20;

function applyUsage(form: DraftForm, usage: Usage | undefined, contexts: readonly string[]): void {
  const counts = form.variants.map(({ written }) => 0.2 + (usage?.variants.get(withoutDots(written)) ?? 0));
  const total = counts.reduce((sum, count) => sum + count);
  for (const [n, variant] of form.variants.entries()) variant.share = counts[n] / total;
  const isSeenWithValue = usage && usage.beforeValue >= LEAST_VALUE_SHARE * (usage.mentions + 1);
  if (isSeenWithValue || contexts.some((context) => /_\d/.test(context))) form.valueDigits = 1;
  // A single digit after such a form more often makes a name of its own, as in `K1`.
  else if (contexts.some((context) => /_:? \d\d/.test(context))) form.valueDigits = 2;
}

function labelledExamples(model: Model, documents: readonly CorpusText[]): LabelledExample[] {
  const reader = new Reader(model);
  return documents.flatMap(({ text, labels }) => {
    reader.note.read(text);
    return labels.flatMap(({ start, written, expansion }) => {
      const mention = text.startsWith(written, start) && markedMention(reader, start, start + written.length);
      if (!mention || mention.priors.certain !== undefined) return [];
      const { senses } = mention.form;
      const listed = senses.findIndex((sense) => sense.expansion === expansion);
      const label = listed < 0 && UNLISTED_SENSES.includes(expansion) ? senses.length : listed;
      return label < 0 ? [] : [{ ...exampleOf(reader, mention), label, weight: 1 }];
    });
  });
}

function keepStrongest(sense: DraftSense, count: number): void {
  const strongest = [...sense.weights].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]) || a[0] - b[0]);
  sense.weights = new Map(strongest.slice(0, count));
}

/** Gives the draft, which holds the recipe's lexicon and no weights, all that the harvest and the labels teach. */
export function fitStarter(
  draft: Draft,
  recipe: Recipe,
  harvest: CorpusHarvest,
  documents: readonly CorpusText[],
): void {
  const entries = groupByKey(recipe.lexicon);
  const errorProne = new Map(recipe.errorProne.map(({ written, rivals }) => [shortFormKey(written), rivals]));
  for (const [index, form] of draft.forms.entries()) {
    applyUsage(form, harvest.usage.get(index), entries.get(form.key)?.flatMap(({ contexts }) => contexts) ?? []);
    if (errorProne.has(form.key)) form.errorProne = errorProne.get(form.key) ? "rivals" : "flagged";
  }

  const profiler = new Profiler(draft.space);
  const profilesOf = (index: number): SenseProfiles[] => {
    const { key, senses, variants } = draft.forms[index];
    return senses.map((sense, n) => {
      const longForms = sense.longForms?.flatMap((hash) => harvest.longForms.get(hash) ?? []) ?? [];
      const written = entries.get(key)?.[n].contexts.map((context) => writtenSample(context, variants[0].written));
      sense.samples = longForms.length + (written?.length ?? 0);
      return {
        longForms: profiler.profile(longForms),
        written: profiler.profile(written ?? []),
        mentions: profiler.profile(harvest.mentions.get(senseKey(index, n)) ?? []),
      };
    });
  };
  draft.blend = fitBlend(recipe.blend, labelledExamples(openDraft(draft), documents), profilesOf);

  for (const [index, form] of draft.forms.entries()) {
    if (!needsContext(form)) continue;
    const isFrequent = (harvest.usage.get(index)?.mentions ?? 0) >= FREQUENT_MENTIONS;
    for (const [n, profiles] of profilesOf(index).entries()) {
      const sense = form.senses[n];
      for (const kind of SAMPLE_KINDS)
        addWeights(sense, blendProfile(profiles[kind], kind, draft.blend, isPlain(sense)));
      const prior = Math.max(...form.variants.map(({ priors }) => priors[n]));
      const importance = (isFrequent ? 0.75 : 0) + (profiles.written.known.bias ? 0.25 : 0);
      keepStrongest(sense, LEAST_WEIGHTS + WEIGHTS_BY_PRIOR * importance * prior ** 0.25);
    }
  }
  for (const [index, examples] of groupByForm(labelledExamples(openDraft(draft), documents))) {
    correctForm(draft.forms[index], examples, RESTRAINT);
  }
}
