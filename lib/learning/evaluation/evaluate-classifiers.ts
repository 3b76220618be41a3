// The conditions of Finley et al. (2016), Tables 1 to 3. Corpus A is labelled by people, and Corpus B is harvested.

import { InputError } from "../../io/input-error.ts";
import { acceptorOf } from "../../language/lexicon/same-sense.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import { type Trainer, trainMajority } from "./baselines/classifier.ts";
import type { ClassifierName } from "./baselines/classifier-names.ts";
import type { Knowledge } from "./baselines/knowledge.ts";
import { harvestLongForms } from "./baselines/long-form-samples.ts";
import { createTrainers } from "./baselines/trainers.ts";
import { splitIntoFolds } from "./folds.ts";
import { commonSenses, type GoldSample, searchedSenses } from "./gold-senses.ts";
import { type ScoredSample, type SenseScores, scoreOutcomes } from "./sample-scores.ts";

export type ConditionName = "train-test" | "cv-labelled" | "harvested-labelled" | "labelled-harvested" | "cv-harvested";

export interface Condition {
  name: ConditionName;
  samples: number;
  /** The accuracy of always choosing the sense that is commonest among the tested samples. */
  majority: number;
  /** The accuracy of a random choice among each short form's common senses. */
  chance: number;
  scores: Partial<Record<ClassifierName, SenseScores>>;
}

/** A row of Table 3: a short form that loses ten points or more when the training samples are harvested. */
interface Gap {
  shortForm: string;
  senses: number;
  harvested: number;
  supervised: number;
}

export interface ClassifierEvaluation {
  conditions: Condition[];
  /** Where the labels have no CUIs, their senses' CUIs in the lexicon stand in. */
  cuiSource: "labels" | "lexicon";
  harvest?: { samples: number; senses: number; sensesFound: number };
  gaps?: { classifier: ClassifierName; rows: Gap[] };
}

export interface ClassifierPlan {
  classifiers: readonly ClassifierName[];
  knowledge: Knowledge;
  /** Without these, the labelled samples are cross-validated. */
  training?: readonly GoldSample[];
  folds: number;
  /** Unlabelled notes, for the conditions that use harvested samples. */
  corpus?: AsyncIterable<string> | Iterable<string>;
  /** Called when a classifier has been scored in a condition. */
  onProgress?: () => void;
}

interface Split {
  training: readonly GoldSample[];
  test: readonly GoldSample[];
}

const LEAST_GAP = 0.1;

export async function evaluateClassifiers(
  samples: readonly GoldSample[],
  plan: ClassifierPlan,
): Promise<ClassifierEvaluation> {
  const cuiSource = samples.some(({ cuis }) => cuis) ? "labels" : "lexicon";
  const withCuis = (group: readonly GoldSample[]): readonly GoldSample[] =>
    cuiSource === "labels" ? group : group.map(withLexiconCui);
  const labelled = withCuis(samples);
  const supervised = plan.training
    ? runCondition("train-test", [{ training: withCuis(plan.training), test: labelled }], plan)
    : runCondition("cv-labelled", crossValidation(labelled, plan.folds), plan);
  if (!plan.corpus) return { conditions: [supervised], cuiSource };

  const senses = searchedSenses(labelled);
  const harvested = (await harvestLongForms(plan.corpus, senses)).map(
    (sample): GoldSample => ({ ...sample, wordings: [sample.sense], accepts: acceptorOf([sample.sense]) }),
  );
  if (harvested.length === 0) throw new InputError("The corpus spells out none of the labelled senses.");
  const semiSupervised = runCondition("harvested-labelled", [{ training: harvested, test: labelled }], plan);
  const sensesFound = Map.groupBy(harvested, ({ shortForm, sense }) => `${shortForm}\n${sense}`).size;
  const classifier = plan.classifiers.includes("cos") ? "cos" : plan.classifiers[0];
  return {
    conditions: [
      supervised,
      semiSupervised,
      runCondition("labelled-harvested", [{ training: labelled, test: harvested }], plan),
      runCondition("cv-harvested", crossValidation(harvested, plan.folds), plan),
    ],
    cuiSource,
    harvest: { samples: harvested.length, senses: senses.length, sensesFound },
    gaps: { classifier, rows: findGaps(labelled, supervised.scores[classifier], semiSupervised.scores[classifier]) },
  };
}

function withLexiconCui(sample: GoldSample): GoldSample {
  return { ...sample, cuis: sample.entry && (sample.entry.cui ? [sample.entry.cui] : []) };
}

function crossValidation(samples: readonly GoldSample[], count: number): Split[] {
  const folds = splitIntoFolds(samples, count);
  if (folds.length < 2) {
    throw new InputError(
      "Cross-validation needs samples from at least two texts and patients. Add some, or use --train.",
    );
  }
  return folds.map((test) => ({ test, training: folds.filter((fold) => fold !== test).flat() }));
}

function runCondition(name: ConditionName, splits: Split[], plan: ClassifierPlan): Condition {
  const trainers = createTrainers(plan.knowledge);
  const scores = plan.classifiers.map((classifier) => {
    const outcomes = splits.flatMap((split) => runSplit(trainers[classifier], split, plan.knowledge));
    plan.onProgress?.();
    return [classifier, scoreOutcomes(outcomes)];
  });
  const tested = splits.flatMap(({ test }) => test);
  const common = commonSenses(tested);
  const guessed = tested.reduce((sum, { shortForm, sense }) => {
    const senses = common.get(shortFormKey(shortForm)) ?? [];
    return sum + (senses.some((other) => other.sense === sense) ? 1 / senses.length : 0);
  }, 0);
  const majority = runSplit(trainMajority, { training: tested, test: tested }, plan.knowledge).filter(
    ({ right }) => right,
  );
  return {
    name,
    samples: tested.length,
    majority: majority.length / tested.length,
    chance: guessed / tested.length,
    scores: Object.fromEntries(scores),
  };
}

function runSplit(train: Trainer, { training, test }: Split, knowledge: Knowledge): ScoredSample[] {
  const classifier = train(training);
  const coded = training.filter(({ cuis }) => cuis);
  const cuiOf = new Map(coded.map(({ sense, cuis }) => [sense, cuis?.[0]]));
  const seen = new Set(coded.map(({ cuis }) => cuis?.[0]));
  const lookUp = (sense: string): string | undefined =>
    cuiOf.has(sense) ? cuiOf.get(sense) : knowledge.conceptsOf(sense)[0];
  return test.map((sample) => {
    const { shortForm, sense, cuis, accepts } = sample;
    const prediction = classifier.classify(sample);
    const right = prediction !== undefined && accepts(prediction.sense);
    const answerCui = cuis && prediction && (prediction.cui ?? lookUp(prediction.sense));
    return { shortForm, sense, answer: prediction?.sense, right, cuis, answerCui, seen: seen.has(cuis?.[0]) };
  });
}

function findGaps(samples: readonly GoldSample[], supervised?: SenseScores, semiSupervised?: SenseScores): Gap[] {
  const common = commonSenses(samples);
  const harvestedAccuracy = new Map(
    semiSupervised?.abbreviations.map(({ shortForm, accuracy }) => [shortFormKey(shortForm), Number(accuracy.value)]),
  );
  const gapOf = (row: Gap): number => row.supervised - row.harvested;
  return (supervised?.abbreviations ?? [])
    .map(({ shortForm, accuracy }) => ({
      shortForm,
      senses: common.get(shortFormKey(shortForm))?.length ?? 0,
      harvested: harvestedAccuracy.get(shortFormKey(shortForm)) ?? 0,
      supervised: Number(accuracy.value),
    }))
    .filter((row) => gapOf(row) >= LEAST_GAP - Number.EPSILON)
    .sort((a, b) => gapOf(b) - gapOf(a));
}
