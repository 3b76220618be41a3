import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import type { Examiner, Question } from "./examiner.ts";

/** Every word of it is in the candidate, so none is taken from a note, or from data that was withdrawn. */
export interface ModelChange {
  shortForm: string;
  from: string;
  to: string;
  /** The mentions that change so, in the sampled notes and the labelled mentions. */
  count: number;
}

const MOST_CHANGES = 50;
const NOT_RESOLVED = ["(not an abbreviation)", "(uncertain)", "(unknown)"];

function outcomeOf(examiner: Examiner, candidate: Examiner, key: string, mention: Abbreviation | undefined): string {
  if (!mention) return "(not an abbreviation)";
  if (mention.status !== "resolved") return `(${mention.status})`;
  const sense = examiner.formOf(key)?.senses.find(({ expansion }) => expansion === mention.expansion);
  if (!sense) return "(as the note defines it)";
  const isKept = candidate.formOf(key)?.senses.some(({ expansion }) => expansion === sense.expansion);
  return isKept ? sense.expansion : "(a sense that was withdrawn)";
}

export interface Changes {
  /** The most frequent first. */
  changes: ModelChange[];
  /** The mentions in the notes that were resolved, and now read otherwise or are in doubt. */
  unsettled: number;
}

/** What a reader of the notes would see change. */
export function findChanges(
  current: Examiner,
  candidate: Examiner,
  notes: readonly { text: string }[],
  labelled: readonly Question[],
): Changes {
  const changes = new Map<string, ModelChange>();
  const compare = (before: Abbreviation | undefined, after: Abbreviation | undefined): void => {
    const written = (after ?? before)?.text;
    if (written === undefined || (before?.status === after?.status && before?.expansion === after?.expansion)) return;
    const key = candidate.formKeyOf(written);
    const spelling = candidate.spellingOf(written);
    const [from, to] = [outcomeOf(current, candidate, key, before), outcomeOf(candidate, candidate, key, after)];
    if (!(spelling || current.formOf(key)) || from === to) return;
    const shortForm = spelling ?? "(withdrawn)";
    const name = [shortForm, from, to].join("\n");
    changes.set(name, { shortForm, from, to, count: (changes.get(name)?.count ?? 0) + 1 });
  };
  for (const { text } of notes) {
    const [before, after] = [current, candidate].map(
      ({ annotator }) => new Map(annotator.annotate(text).map((mention) => [mention.start, mention])),
    );
    for (const start of new Set([...before.keys(), ...after.keys()])) compare(before.get(start), after.get(start));
  }
  const unsettled = changes
    .values()
    .reduce((sum, { from, count }) => (NOT_RESOLVED.includes(from) ? sum : sum + count), 0);
  for (const question of labelled) compare(current.mentionAt(question), candidate.mentionAt(question));
  return { changes: [...changes.values()].sort((a, b) => b.count - a.count).slice(0, MOST_CHANGES), unsettled };
}
