// Finley et al. (2016), BSC: a word's vector bundles the products of the short forms and senses that it stood near.
// A context bundles its words' vectors, and dividing that by the short form leaves something close to the sense.

import { shortFormKey } from "../../../language/lexicon/short-form.ts";
import { bind, bundle, hammingDistance, randomBits, type WeightedBits } from "./bit-vectors.ts";
import { bestOf, classifyByGroup, type Trainer } from "./classifier.ts";
import { addTo, type Features, flatContext, sumOf } from "./finley-features.ts";

export const trainSpatterCode: Trainer = (samples) => {
  const products = new Map<string, WeightedBits[]>();
  for (const group of Map.groupBy(samples, ({ shortForm, sense }) => `${shortForm}\n${sense}`).values()) {
    const bits = bind(shortFormBits(group[0].shortForm), senseBits(group[0].sense));
    for (const [word, count] of sumOf(group.map(flatContext))) {
      if (!products.has(word)) products.set(word, []);
      products.get(word)?.push({ bits, weight: Math.log1p(count) });
    }
  }
  const entropyWeight = entropyWeights(samples.map(flatContext));
  const wordVectors = new Map<string, Int32Array>();
  const contextVector = (context: Features): Int32Array =>
    bundle(
      [...context].flatMap(([word, count]) => {
        const near = products.get(word);
        if (!near) return [];
        const bits = wordVectors.get(word) ?? bundle(near);
        wordVectors.set(word, bits);
        return [{ bits, weight: Math.log1p(count) * entropyWeight(word) }];
      }),
    );
  return classifyByGroup(samples, (senses) => {
    const vectors = new Map([...senses.keys()].map((sense) => [sense, senseBits(sense)]));
    const shortForm = shortFormBits([...senses.values()][0][0].shortForm);
    return (mention) => {
      const quotient = bind(contextVector(flatContext(mention)), shortForm);
      return bestOf(vectors, (sense) => -hammingDistance(quotient, sense));
    };
  });
};

const shortFormBits = (shortForm: string): Int32Array => randomBits(`short form ${shortFormKey(shortForm)}`);
const senseBits = (sense: string): Int32Array => randomBits(`sense ${sense}`);

/** 1 + Σ p log p / log n over the n contexts: 1 for a word in one context, near 0 for a word spread over all. */
function entropyWeights(bags: Features[]): (word: string) => number {
  const totals = sumOf(bags);
  const sums: Features = new Map();
  for (const bag of bags) {
    for (const [word, count] of bag) {
      const share = count / (totals.get(word) ?? count);
      addTo(sums, word, share * Math.log(share));
    }
  }
  return (word) => 1 + (sums.get(word) ?? 0) / Math.log(bags.length + 1);
}
