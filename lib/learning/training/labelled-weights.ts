import { BAG, slotOf } from "../../language/annotate/score/context.ts";
import { addWeights, type DraftForm, noWeights } from "../../language/model/draft.ts";
import { DIMENSIONS } from "../../language/model/model.ts";
import type { LabelledExample } from "./examples.ts";
import { type Choice, fitLogit } from "./logit.ts";

/** How strongly each kind of weight is held to what the model already has: one over its prior variance. */
export interface Restraint {
  bias: number;
  words: number;
  neighbours: number;
  vector: number;
}

/** What a correction is fitted to. */
export type Lesson = Pick<LabelledExample, "context" | "scores"> & Pick<Choice, "label" | "weight">;

const BIAS = 0;
const FIRST_DIMENSION = 1;
const FIRST_SPARSE = FIRST_DIMENSION + DIMENSIONS;
const LEAST_WEIGHT = 0.02;

/**
 * MaxEnt on labelled mentions of one form (Zweigenbaum et al. 2013), fitted as a correction to the scores that the
 * model gave them and added to the form's weights. No other form changes.
 */
export function correctForm(form: DraftForm, examples: readonly Lesson[], restraint: Restraint): void {
  const columns = new Map<number, number>();
  const columnOf = (feature: number): number => {
    if (!columns.has(feature)) columns.set(feature, FIRST_SPARSE + columns.size);
    return columns.get(feature) ?? BIAS;
  };
  const dense = Array.from({ length: FIRST_SPARSE }, (_, column) => column);
  const choices = examples.map(
    ({ label, weight, scores, context }): Choice => ({
      label,
      weight,
      offsets: scores,
      measures: scores.map(() => []),
      features: Int32Array.from([...dense, ...context.features.map(columnOf)]),
      values: Float32Array.from([1, ...context.vector, ...context.values]),
    }),
  );
  const own = [
    restraint.bias,
    ...Array<number>(DIMENSIONS).fill(restraint.vector),
    ...[...columns.keys()].map((feature) => (slotOf(feature) === BAG ? restraint.words : restraint.neighbours)),
  ];
  const unlistedAt = form.senses.length * own.length;
  const penalties = Float64Array.from({ length: unlistedAt + own.length }, (_, n) => own[n % own.length]);
  const fitted = fitLogit(choices, { penalties, featureCount: own.length });
  for (const [n, sense] of form.senses.entries()) {
    // An unlisted sense has no weights to store, so its own are taken from all the others.
    const weightAt = (column: number): number => fitted[n * own.length + column] - fitted[unlistedAt + column];
    const correction = noWeights();
    correction.bias = weightAt(BIAS);
    for (let d = 0; d < DIMENSIONS; d++) correction.vector[d] = weightAt(FIRST_DIMENSION + d);
    for (const [feature, column] of columns) {
      if (Math.abs(weightAt(column)) >= LEAST_WEIGHT) correction.weights.set(feature, weightAt(column));
    }
    addWeights(sense, correction);
  }
}

export function groupByForm<T extends { form: number }>(examples: Iterable<T>): Map<number, T[]> {
  return Map.groupBy(examples, ({ form }) => form);
}
