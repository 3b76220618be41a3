// Linear classifiers with no intercept and no regularization, fitted by stochastic gradient descent:
// Finley's LR and SVM, and Zweigenbaum's maximum entropy model, which is LR over other features.
import type { LabelledSample } from "../../training/labelled-samples.ts";
import { seededRandom, shuffle } from "../../training/random.ts";
import { type Chooser, classifyByGroup, type Occurrence, type Trainer } from "./classifier.ts";
import { type Features, weightedContext } from "./finley-features.ts";

const MOST_ITERATIONS = 100;
const DAMPING = 0.1;
const NEGLIGIBLE_GRADIENT = 1e-3;
/** Descent has converged when an iteration leaves the mean loss under this, or hardly lowers it. */
const CONVERGED_LOSS = 0.01;
const CONVERGED_CHANGE = 0.005;
/** ε */
const HINGE_MARGIN = 1;

/** Returns one sample's loss, and replaces the scores of the senses with the loss's gradient. */
type Loss = (scores: Float64Array, right: number) => number;

export const logLoss: Loss = (scores, right) => {
  const highest = scores[highestOf(scores)];
  let total = 0;
  for (let n = 0; n < scores.length; n++) {
    scores[n] = Math.exp(scores[n] - highest);
    total += scores[n];
  }
  for (let n = 0; n < scores.length; n++) scores[n] /= total;
  const loss = -Math.log(scores[right]);
  scores[right] -= 1;
  return loss;
};

const hingeLoss: Loss = (scores, right) => {
  const own = scores[right];
  scores[right] = -Infinity;
  const rival = highestOf(scores);
  const loss = Math.max(0, HINGE_MARGIN + scores[rival] - own);
  scores.fill(0);
  if (loss > 0) [scores[rival], scores[right]] = [1, -1];
  return loss;
};

const finleyTrainer =
  (loss: Loss): Trainer =>
  (samples) =>
    classifyByGroup(samples, (senses) =>
      fitLinear(senses, { featuresOf: weightedContext, loss, rate: 0.05, equalSenses: true }),
    );

export const trainLogisticRegression: Trainer = finleyTrainer(logLoss);
export const trainSupportVectorMachine: Trainer = finleyTrainer(hingeLoss);

interface LinearMethod {
  featuresOf: (mention: Occurrence) => Features;
  loss: Loss;
  /** The size of a first step. */
  rate: number;
  /** Each sense weighs the same, however many samples it has. Without this, common words act as an intercept. */
  equalSenses: boolean;
}

/** `rows[n]` is where the weights of the feature with `values[n]` begin. */
interface Example {
  rows: number[];
  values: number[];
}

export function fitLinear(
  senses: Map<string, LabelledSample[]>,
  { featuresOf, loss, rate, equalSenses }: LinearMethod,
): Chooser {
  const names = [...senses.keys()];
  if (names.length === 1) return () => names[0];
  const rowOf = new Map<string, number>();
  const encode = (mention: Occurrence, learn: boolean): Example => {
    const example: Example = { rows: [], values: [] };
    for (const [name, value] of featuresOf(mention)) {
      if (learn && !rowOf.has(name)) rowOf.set(name, rowOf.size * names.length);
      const row = rowOf.get(name);
      if (row === undefined) continue;
      example.rows.push(row);
      example.values.push(value);
    }
    return example;
  };
  const meanSize = [...senses.values()].reduce((sum, group) => sum + group.length, 0) / names.length;
  const examples = [...senses.values()].flatMap((group, right) =>
    group.map((sample) => ({ ...encode(sample, true), right, weight: equalSenses ? meanSize / group.length : 1 })),
  );
  const squares = new Float64Array(rowOf.size * names.length);
  const weights = new Float64Array(rowOf.size * names.length);
  const descent = { weights, squares, rate };
  const scores = new Float64Array(names.length);
  const random = seededRandom(names[0]);
  for (let iteration = 0, previous = Infinity; iteration < MOST_ITERATIONS; iteration++) {
    let mean = 0;
    for (const example of shuffle(examples, random)) {
      mean += (example.weight * loss(score(weights, example, scores), example.right)) / examples.length;
      descend(descent, example, scores, example.weight);
    }
    if (mean < CONVERGED_LOSS || Math.abs(previous - mean) < CONVERGED_CHANGE) break;
    previous = mean;
  }
  return (mention) => names[highestOf(score(weights, encode(mention, false), scores))];
}

function score(weights: Float64Array, { rows, values }: Example, scores: Float64Array): Float64Array {
  scores.fill(0);
  for (let n = 0; n < rows.length; n++) {
    for (let sense = 0; sense < scores.length; sense++) scores[sense] += weights[rows[n] + sense] * values[n];
  }
  return scores;
}

/** AdaGrad: a feature's steps shrink as its gradients add up, so rare words are learned as fast as common ones. */
function descend(
  { weights, squares, rate }: { weights: Float64Array; squares: Float64Array; rate: number },
  example: Example,
  gradient: Float64Array,
  weight: number,
): void {
  const { rows, values } = example;
  for (let sense = 0; sense < gradient.length; sense++) {
    if (Math.abs(gradient[sense]) < NEGLIGIBLE_GRADIENT) continue;
    for (let n = 0; n < rows.length; n++) {
      const slope = weight * gradient[sense] * values[n];
      squares[rows[n] + sense] += slope * slope;
      weights[rows[n] + sense] -= (rate * slope) / Math.sqrt(squares[rows[n] + sense] + DAMPING);
    }
  }
}

function highestOf(scores: Float64Array): number {
  let best = 0;
  for (let n = 1; n < scores.length; n++) if (scores[n] > scores[best]) best = n;
  return best;
}
