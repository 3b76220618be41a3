import { Reader } from "../../../language/annotate/reader.ts";
import { MEASURES, type Measure, ROLES } from "../../../language/annotate/score/measures.ts";
import { FIRST_OUTPUT, HIDDEN_UNITS, type Inputs, Network, ROW } from "../../../language/annotate/score/network.ts";
import { softmax } from "../../../language/annotate/score/scorer.ts";
import type { SiteRule } from "../../../language/lexicon/site-rule.ts";
import type { DecisionWeights, Model } from "../../../language/model/model.ts";
import { Tokens } from "../../../language/text/tokens.ts";
import { seededRandom, shuffle } from "../random.ts";
import { answerFor, type TrainingNote } from "./training-notes.ts";

/** What a role's score gains from a measure before anything is fitted. Fitting is held near it. */
export type StartingWeights = Partial<Record<(typeof ROLES)[number], Partial<Record<Measure, number>>>>;

/** One span as the decision met it, and the candidate that was right. */
export interface Case {
  span: Inputs;
  candidates: { score: number; role: number; inputs: Inputs | undefined }[];
  label: number;
  weight: number;
}

interface Lesson extends Case {
  /** The chance that each candidate should get. */
  target: number[];
}

const TEACHERS = 4;
const EPOCHS = 14;
const BATCH = 32;
const RATE = 0.006;
/** The strength of the pull to the starting weights, against the summed loss. */
const PENALTY = 1.5;
const EASY = 0.95;
const EASY_SPACING = 4;
const START_SPREAD = 0.3;

const copyOf = ({ count, measures, values }: Inputs): Inputs => ({
  count,
  measures: measures.slice(0, count),
  values: values.slice(0, count),
});

export function startingDecision(start: StartingWeights): DecisionWeights {
  const row = (name: Measure): number[] => [
    ...Array<number>(HIDDEN_UNITS).fill(0),
    ...ROLES.map((role) => start[role]?.[name] ?? 0),
  ];
  return { inputs: Object.fromEntries(MEASURES.map((name) => [name, row(name)])), outputs: [] };
}

/** The decisions that a model makes in notes that it has not learned from. */
export function casesIn(model: Model, notes: readonly TrainingNote[], rules: readonly SiteRule[] = []): Case[] {
  const reader = new Reader(model, { rules });
  reader.decider.stopsEarly = false;
  const scratch = new Tokens(model.vocabulary);
  const cases: Case[] = [];
  let easy = 0;
  for (const note of notes) {
    let candidates: Case["candidates"] = [];
    reader.decider.witness = {
      span(mention, measured) {
        const label = answerFor(mention, note, reader.note.tokens, scratch);
        const hasChoice = mention.priors.chances[mention.form.senses.length] < 0.9;
        candidates = [];
        if (label === undefined || !hasChoice) return;
        // The easy mentions of words such as "in" would be half of all, so a few stand for the rest.
        const isEasy = label === mention.priors.word && mention.chances[label] > EASY;
        if (isEasy && easy++ % EASY_SPACING !== 0) return;
        cases.push({ span: copyOf(measured), candidates, label, weight: note.weight * (isEasy ? EASY_SPACING : 1) });
      },
      candidate: (score, role, measured) => candidates.push({ score, role, inputs: measured && copyOf(measured) }),
    };
    reader.read(note.text);
  }
  return cases;
}

function addRows(gradient: Float64Array, { count, measures, values }: Inputs, slopes: Float64Array): void {
  for (let n = 0; n < count; n++)
    for (let unit = 0; unit < ROW; unit++) gradient[measures[n] * ROW + unit] += values[n] * slopes[unit];
}

export function chancesOf(network: Network, { span, candidates }: Case, sums: Float64Array[] = []): number[] {
  network.readSpan(span);
  return softmax(
    candidates.map(({ score, role, inputs }, n) => {
      if (!inputs) return score;
      const added = network.score(inputs, role);
      sums[n]?.set(network.sums);
      return score + added;
    }),
  );
}

/** Adds the slope of one case's negative log-likelihood. `room` holds arrays to work in. */
function addGradient(network: Network, one: Lesson, gradient: Float64Array, room: Float64Array[]): void {
  while (room.length < one.candidates.length + 2) room.push(new Float64Array(ROW));
  const chances = chancesOf(network, one, room);
  const [slopes, ofSpan] = [room[chances.length], room[chances.length + 1].fill(0)];
  for (const [n, { role, inputs }] of one.candidates.entries()) {
    const error = one.weight * (chances[n] - one.target[n]);
    if (!inputs || Math.abs(error) < 1e-5) continue;
    const outputs = FIRST_OUTPUT + role * HIDDEN_UNITS;
    slopes.fill(0)[HIDDEN_UNITS + role] = error;
    for (let unit = 0; unit < HIDDEN_UNITS; unit++) {
      if (room[n][unit] <= 0) continue;
      gradient[outputs + unit] += error * room[n][unit];
      slopes[unit] = error * network.weights[outputs + unit];
    }
    addRows(gradient, inputs, slopes);
    for (let unit = 0; unit < ROW; unit++) ofSpan[unit] += slopes[unit];
  }
  addRows(gradient, one.span, ofSpan);
}

/**
 * This is also what calibrates the confidence. A small network's answers to rare cases depend much on its random start,
 * so several are fitted, and the one that ships learns their mean (Hinton et al. 2015).
 */
export function fitDecision(start: DecisionWeights, cases: readonly Case[]): DecisionWeights {
  if (cases.length === 0) return start;
  const labelled = cases.map((one) => ({ ...one, target: one.candidates.map((_, n) => Number(n === one.label)) }));
  const teachers = Array.from({ length: TEACHERS }, (_, n) => new Network(fitNetwork(start, labelled, `teacher ${n}`)));
  const taught = cases.map((one) => {
    const opinions = teachers.map((teacher) => chancesOf(teacher, one));
    const target = one.candidates.map((_, n) => opinions.reduce((sum, chances) => sum + chances[n], 0) / TEACHERS);
    return { ...one, target };
  });
  return fitNetwork(start, taught, "decision");
}

/** Maximum likelihood by Adam (Kingma and Ba 2015). */
function fitNetwork(start: DecisionWeights, cases: readonly Lesson[], seed: string): DecisionWeights {
  const network = new Network(start);
  const { weights } = network;
  const anchor = weights.slice();
  const random = seededRandom(seed);
  for (let n = 0; n < FIRST_OUTPUT; n++)
    if (n % ROW < HIDDEN_UNITS) weights[n] = START_SPREAD * (random() / 2 ** 31 - 1);
  const [gradient, mean, square] = [0, 1, 2].map(() => new Float64Array(weights.length));
  const room: Float64Array[] = [];
  const steps = EPOCHS * Math.ceil(cases.length / BATCH);
  for (let step = 0; step < steps; ) {
    const order = shuffle([...cases], random);
    for (let from = 0; from < order.length; from += BATCH) {
      gradient.fill(0);
      for (const one of order.slice(from, from + BATCH)) addGradient(network, one, gradient, room);
      const rate = (RATE * (1 - step / steps) * Math.sqrt(1 - 0.999 ** ++step)) / (1 - 0.9 ** step);
      for (let n = 0; n < weights.length; n++) {
        const slope = gradient[n] / BATCH + (PENALTY * (weights[n] - anchor[n])) / cases.length;
        mean[n] += 0.1 * (slope - mean[n]);
        square[n] += 0.001 * (slope * slope - square[n]);
        weights[n] -= (rate * mean[n]) / (Math.sqrt(square[n]) + 1e-6);
      }
    }
  }
  const part = (from: number, length: number): number[] =>
    Array.from(weights.subarray(from, from + length), (weight) => Number(weight.toFixed(3)));
  return {
    inputs: Object.fromEntries(MEASURES.map((name, index) => [name, part(index * ROW, ROW)])),
    outputs: ROLES.map((_, role) => part(FIRST_OUTPUT + role * HIDDEN_UNITS, HIDDEN_UNITS)),
  };
}
