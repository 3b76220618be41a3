import { shortFormKey } from "../../language/lexicon/short-form.ts";

/** A share with its counts. It has no value when nothing was counted. */
export interface Share {
  right: number;
  of: number;
  value: number | null;
}

export function shareOf<T>(items: readonly T[], test: (item: T) => unknown): Share {
  const right = items.filter(test).length;
  return { right, of: items.length, value: items.length > 0 ? right / items.length : null };
}

/** One labelled mention and the answer that it got. */
export interface ScoredSample {
  shortForm: string;
  sense: string;
  /** Absent when there was no answer. */
  answer?: string;
  right: boolean;
  /** The labelled CUIs, best first; empty for a CUI-less sense; absent when the label says nothing of CUIs. */
  cuis?: readonly string[];
  answerCui?: string;
  /** The first labelled CUI was known before the test. */
  seen?: boolean;
}

interface Confusion {
  shortForm: string;
  sense: string;
  answer: string | null;
  count: number;
}

/** The rows of Zweigenbaum's Tables 4 and 5. Strict takes only the first labelled CUI, relaxed any of them. */
export type CuiScores = Record<"all" | "seen" | "unseen" | "cuiLess" | "withCui", { strict: Share; relaxed: Share }>;

export interface SenseScores {
  accuracy: Share;
  /** The least accurate first. */
  abbreviations: { shortForm: string; senses: number; accuracy: Share }[];
  /** The commonest first. */
  confusions: Confusion[];
  cui?: CuiScores;
}

const MOST_CONFUSIONS = 50;

export function scoreOutcomes(outcomes: readonly ScoredSample[]): SenseScores {
  const isRight = ({ right }: ScoredSample): boolean => right;
  const abbreviations = [...Map.groupBy(outcomes, ({ shortForm }) => shortFormKey(shortForm)).values()].map(
    (group) => ({
      shortForm: group[0].shortForm,
      senses: new Set(group.map(({ sense }) => sense)).size,
      accuracy: shareOf(group, isRight),
    }),
  );
  const errors = Map.groupBy(
    outcomes.filter(({ right }) => !right),
    ({ shortForm, sense, answer }) => [shortFormKey(shortForm), sense, answer].join("\n"),
  );
  const confusions = [...errors.values()].map((group) => {
    const [{ shortForm, sense, answer = null }] = group;
    return { shortForm, sense, answer, count: group.length };
  });
  const coded = outcomes.filter(({ cuis }) => cuis);
  return {
    accuracy: shareOf(outcomes, isRight),
    abbreviations: abbreviations.sort(
      (a, b) => Number(a.accuracy.value) - Number(b.accuracy.value) || b.accuracy.of - a.accuracy.of,
    ),
    confusions: confusions.sort((a, b) => b.count - a.count).slice(0, MOST_CONFUSIONS),
    ...(coded.length > 0 && { cui: scoreCuis(coded) }),
  };
}

function scoreCuis(outcomes: ScoredSample[]): CuiScores {
  const row = (test: (outcome: ScoredSample) => unknown): CuiScores["all"] => {
    const group = outcomes.filter(test);
    // No answer is not the answer "CUI-less".
    const isAnswered = ({ answer, right }: ScoredSample): boolean => answer !== undefined || right;
    const share = (matches: (cuis: readonly string[], cui?: string) => boolean): Share =>
      shareOf(group, (outcome) => isAnswered(outcome) && matches(outcome.cuis ?? [], outcome.answerCui));
    return {
      strict: share((cuis, cui) => cuis[0] === cui),
      relaxed: share((cuis, cui) => (cui ? cuis.includes(cui) : cuis.length === 0)),
    };
  };
  return {
    all: row(() => true),
    seen: row(({ seen }) => seen),
    unseen: row(({ seen }) => !seen),
    cuiLess: row(({ cuis }) => cuis?.length === 0),
    withCui: row(({ cuis }) => cuis?.length),
  };
}
