// Counts of a site's mentions: by form, by sense, and by what a decision would change.
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import { singularOf } from "../../language/lexicon/short-form.ts";
import { wordsAround } from "../../language/text/words-around.ts";
import type { Change, Example, FormCount, Reach, SenseGroup } from "../api/site-views.ts";
import type { NotePassage } from "../notes/passages.ts";
import { formKeyOf, type ReadPassage } from "./site-reading.ts";

const CONTEXT_REACH = 70;
const EXAMPLES_OF_SENSE = 30;
const EXAMPLES_OF_CHANGE = 3;

export interface Found {
  passage: NotePassage;
  mention: Abbreviation;
}

const isDoubt = ({ mention }: Found): boolean => mention.status !== "resolved";

export function byForm(read: readonly ReadPassage[]): Map<string, Found[]> {
  const forms = new Map<string, Found[]>();
  const spellings = new Map<string, Found[]>();
  const listFor = (written: string): Found[] => forms.getOrInsert(formKeyOf(written), []);
  for (const { passage, mentions } of read) {
    for (const mention of mentions) spellings.getOrInsertComputed(mention.text, listFor).push({ passage, mention });
  }
  return forms;
}

export function reachOf(found: readonly Found[]): Reach {
  return { mentions: found.length, notes: new Set(found.map(({ passage }) => passage.noteNumber)).size };
}

/** The largest group first. */
function groupsOf<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  return [...Map.groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
}

/** Spread over the notes, since the first few are often one writer's. */
function examplesOf(found: readonly Found[], most: number): Example[] {
  const count = Math.min(most, found.length);
  return Array.from({ length: count }, (_, n) => {
    const { passage, mention } = found[Math.floor((n * found.length) / count)];
    const [before, after] = wordsAround(passage.text, mention, CONTEXT_REACH);
    return { note: passage.note, before, text: mention.text, after, status: mention.status };
  });
}

/** A form goes by the spelling that is most often in doubt. */
function countOf(found: readonly Found[]): FormCount {
  const doubts = found.filter(isDoubt);
  const [[{ mention }]] = groupsOf(doubts.length > 0 ? doubts : found, (one) => singularOf(one.mention.text));
  const unknown = doubts.filter((one) => one.mention.status === "unknown").length;
  return { form: singularOf(mention.text), unknown, uncertain: doubts.length - unknown, ...reachOf(found) };
}

/** The forms with a mention in doubt, by how many they have. */
export function ranked(forms: Map<string, Found[]>): FormCount[] {
  return [...forms.values()]
    .filter((found) => found.some(isDoubt))
    .map(countOf)
    .sort((a, b) => b.unknown + b.uncertain - a.unknown - a.uncertain || a.form.localeCompare(b.form));
}

/** Each sense's doubtful mentions come first, since they are what a decision is about. */
export function bySense(found: readonly Found[]): SenseGroup[] {
  return groupsOf(found, ({ mention }) => mention.expansion?.toLowerCase()).map((group) => {
    const doubts = group.filter(isDoubt);
    const sure = group.filter((one) => !isDoubt(one));
    const examples = examplesOf(doubts, EXAMPLES_OF_SENSE);
    examples.push(...examplesOf(sure, EXAMPLES_OF_SENSE - examples.length));
    const { expansion, cui } = group[0].mention;
    return { expansion, cui, mentions: group.length, doubts: doubts.length, examples };
  });
}

export interface Changed extends Found, Pick<Change, "from" | "to"> {}

const readingOf = (mention: Abbreviation | undefined): Change["from"] =>
  mention && { status: mention.status, expansion: mention.expansion };

/** The mentions of any form that two readings of one passage disagree on. */
export function differences(now: ReadPassage, then: ReadPassage): Changed[] {
  const byPlace = ({ mentions }: ReadPassage): Map<string, Abbreviation> =>
    new Map(mentions.map((mention) => [`${mention.start} ${mention.end}`, mention]));
  const [before, after] = [byPlace(now), byPlace(then)];
  return [...new Map([...before, ...after])].flatMap(([place, mention]) => {
    const [from, to] = [readingOf(before.get(place)), readingOf(after.get(place))];
    return from?.status === to?.status && from?.expansion === to?.expansion
      ? []
      : { passage: now.passage, mention, from, to };
  });
}

/** What overturns a resolved mention comes first, since that is where a decision does harm. */
export function changesOf(changed: readonly Changed[]): Change[] {
  return groupsOf(changed, ({ mention, from, to }) => JSON.stringify([formKeyOf(mention.text), from, to]))
    .map((group) => {
      const [{ mention, from, to }] = group;
      return { form: mention.text, from, to, mentions: group.length, examples: examplesOf(group, EXAMPLES_OF_CHANGE) };
    })
    .sort((a, b) => Number(b.from?.status === "resolved") - Number(a.from?.status === "resolved"));
}
