/** The expansion of the sense "not an abbreviation here": a plain word, a name or a letter used as a label. */
export const PLAIN_WORD = "(word)";

/**
 * `us` and `uk`: mainly used there. `order`: a drug, dose, route or frequency.
 * `open`: the short form often means something that the lexicon does not list.
 */
export const SENSE_TAGS = ["us", "uk", "order", "open"] as const;
export type SenseTag = (typeof SENSE_TAGS)[number];

/** One sense of one short form. */
export interface LexiconEntry {
  key: string;
  /** For each written variant, the percent of its mentions that have this sense. */
  priors: Map<string, number>;
  expansion: string;
  cui?: string;
  /** The tables were reviewed for it, and none has the concept. */
  isCuiLess?: boolean;
  /** The long forms to search for. */
  phrases: string[];
  /** Lists of cue words, and fragments in which `_` stands for the short form and `¶` for a line break. */
  contexts: string[];
  tags: SenseTag[];
  sources: string[];
}

export function groupByKey<T extends { key: string }>(entries: Iterable<T>): Map<string, T[]> {
  return Map.groupBy(entries, ({ key }) => key);
}
