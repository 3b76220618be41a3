// Every weight that is fitted to the training notes is fitted to what a model that has not seen them makes of them.
import { ANY_FORM } from "../../../language/annotate/detect/forms.ts";
import { priorScores } from "../../../language/annotate/detect/prior-scores.ts";
import { BAG, isNeighbour, slotOf } from "../../../language/annotate/score/context.ts";
import { softmax } from "../../../language/annotate/score/scorer.ts";
import type { SiteRule } from "../../../language/lexicon/site-rule.ts";
import { type Draft, type DraftForm, noWeights, openDraft, type SenseWeights } from "../../../language/model/draft.ts";
import { type Blend, DIMENSIONS } from "../../../language/model/model.ts";
import { draftAnyForm, isPlain, needsContext, UNLISTED } from "../draft-lexicon.ts";
import { sensesAndRest } from "../examples.ts";
import { correctForm, type Lesson, type Restraint, withoutSingletons } from "../labelled-weights.ts";
import { applyWeights, strongest } from "../profile.ts";
import { blendProfile, SAMPLE_KINDS } from "../sample-kinds.ts";
import { choiceOf, fitBlend, type SenseProfiles } from "./blend.ts";
import { literatureOf, withChanceBrackets } from "./brackets.ts";
import type { CorpusHarvest } from "./corpus-harvest.ts";
import { type Case, casesIn, fitDecision } from "./fit-decision.ts";
import { applyUsage } from "./form-usage.ts";
import { FOLDS, type Recipe } from "./recipe.ts";
import { SenseSamples } from "./sense-samples.ts";
import { type Sighting, sight } from "./sightings.ts";
import type { TrainingNote } from "./training-notes.ts";

/** The training notes favour rare senses, so their labels may move a sense's prior only a little. */
const RESTRAINT: Restraint = { bias: 3, words: 0.5, neighbours: 2, vector: 2 };
const CORRECTION_STEPS = 12;
/** So that the few commonest forms do not set the blend for all. */
const MOST_CHOICES = 60;
/** A lone sense that so many notes bear out, and none belies, needs no context. */
const NOTES_FOR_TRUST = 10;
/** The sparse weights kept for the rarest sense, and the further ones for a sense that is always right. */
const LEAST_WEIGHTS = 10;
const WEIGHTS_BY_PRIOR = 150;
/** The further weights for each square root of a sense's labels. */
const WEIGHTS_BY_LABELS = 12;
/** A neighbour has the value 1, and a word of the window about this. */
const USUAL_WORD_VALUE = 0.6;
const FREQUENT_MENTIONS = 20;
/** In the lexicon's `source`: the sense was added while the training notes were written. */
const FROM_NOTES = "notes";

export interface HeldApart {
  /** For each fold, the forms as they are without its notes. */
  withoutFold: DraftForm[][];
  /** The senses that fitting treats as unlisted. */
  rules: SiteRule[];
}

const folds = Array.from({ length: FOLDS }, (_, fold) => fold);

/**
 * After Good and Turing: the senses that one note alone brought into the lexicon stand for those that new notes will
 * have and the lexicon will lack. Fitting treats them as unlisted.
 */
function unlistedByRule(draft: Draft, recipe: Recipe, sightings: readonly Sighting[]): SiteRule[] {
  const nameOf = ({ form, label }: Sighting): string =>
    `${draft.forms[form].key}\t${draft.forms[form].senses[label]?.expansion}`;
  const groups = Map.groupBy(sightings, nameOf);
  return recipe.lexicon
    .filter((entry) => entry.sources.includes(FROM_NOTES) && !isPlain(entry))
    .filter(({ key, expansion }) => new Set(groups.get(`${key}\t${expansion}`)?.map(({ note }) => note)).size === 1)
    .map(({ key, expansion }) => ({ action: "forbid", abbreviation: key, expansion }));
}

function keepStrongest(sense: SenseWeights, count: number): void {
  const strength = ([feature, weight]: [number, number]): number =>
    Math.abs(weight) * (slotOf(feature) === BAG ? USUAL_WORD_VALUE : 1);
  if (sense.weights.size > count) sense.weights = new Map(strongest([...sense.weights], count, strength));
}

/** Fits each form, with and without one fold of the sightings. */
class FormFitter {
  readonly #draft: Draft;
  readonly #samples: SenseSamples;
  readonly #harvest: CorpusHarvest;
  readonly #fromCorpus = new Map<number, Omit<SenseProfiles, "notes">[]>();

  constructor(draft: Draft, samples: SenseSamples, harvest: CorpusHarvest) {
    this.#draft = draft;
    this.#samples = samples;
    this.#harvest = harvest;
  }

  profiles(index: number, heldApart?: number): SenseProfiles[] {
    const fromCorpus = this.#fromCorpus.getOrInsertComputed(index, () => this.#samples.fromCorpus(index));
    return this.#samples.fromNotes(index, heldApart).map((notes, n) => ({ ...fromCorpus[n], notes }));
  }

  /** The form as each fold that has sightings of it should meet it, and last as it is shipped. */
  fit(index: number, sightings: readonly Sighting[]): Map<number | undefined, DraftForm> {
    const seen = new Set(sightings.map(({ note }) => note.fold));
    const forms = new Map([...seen, undefined].map((fold) => [fold, this.#profiled(index, sightings, fold)]));
    this.#fromCorpus.delete(index);
    const lessons = sightings.map((sighting) => lessonOf(sighting, forms.get(sighting.note.fold), this.#draft.blend));
    for (const [fold, form] of forms) {
      const others = lessons.filter((_, n) => sightings[n].note.fold !== fold && !sightings[n].hasSigns);
      if (!needsContext(form) || others.length === 0) continue;
      const sizes = form.senses.map(({ weights, labels = 0 }) => weights.size + WEIGHTS_BY_LABELS * Math.sqrt(labels));
      correctForm(form, withoutSingletons(others), RESTRAINT, CORRECTION_STEPS);
      for (const [n, sense] of form.senses.entries()) keepStrongest(sense, sizes[n]);
    }
    return forms;
  }

  #profiled(index: number, sightings: readonly Sighting[], heldApart: number | undefined): DraftForm {
    const form = { ...this.#draft.forms[index] };
    const others = sightings.filter(({ note, hasSigns }) => note.fold !== heldApart && !hasSigns);
    const noteCount = new Set(others.map(({ note }) => note)).size;
    if (form.senses.length === 1 && noteCount >= NOTES_FOR_TRUST && others.every(({ label }) => label === 0))
      form.unlisted = UNLISTED.single;
    if (!needsContext(form)) return form;
    const isFrequent = noteCount > 2 || (this.#harvest.usage.get(index)?.mentions ?? 0) >= FREQUENT_MENTIONS;
    form.senses = this.profiles(index, heldApart).map((profiles, n) => {
      const labels = others.filter(({ label }) => label === n).length;
      const sense = { ...form.senses[n], ...noWeights(), labels: labels || undefined };
      for (const kind of SAMPLE_KINDS) blendProfile(profiles[kind], kind, this.#draft.blend, isPlain(sense), sense);
      const prior = Math.max(...form.variants.map(({ priors }) => priors[n]));
      const importance = (isFrequent ? 0.75 : 0) + (profiles.written.weights.length > 0 ? 0.25 : 0);
      const count = LEAST_WEIGHTS + WEIGHTS_BY_PRIOR * importance * prior ** 0.25 * (form.senses.length > 1 ? 1 : 0.3);
      keepStrongest(sense, count);
      return sense;
    });
    return form;
  }
}

function lessonOf(
  { label, weight, context, priors, plain }: Sighting,
  form: DraftForm | undefined,
  blend: Blend,
): Lesson {
  const senses = form?.senses ?? [];
  const scores = priorScores(priors, plain, blend).map(
    (score, n) => score + (senses[n] ? applyWeights(senses[n], context) : 0),
  );
  const chances = sensesAndRest(softmax(scores), senses.length);
  return { label: Math.min(label, senses.length), weight, context, scores: chances.map(Math.log) };
}

/** What stands beside capitals that are a name, a label or a code, whatever their letters. */
function fitAnyForm(sightings: readonly Sighting[]): DraftForm {
  const form = draftAnyForm();
  const vector = new Float32Array(DIMENSIONS);
  const lessons = sightings
    .filter(({ isInSmallLetters, priors, word }) => !isInSmallLetters && priors[word] <= 0.5)
    .map(({ label, word, weight, context }): Lesson => {
      const features = context.features.filter(isNeighbour);
      const neighbours = {
        count: features.length,
        features,
        values: context.values.subarray(0, features.length),
        vector,
      };
      return { label: Number(label !== word), weight, context: neighbours, scores: [0, 0] };
    });
  if (lessons.length > 0)
    correctForm(form, withoutSingletons(lessons), { ...RESTRAINT, bias: 0.01 }, 2 * CORRECTION_STEPS);
  // How often capitals are words at all is for the decision to say.
  form.senses[0].bias = 0;
  return form;
}

/** Gives the draft, which holds the recipe's lexicon and no weights, the weights of its forms. */
export function fitForms(
  draft: Draft,
  recipe: Recipe,
  harvest: CorpusHarvest,
  notes: readonly TrainingNote[],
): HeldApart {
  applyUsage(draft.forms, recipe, harvest.usage);
  const bare = openDraft(draft);
  const all = sight(bare, notes);
  const rules = unlistedByRule(draft, recipe, all);
  const sightings = sight(bare, notes, rules);
  const hasChoice = ({ form, priors }: Sighting): boolean =>
    priors.slice(0, draft.forms[form].senses.length).some(Boolean);
  const byForm = Map.groupBy(sightings.filter(hasChoice), ({ form }) => form);
  const fitter = new FormFitter(draft, new SenseSamples(bare, draft.forms, recipe.lexicon, harvest, all), harvest);
  const anyForm = draft.forms.findIndex(({ key }) => key === ANY_FORM.key);

  const choices = [...byForm].flatMap(([index, group]) => {
    if (index === anyForm || !needsContext(draft.forms[index])) return [];
    const stride = Math.ceil(group.length / MOST_CHOICES);
    const some = group.filter(({ hasSigns }, n) => n % stride === 0 && !hasSigns);
    return [...Map.groupBy(some, ({ note }) => note.fold)].flatMap(([fold, inFold]) => {
      const profiles = fitter.profiles(index, fold);
      return inFold.map((sighting) => choiceOf(sighting, profiles));
    });
  });
  draft.blend = fitBlend(draft.blend, choices);

  const fitted = draft.forms.map((_, index) =>
    index === anyForm
      ? new Map(
          [...folds, undefined].map((fold) => [fold, fitAnyForm(sightings.filter(({ note }) => note.fold !== fold))]),
        )
      : fitter.fit(index, byForm.get(index) ?? []),
  );
  const formsFor = (fold?: number): DraftForm[] =>
    fitted.map((forms, index) => forms.get(fold) ?? forms.get(undefined) ?? draft.forms[index]);
  const banned = Map.groupBy(rules, ({ abbreviation }) => abbreviation);
  const isListed = ({ key, senses }: DraftForm): boolean =>
    banned.get(key)?.length !== senses.filter((sense) => !isPlain(sense)).length;
  const withoutFold = folds.map((fold) => formsFor(fold).filter(isListed));
  draft.forms = formsFor();
  return { withoutFold, rules };
}

/** Fits the decision to what each fold's notes come to under forms that have not seen them. */
export function fitDecisionApart(
  draft: Draft,
  { withoutFold, rules }: HeldApart,
  notes: readonly TrainingNote[],
): Case[] {
  draft.blend.literature = literatureOf(openDraft(draft), notes);
  const all = [...notes, ...notes.flatMap(withChanceBrackets)];
  const cases = withoutFold.flatMap((forms, fold) => {
    const heldApart = all.filter((note) => note.fold === fold);
    return heldApart.length > 0 ? casesIn(openDraft({ ...draft, forms }), heldApart, rules) : [];
  });
  draft.blend.decision &&= fitDecision(draft.blend.decision, cases);
  return cases;
}
