import { shortFormKey } from "../../../language/lexicon/short-form.ts";
import type { LabelledSample } from "../../training/labelled-samples.ts";

/** A mention whose place is given and whose sense is asked for. */
export type Occurrence = Pick<LabelledSample, "shortForm" | "text" | "start" | "end" | "section" | "documentType">;

export interface Prediction {
  sense: string;
  /** Set where the answer does not come from a training sample, which would have its own CUIs. */
  cui?: string;
}

export interface Classifier {
  /** Returns nothing for a short form about which it has learned nothing. */
  classify(mention: Occurrence): Prediction | undefined;
}

export type Trainer = (samples: readonly LabelledSample[]) => Classifier;

/** Chooses a sense for the mentions of one group. */
export type Chooser = (mention: Occurrence) => string;

/** Fits a separate model to each group of samples, by default each short form's, when it is first needed. */
export function classifyByGroup(
  samples: readonly LabelledSample[],
  learn: (senses: Map<string, LabelledSample[]>) => Chooser,
  groupOf: (mention: Occurrence) => string = ({ shortForm }) => shortFormKey(shortForm),
): Classifier {
  const groups = Map.groupBy(samples, groupOf);
  const choosers = new Map<string, Chooser>();
  return {
    classify(mention: Occurrence): Prediction | undefined {
      const name = groupOf(mention);
      const group = groups.get(name);
      if (!group) return undefined;
      const choose = choosers.get(name) ?? learn(Map.groupBy(group, ({ sense }) => sense));
      choosers.set(name, choose);
      return { sense: choose(mention) };
    },
  };
}

/** The key of the first entry with the highest score. */
export function bestOf<T>(entries: Map<string, T>, score: (value: T) => number): string {
  let [best, highest] = ["", -Infinity];
  for (const [key, value] of entries) {
    const current = score(value);
    if (current > highest || best === "") [best, highest] = [key, current];
  }
  return best;
}

/** The baseline that always answers with a short form's commonest sense. */
export const trainMajority: Trainer = (samples) =>
  classifyByGroup(samples, (senses) => {
    const commonest = bestOf(senses, (group) => group.length);
    return () => commonest;
  });
