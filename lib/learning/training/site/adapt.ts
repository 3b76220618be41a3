import { softmax } from "../../../language/annotate/score/scorer.ts";
import {
  addWeights,
  type Draft,
  type DraftForm,
  type DraftSense,
  noWeights,
  type SenseWeights,
} from "../../../language/model/draft.ts";
import type { Blend, Model } from "../../../language/model/model.ts";
import { correctForm, type Lesson, type Restraint, withoutSingletons } from "../labelled-weights.ts";
import { applyWeights, Profiler } from "../profile.ts";
import { blendProfile } from "../sample-kinds.ts";
import { type HarvestContents, mentionShelf, needsSamples, type SiteSample } from "./harvest.ts";
import { smoothChances } from "./neighbours.ts";
import { type Observation, PrivateReader } from "./private-reader.ts";

/** What a new sense keeps of the weights that it started with. */
const KEPT_SHARE = 0.5;
const LEAST_MENTIONS = 3;
/** A form is left as it is unless its neighbours move at least this many mentions' worth of belief. */
const LEAST_CHANGE = 0.25;
const RESTRAINT: Restraint = { bias: 0.1, words: 0.03, neighbours: 0.4, vector: 0.1 };

/** Finley et al. 2016: each long form is a sample of its short form. Returns the change to the sense's weights. */
function learnLongForms(
  sense: DraftSense,
  samples: readonly SiteSample[],
  profiler: Profiler,
  blend: Blend,
): SenseWeights {
  const change = noWeights();
  addWeights(change, sense, KEPT_SHARE - 1);
  addWeights(change, blendProfile(profiler.profile(samples), "longForms", blend));
  addWeights(sense, change);
  sense.samples += samples.length;
  return change;
}

/** Fits the form to what each mention and its neighbours say together: the site's sense frequencies and wording. */
function learnMentions(form: DraftForm, shelves: readonly Observation[][]): void {
  let change = 0;
  const lessons = shelves.flatMap((mentions) =>
    smoothChances(mentions).map((label, m): Lesson => {
      const own = softmax([...mentions[m].scores]);
      change += label.reduce((sum, chance, n) => sum + Math.abs(chance - own[n]), 0) / 2;
      return { ...mentions[m], label, weight: 1 };
    }),
  );
  if (lessons.length >= LEAST_MENTIONS && change >= LEAST_CHANGE)
    correctForm(form, withoutSingletons(lessons), RESTRAINT);
}

/** Teaches the draft of the search model a site's unlabelled notes. `vocabulary` holds the words that may be learned. */
export function adaptToNotes(search: Model, draft: Draft, harvest: HarvestContents, vocabulary: Int32Array): void {
  const profiler = new Profiler({ ...search, ...draft.space, vocabulary });
  const reader = new PrivateReader({ ...search, ...draft.space }, vocabulary);
  const longForms = new Map(harvest.longForms.shelves);
  const sampled = new Map(harvest.mentions.shelves);
  for (const [index, form] of draft.forms.entries()) {
    const shelves = [false, true].map((isInSmallLetters) =>
      (sampled.get(mentionShelf(index, isInSmallLetters)) ?? []).flatMap(
        (sample) => reader.inFragment(form.key, sample) ?? [],
      ),
    );
    for (const [n, sense] of form.senses.entries()) {
      const samples = sense.longForms?.flatMap((hash) => longForms.get(hash) ?? []) ?? [];
      if (samples.length === 0 || !needsSamples(sense)) continue;
      const change = learnLongForms(sense, samples, profiler, draft.blend);
      for (const { context, scores } of shelves.flat()) scores[n] += applyWeights(change, context);
    }
    learnMentions(form, shelves);
  }
}
