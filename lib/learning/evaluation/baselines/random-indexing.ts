// Finley et al. (2016), RI: each word is a sparse random ternary vector, and a context is their IDF-weighted sum.

import { seededRandom } from "../../training/random.ts";
import { bestOf, classifyByGroup, type Trainer } from "./classifier.ts";
import { type Features, flatContext, inverseDocumentFrequency, sumOf } from "./finley-features.ts";

const DIMENSIONS = 1800;
/** A word's vector has this many elements of 1, and as many of −1. */
const ONES = 4;

const indexVectors = new Map<string, number[]>();

/** The places of a word's ones, then of its minus ones. */
function placesOf(word: string): number[] {
  let places = indexVectors.get(word);
  if (!places) {
    const random = seededRandom(word);
    const distinct = new Set<number>();
    while (distinct.size < 2 * ONES) distinct.add(random() % DIMENSIONS);
    places = [...distinct];
    indexVectors.set(word, places);
  }
  return places;
}

export const trainRandomIndexing: Trainer = (samples) => {
  const idf = inverseDocumentFrequency(samples.map(flatContext));
  const project = (bag: Features, visit: (place: number, value: number) => void): void => {
    for (const [word, count] of bag) {
      const weight = count * idf(word);
      for (const [n, place] of placesOf(word).entries()) visit(place, n < ONES ? weight : -weight);
    }
  };
  const centroidOf = (bags: Features[]): Float64Array => {
    const centroid = new Float64Array(DIMENSIONS);
    project(sumOf(bags), (place, value) => {
      centroid[place] += value;
    });
    const length = Math.hypot(...centroid) || 1;
    return centroid.map((value) => value / length);
  };
  return classifyByGroup(samples, (senses) => {
    const centroids = new Map([...senses].map(([sense, group]) => [sense, centroidOf(group.map(flatContext))]));
    return (mention) =>
      bestOf(centroids, (centroid) => {
        let product = 0;
        project(flatContext(mention), (place, value) => {
          product += value * centroid[place];
        });
        return product;
      });
  });
};
