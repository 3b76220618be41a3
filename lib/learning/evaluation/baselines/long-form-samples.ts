// Finley et al. (2016), Corpus B: each long form found in unlabelled notes becomes a sample of its short form.

import type { LabelledSample } from "../../training/labelled-samples.ts";

export interface SearchedSense extends Pick<LabelledSample, "shortForm" | "sense" | "cuis"> {
  phrases: string[];
  /** Case is ignored, except where only case sets a plain word apart from the short form. */
  matchCase?: boolean;
}

const MOST_NOTES_PER_SENSE = 5000;
const MOST_SAMPLES_PER_SENSE = 8000;
const LEAST_CONTEXT = 40;
const MOST_CONTEXT = 100;
const WORD = /[\p{L}\p{N}]+/gu;

interface Tally {
  sense: SearchedSense;
  notes: number;
  samples: LabelledSample[];
  /** The last sample's note and end. Contexts are matched greedily, so the next begins after it. */
  lastNote: number;
  lastEnd: number;
}

export async function harvestLongForms(
  notes: AsyncIterable<string> | Iterable<string>,
  senses: readonly SearchedSense[],
): Promise<LabelledSample[]> {
  const tallies = senses.map((sense): Tally => ({ sense, notes: 0, samples: [], lastNote: 0, lastEnd: 0 }));
  const searches = tallies.flatMap((tally) =>
    tally.sense.phrases.flatMap((phrase) => {
      const words = phrase.match(WORD);
      if (!words) return [];
      const pattern = new RegExp(
        `${words.join("[\\s,/-]{1,3}")}s?(?![\\p{L}\\p{N}])`,
        tally.sense.matchCase ? "uy" : "iuy",
      );
      return [{ first: stemOf(words[0]), pattern, tally }];
    }),
  );
  // The longest phrase of a sense is tried first.
  searches.sort((a, b) => b.pattern.source.length - a.pattern.source.length);
  const byFirstWord = Map.groupBy(searches, ({ first }) => first);
  let note = 0;
  for await (const text of notes) {
    note++;
    for (const { 0: word, index: start } of text.matchAll(WORD)) {
      for (const { pattern, tally } of byFirstWord.get(stemOf(word)) ?? []) {
        const isFull =
          tally.samples.length >= MOST_SAMPLES_PER_SENSE ||
          (tally.notes >= MOST_NOTES_PER_SENSE && tally.lastNote < note);
        pattern.lastIndex = start;
        if (!isFull && pattern.test(text)) takeSample(tally, note, text, start, pattern.lastIndex);
      }
    }
  }
  return tallies.flatMap(({ samples }) => samples);
}

function stemOf(word: string): string {
  return (word.endsWith("s") || word.endsWith("S") ? word.slice(0, -1) : word).toLowerCase();
}

function takeSample(tally: Tally, note: number, text: string, start: number, end: number): void {
  const from = Math.max(start - MOST_CONTEXT, tally.lastNote === note ? tally.lastEnd : 0);
  const to = Math.min(end + MOST_CONTEXT, text.length);
  if (start - from < LEAST_CONTEXT || to - end < LEAST_CONTEXT) return;
  const { shortForm, sense, cuis } = tally.sense;
  // A slice would keep its whole note in memory; joining makes a copy.
  const context = [text.slice(from, start), shortForm, text.slice(end, to)].join("");
  tally.samples.push({
    shortForm,
    sense,
    cuis,
    text: context,
    start: start - from,
    end: start - from + shortForm.length,
  });
  if (tally.lastNote !== note) tally.notes++;
  [tally.lastNote, tally.lastEnd] = [note, to];
}
