import { softmax } from "../../language/annotate/score/scorer.ts";

/** One choice among candidates. */
export interface Choice {
  /** The candidate that was right, or the chance that each was. */
  label: number | readonly number[];
  weight: number;
  /** A fixed part of each candidate's score. */
  offsets: readonly number[];
  /** Either, for each candidate, measures whose weights all candidates share. */
  measures: readonly Float64Array[];
  /** Or features of the context, for which each candidate has weights of its own. */
  features?: Int32Array;
  values?: Float32Array;
}

export interface LogitShape {
  /** The strength of each weight's pull to zero: the shared weights, or else `featureCount` for each candidate. */
  penalties: Float64Array;
  featureCount: number;
  /** The most steps to take. */
  steps?: number;
}

const MOST_STEPS = 120;
const MEMORY = 8;
const TOLERANCE = 1e-5;
const NO_FEATURES = new Int32Array();
const NO_VALUES = new Float32Array();

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let n = 0; n < a.length; n++) sum += a[n] * b[n];
  return sum;
}

function addScaled(target: Float64Array, source: Float64Array, factor: number): void {
  const { length } = source;
  for (let n = 0; n < length; n++) target[n] += factor * source[n];
}

/** The penalised negative log-likelihood. Fills `gradient`. */
function loss(choices: readonly Choice[], shape: LogitShape, weights: Float64Array, gradient: Float64Array): number {
  let total = 0;
  for (let n = 0; n < weights.length; n++) {
    gradient[n] = shape.penalties[n] * weights[n];
    total += (gradient[n] * weights[n]) / 2;
  }
  for (const { label, weight, offsets, measures, features = NO_FEATURES, values = NO_VALUES } of choices) {
    const scores = offsets.slice();
    for (let candidate = 0; candidate < scores.length; candidate++) {
      if (scores[candidate] === -Infinity) continue;
      let score = candidate < measures.length ? dot(measures[candidate], weights) : 0;
      const at = candidate * shape.featureCount;
      for (let n = 0; n < features.length; n++) score += values[n] * weights[at + features[n]];
      scores[candidate] += score;
    }
    const chances = softmax(scores);
    for (let candidate = 0; candidate < chances.length; candidate++) {
      const target = typeof label === "number" ? Number(candidate === label) : label[candidate];
      if (target > 0) total -= weight * target * Math.log(chances[candidate] + 1e-300);
      const error = weight * (chances[candidate] - target);
      if (Math.abs(error) < 1e-5) continue;
      if (candidate < measures.length) addScaled(gradient, measures[candidate], error);
      const at = candidate * shape.featureCount;
      for (let n = 0; n < features.length; n++) gradient[at + features[n]] += error * values[n];
    }
  }
  return total;
}

/** The starter model is some ten thousand small fits, and new arrays for each would cost more than the fits do. */
let workspace = new Float64Array();

function arraysFor(size: number, count: number): Float64Array[] {
  if (workspace.length < size * count) workspace = new Float64Array(size * count);
  return Array.from({ length: count }, (_, n) => workspace.subarray(n * size, (n + 1) * size));
}

/** Fits a conditional logit (MaxEnt) model by L-BFGS (Nocedal 1980), from zero. */
export function fitLogit(choices: readonly Choice[], shape: LogitShape): Float64Array {
  const size = shape.penalties.length;
  const [weights, gradient, direction, next, nextGradient, ...spare] = arraysFor(size, 7 + 2 * MEMORY);
  let value = loss(choices, shape, weights.fill(0), gradient);
  const history: { step: Float64Array; change: Float64Array; curvature: number }[] = [];
  for (let round = 0; round < (shape.steps ?? MOST_STEPS); round++) {
    direction.set(gradient);
    const shares = history.toReversed().map(({ step, change, curvature }) => {
      const share = dot(step, direction) / curvature;
      addScaled(direction, change, -share);
      return share;
    });
    const latest = history.at(-1);
    const scale = latest
      ? latest.curvature / dot(latest.change, latest.change)
      : 1 / (1 + Math.sqrt(dot(gradient, gradient)));
    for (let n = 0; n < size; n++) direction[n] *= scale;
    for (const { step, change, curvature } of history) {
      addScaled(direction, step, (shares.pop() ?? 0) - dot(change, direction) / curvature);
    }
    let nextValue = Infinity;
    for (let length = 1; length > 1e-8 && !(nextValue < value); length /= 4) {
      next.set(weights);
      addScaled(next, direction, -length);
      nextValue = loss(choices, shape, next, nextGradient);
    }
    if (!(nextValue < value)) break;
    const [step, change] = spare.splice(0, 2);
    for (let n = 0; n < size; n++) {
      step[n] = next[n] - weights[n];
      change[n] = nextGradient[n] - gradient[n];
    }
    const latestPair = { step, change, curvature: dot(step, change) };
    const dropped = latestPair.curvature > 0 ? history.push(latestPair) > MEMORY && history.shift() : latestPair;
    if (dropped) spare.push(dropped.step, dropped.change);
    const gain = value - nextValue;
    weights.set(next);
    gradient.set(nextGradient);
    value = nextValue;
    if (gain < TOLERANCE * (1 + value)) break;
  }
  return weights.slice();
}
