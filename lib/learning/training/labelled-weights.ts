import { BAG, type ContextValues, slotOf } from "../../language/annotate/score/context.ts";
import { addWeights, type DraftForm, noWeights } from "../../language/model/draft.ts";
import { DIMENSIONS } from "../../language/model/model.ts";
import { type Choice, fitLogit } from "./logit.ts";

/** How strongly each kind of weight is held to what the model already has: one over its prior variance. */
export interface Restraint {
  bias: number;
  words: number;
  neighbours: number;
  vector: number;
}

/** What a correction is fitted to. */
export interface Lesson extends Pick<Choice, "label" | "weight"> {
  context: ContextValues;
  /** What the model makes of it: a score for each sense, and a last for all the candidates that have no weights. */
  scores: number[];
}

const BIAS = 0;
const FIRST_DIMENSION = 1;
const FIRST_SPARSE = FIRST_DIMENSION + DIMENSIONS;
const MANY_MENTIONS = 200;
const LEAST_WEIGHT = 0.02;

function featureCounts(lessons: readonly Lesson[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { context } of lessons)
    for (const feature of context.features) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return counts;
}

/** Among many mentions, a word that stands by only one adds little, and would grow the model. */
export function withoutSingletons(lessons: readonly Lesson[]): readonly Lesson[] {
  if (lessons.length < MANY_MENTIONS) return lessons;
  const counts = featureCounts(lessons);
  return lessons.map(({ context, ...lesson }) => {
    const isShared = (_: number, n: number): boolean => counts.get(context.features[n]) !== 1;
    const [features, values] = [context.features.filter(isShared), context.values.filter(isShared)];
    return { ...lesson, context: { count: features.length, features, values, vector: context.vector } };
  });
}

/**
 * MaxEnt on labelled mentions of one form (Zweigenbaum et al. 2013), fitted as a correction to the scores that the
 * model gave them and added to the form's weights. No other form changes.
 */
export function correctForm(form: DraftForm, examples: readonly Lesson[], restraint: Restraint, steps?: number): void {
  const counts = featureCounts(examples);
  const penaltyOf = (feature: number): number => (slotOf(feature) === BAG ? restraint.words : restraint.neighbours);
  const own = [restraint.bias, ...Array<number>(DIMENSIONS).fill(restraint.vector)];
  /** By feature: its column, and what the column's weight is multiplied by. */
  const columns = new Map<number, [column: number, factor: number]>();
  const choices = examples.map(({ label, weight, scores, context }): Choice => {
    const features = own.slice(0, FIRST_SPARSE).map((_, column) => column);
    const values = [1, ...context.vector];
    const lone: number[] = [];
    for (const [n, feature] of context.features.entries()) {
      if (counts.get(feature) === 1) lone.push(n);
      else {
        features.push(columns.getOrInsertComputed(feature, () => [own.push(penaltyOf(feature)) - 1, 1])[0]);
        values.push(context.values[n]);
      }
    }
    // The best weights of the features that only this lesson has are in fixed proportions, so one column does for all.
    const shareOf = (n: number): number => context.values[n] / penaltyOf(context.features[n]);
    const length = Math.sqrt(lone.reduce((sum, n) => sum + context.values[n] * shareOf(n), 0));
    if (length > 0) {
      features.push(own.push(1) - 1);
      values.push(length);
      for (const n of lone) columns.set(context.features[n], [own.length - 1, shareOf(n) / length]);
    }
    return {
      label,
      weight,
      offsets: scores,
      measures: [],
      features: new Int32Array(features),
      values: new Float32Array(values),
    };
  });
  const unlistedAt = form.senses.length * own.length;
  const penalties = new Float64Array(unlistedAt + own.length);
  for (let at = 0; at <= unlistedAt; at += own.length) penalties.set(own, at);
  const fitted = fitLogit(choices, { penalties, featureCount: own.length, steps });
  for (const [n, sense] of form.senses.entries()) {
    // An unlisted sense has no weights to store, so its own are taken from all the others.
    const weightAt = (column: number): number => fitted[n * own.length + column] - fitted[unlistedAt + column];
    const correction = noWeights();
    correction.bias = weightAt(BIAS);
    for (let d = 0; d < DIMENSIONS; d++) correction.vector[d] = weightAt(FIRST_DIMENSION + d);
    for (const [feature, [column, factor]] of columns) {
      const weight = factor * weightAt(column);
      if (Math.abs(weight) >= LEAST_WEIGHT) correction.weights.set(feature, weight);
    }
    addWeights(sense, correction);
  }
}
