// A few labels or cues have too few words to learn from. So they are widened to a topic: the company of the model's own
// senses, under any form, that lie nearest to them among the word vectors.
import { BAG, slotOf } from "../../../language/annotate/score/context.ts";
import { type DraftForm, type DraftSense, noWeights, type SenseWeights } from "../../../language/model/draft.ts";
import { DIMENSIONS, type Model, PROPER_NAME } from "../../../language/model/model.ts";
import { lengthOf } from "../../../language/model/vector-sum.ts";
import { packTable, unpackTable } from "../../../language/text/int-table.ts";
import { isPlain } from "../draft-lexicon.ts";
import { Profiler, strongest } from "../profile.ts";
import { type Sample, writtenSample } from "../samples.ts";
import { everydaySenses } from "./company.ts";
import { LEAST_PATIENTS } from "./patients.ts";

/** A sense with fewer weights has too little company to lend. */
const LEAST_WEIGHTS = 40;
const MOST_PATIENTS = 24;
/** How many senses stand for what patients share, and how many lend their words. */
const KIN = { shared: 30, lending: 12 };
const LEAST_LIKENESS = 0.2;
/** What a sense's own wording counts for beside its cues or labels. */
const WORDING_SHARE = 0.5;
/** A word with this share of the strongest word's weight counts in full. */
const FULL_SHARE = 0.4;
const WHITENING = { lambda: 50, sweeps: 20 };

/** A vector of unit length, or of none where no word has a vector. */
type Direction = Float32Array;

function dot(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let d = 0; d < DIMENSIONS; d++) sum += one[d] * other[d];
  return sum;
}

function directionOf(...vectors: Float32Array[]): Direction {
  const sum = new Float32Array(DIMENSIONS);
  for (const vector of vectors) for (let d = 0; d < DIMENSIONS; d++) sum[d] += vector[d];
  const length = lengthOf(sum) || 1;
  return sum.map((value) => value / length);
}

interface Lender {
  weights: DraftSense["weights"];
  direction: Direction;
}

function lendersAmong(forms: readonly DraftForm[]): Lender[] {
  return forms
    .flatMap(({ senses }) => senses)
    .filter((sense) => sense.weights.size >= LEAST_WEIGHTS && !isPlain(sense))
    .map(({ weights, vector }) => ({ weights, direction: directionOf(vector) }));
}

/** The mean product of each two dimensions among everyday senses. */
function momentsAmong(forms: readonly DraftForm[]): Float32Array[] {
  const everyday = everydaySenses(forms).map(({ vector }) => directionOf(vector));
  return Array.from({ length: DIMENSIONS }, (_, row) => {
    const moments = new Float32Array(DIMENSIONS);
    for (const one of everyday)
      for (let d = 0; d < DIMENSIONS; d++) moments[d] += (one[row] * one[d]) / everyday.length;
    return moments;
  });
}

/** It reads no name, so that a patient's has no effect at all. */
function profilerOf(model: Model): Profiler {
  const words = [...unpackTable(model.vocabulary)].filter(([, word]) => !(model.wordFlags[word] & PROPER_NAME));
  return new Profiler({ ...model, vocabulary: packTable(new Map(words)) });
}

/** Most teaching needs no topic, so each part is made when it is first used. */
export class Topics {
  readonly #model: Model;
  readonly #forms: readonly DraftForm[];
  #profiler: Profiler | undefined;
  #lenders: Lender[] | undefined;
  #moments: Float32Array[] | undefined;

  /** The model reads the text, and `forms` lend their company. */
  constructor(model: Model, forms: readonly DraftForm[]) {
    this.#model = model;
    this.#forms = forms;
  }

  /** Of a wording or of a list of cues. */
  ofWords(words: string): Direction {
    return this.#ofSamples([writtenSample(words, "")]);
  }

  /** The cosine of a direction and the sense's own wording or company, whichever is nearer. */
  likeness(direction: Direction, { expansion, vector }: DraftSense): number {
    return Math.max(dot(direction, directionOf(vector)), dot(direction, this.ofWords(expansion)));
  }

  /**
   * What the samples of five patients have in common. A sense is only as near as it is to the fifth of them, and only
   * the choice of senses leaves this method, so that no word of a sample does.
   */
  sharedBy(patients: readonly (readonly Sample[])[]): Direction {
    const own = patients.slice(0, MOST_PATIENTS).map((samples) => this.#ofSamples(samples));
    const place = Math.min(own.length - LEAST_PATIENTS, own.length >> 1);
    const likenesses = new Float32Array(own.length);
    const kin = this.#nearest(KIN.shared, (direction) => {
      for (let n = 0; n < own.length; n++) likenesses[n] = dot(own[n], direction);
      return likenesses.sort()[place];
    });
    return directionOf(...kin.map(({ direction }) => direction));
  }

  /** Weights of about unit size for the contexts of a sense with this wording, whose cues or labels lie that way. */
  weightsFor(wording: string, company: Direction = new Float32Array(DIMENSIONS)): SenseWeights {
    const direction = directionOf(
      company,
      this.ofWords(wording).map((value) => WORDING_SHARE * value),
    );
    const topic = { ...noWeights(), vector: this.#whitened(direction) };
    const { weights } = topic;
    for (const kin of this.#nearest(KIN.lending, (other) => dot(direction, other)))
      for (const [word, weight] of kin.weights)
        if (slotOf(word) === BAG && weight > 0) weights.set(word, (weights.get(word) ?? 0) + weight);
    const full = Math.max(...weights.values()) * FULL_SHARE;
    for (const [word, weight] of weights) weights.set(word, Math.min(1, weight / full));
    return topic;
  }

  #ofSamples(samples: readonly Sample[]): Direction {
    this.#profiler ??= profilerOf(this.#model);
    return directionOf(this.#profiler.profile(samples).vector);
  }

  #nearest(count: number, likenessTo: (direction: Direction) => number): Lender[] {
    this.#lenders ??= lendersAmong(this.#forms);
    const near = this.#lenders.flatMap((lender) => {
      const likeness = likenessTo(lender.direction);
      return likeness >= LEAST_LIKENESS ? { lender, likeness } : [];
    });
    return strongest(near, count, ({ likeness }) => likeness).map(({ lender }) => lender);
  }

  /** What all clinical writing has tells little (Fisher's discriminant). Solves (1 + λM) x = direction by Gauss-Seidel. */
  #whitened(direction: Direction): Direction {
    const { lambda, sweeps } = WHITENING;
    this.#moments ??= momentsAmong(this.#forms);
    const solved = new Float32Array(DIMENSIONS);
    for (let sweep = 0; sweep < sweeps; sweep++)
      for (const [d, moments] of this.#moments.entries())
        solved[d] += (direction[d] - solved[d] - lambda * dot(moments, solved)) / (1 + lambda * moments[d]);
    return directionOf(solved);
  }
}
