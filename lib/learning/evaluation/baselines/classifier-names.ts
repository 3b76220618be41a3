/** Finley's six in the order of the paper's tables, then Zweigenbaum's. */
export const CLASSIFIER_NAMES = ["nb", "lr", "svm", "cos", "ri", "bsc", "maxent"] as const;
export type ClassifierName = (typeof CLASSIFIER_NAMES)[number];
