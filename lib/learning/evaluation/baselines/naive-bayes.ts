// Finley et al. (2016), NB: one Gaussian for each feature of each sense, and no class priors.
import { bestOf, classifyByGroup, type Trainer } from "./classifier.ts";
import { addTo, type Features, sumOf, weightedContext } from "./finley-features.ts";

/** Keeps one unusual word from dooming a sense. */
const LEAST_LOG_PROBABILITY = -100;
/** A feature with one value in all of a sense's samples would have no spread. */
const LEAST_VARIANCE = 1e-3;

type Gaussians = Map<string, { mean: number; variance: number }>;

export const trainNaiveBayes: Trainer = (samples) =>
  classifyByGroup(samples, (senses) => {
    const models = new Map([...senses].map(([sense, group]) => [sense, fitGaussians(group.map(weightedContext))]));
    return (mention) => bestOf(models, (gaussians) => logLikelihood(gaussians, weightedContext(mention)));
  });

function fitGaussians(bags: Features[]): Gaussians {
  const squares: Features = new Map();
  for (const bag of bags) for (const [word, value] of bag) addTo(squares, word, value ** 2);
  const gaussians: Gaussians = new Map();
  for (const [word, sum] of sumOf(bags)) {
    const mean = sum / bags.length;
    const variance = (squares.get(word) ?? 0) / bags.length - mean ** 2;
    gaussians.set(word, { mean, variance: Math.max(variance, LEAST_VARIANCE) });
  }
  return gaussians;
}

/** Only the features that the context has are counted. */
function logLikelihood(gaussians: Gaussians, context: Features): number {
  let sum = 0;
  for (const [word, value] of context) {
    const { mean, variance } = gaussians.get(word) ?? { mean: 0, variance: 0 };
    const density = variance && -((value - mean) ** 2 / variance + Math.log(2 * Math.PI * variance)) / 2;
    sum += variance ? Math.max(density, LEAST_LOG_PROBABILITY) : LEAST_LOG_PROBABILITY;
  }
  return sum;
}
