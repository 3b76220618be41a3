import type { Trainer } from "./classifier.ts";
import type { ClassifierName } from "./classifier-names.ts";
import { trainCosine } from "./cosine.ts";
import type { Knowledge } from "./knowledge.ts";
import { trainLogisticRegression, trainSupportVectorMachine } from "./linear.ts";
import { trainMaximumEntropy } from "./maximum-entropy.ts";
import { trainNaiveBayes } from "./naive-bayes.ts";
import { trainRandomIndexing } from "./random-indexing.ts";
import { trainSpatterCode } from "./spatter-code.ts";

export function createTrainers(knowledge: Knowledge): Record<ClassifierName, Trainer> {
  return {
    nb: trainNaiveBayes,
    lr: trainLogisticRegression,
    svm: trainSupportVectorMachine,
    cos: trainCosine,
    ri: trainRandomIndexing,
    bsc: trainSpatterCode,
    maxent: (samples) => trainMaximumEntropy(samples, knowledge),
  };
}
