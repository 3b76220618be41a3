import { softmax } from "../../language/annotate/score/scorer.ts";

/** One choice among candidates. */
export interface Choice {
  /** The candidate that was right, or the chance that each was. */
  label: number | readonly number[];
  weight: number;
  /** A fixed part of each candidate's score. */
  offsets: readonly number[];
  /** For each candidate, measures whose weights all candidates share. */
  measures: readonly ArrayLike<number>[];
  /** Features of the context, for which each candidate has weights of its own. */
  features?: Int32Array;
  values?: Float32Array;
}

export interface LogitShape {
  /** The strength of each weight's pull to zero: the shared weights, then `featureCount` for each candidate. */
  penalties: Float64Array;
  featureCount: number;
}

const MOST_STEPS = 120;
const MEMORY = 8;
const TOLERANCE = 1e-6;

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let n = 0; n < a.length; n++) sum += a[n] * b[n];
  return sum;
}

function addScaled(target: Float64Array, source: ArrayLike<number>, factor: number): void {
  for (let n = 0; n < source.length; n++) target[n] += factor * source[n];
}

/** The penalised negative log-likelihood. Fills `gradient`. */
function loss(choices: readonly Choice[], shape: LogitShape, weights: Float64Array, gradient: Float64Array): number {
  let total = 0;
  for (let n = 0; n < weights.length; n++) {
    gradient[n] = shape.penalties[n] * weights[n];
    total += (gradient[n] * weights[n]) / 2;
  }
  for (const { label, weight, offsets, measures, features, values } of choices) {
    const ownAt = (candidate: number): number => measures[0].length + candidate * shape.featureCount;
    const scores = offsets.map((offset, candidate) => {
      let score = offset + dot(measures[candidate], weights);
      const at = ownAt(candidate);
      if (features && values) for (let n = 0; n < features.length; n++) score += values[n] * weights[at + features[n]];
      return score;
    });
    const chances = softmax(scores);
    for (const [candidate, chance] of chances.entries()) {
      const target = typeof label === "number" ? Number(candidate === label) : label[candidate];
      if (target > 0) total -= weight * target * Math.log(chance + 1e-300);
      const error = weight * (chance - target);
      if (Math.abs(error) < 1e-7) continue;
      addScaled(gradient, measures[candidate], error);
      const at = ownAt(candidate);
      if (features && values) for (let n = 0; n < features.length; n++) gradient[at + features[n]] += error * values[n];
    }
  }
  return total;
}

/** Fits a conditional logit (MaxEnt) model by L-BFGS (Nocedal 1980), from zero. */
export function fitLogit(choices: readonly Choice[], shape: LogitShape): Float64Array {
  const size = shape.penalties.length;
  let weights = new Float64Array(size);
  let gradient = new Float64Array(size);
  let value = loss(choices, shape, weights, gradient);
  const history: { step: Float64Array; change: Float64Array; curvature: number }[] = [];
  for (let round = 0; round < MOST_STEPS; round++) {
    const direction = gradient.slice();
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
    const next = new Float64Array(size);
    const nextGradient = new Float64Array(size);
    let nextValue = Infinity;
    for (let length = 1; length > 1e-8 && !(nextValue < value); length /= 4) {
      next.set(weights);
      addScaled(next, direction, -length);
      nextValue = loss(choices, shape, next, nextGradient);
    }
    if (!(nextValue < value)) break;
    const step = next.map((weight, n) => weight - weights[n]);
    const change = nextGradient.map((slope, n) => slope - gradient[n]);
    const curvature = dot(step, change);
    if (curvature > 0 && history.push({ step, change, curvature }) > MEMORY) history.shift();
    const gain = value - nextValue;
    [weights, gradient, value] = [next, nextGradient, nextValue];
    if (gain < TOLERANCE * (1 + value)) break;
  }
  return weights;
}
