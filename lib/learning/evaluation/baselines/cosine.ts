// Finley et al. (2016), COS: the sense whose centroid, after a square root and IDF, is nearest in angle to the context.
import { bestOf, classifyByGroup, type Trainer } from "./classifier.ts";
import { type Features, inverseDocumentFrequency, sumOf, weightedContext } from "./finley-features.ts";

export const trainCosine: Trainer = (samples) => {
  const idf = inverseDocumentFrequency(samples.map(weightedContext));
  const centroidOf = (bags: Features[]): Features => {
    const centroid = [...sumOf(bags)].map(([word, sum]) => ({ word, value: Math.sqrt(sum) * idf(word) }));
    const length = Math.sqrt(centroid.reduce((sum, { value }) => sum + value ** 2, 0)) || 1;
    return new Map(centroid.map(({ word, value }) => [word, value / length]));
  };
  return classifyByGroup(samples, (senses) => {
    const centroids = new Map([...senses].map(([sense, group]) => [sense, centroidOf(group.map(weightedContext))]));
    // The context's own length is the same for every sense, so it is left out.
    return (mention) =>
      bestOf(centroids, (centroid) => {
        let product = 0;
        for (const [word, value] of weightedContext(mention)) product += value * idf(word) * (centroid.get(word) ?? 0);
        return product;
      });
  });
};
