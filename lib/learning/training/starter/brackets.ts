// What teaches the decision when brackets define a form, and when their letters only happen to agree.
import { findDefinitions } from "../../../language/annotate/definitions/find.ts";
import { Reader } from "../../../language/annotate/reader.ts";
import { DIMENSIONS, type Model } from "../../../language/model/model.ts";
import { MARGIN } from "../../../language/text/tokens.ts";
import type { NoteLabel, TrainingNote } from "./training-notes.ts";

const CHANCE_WEIGHT = 0.15;
const REACH = 160;

function agreesInBrackets(text: string, { start, end }: NoteLabel): boolean {
  const written = text.slice(start, end);
  if (!/^[A-Z]{2,6}$/.test(written) || !/[a-z] $/.test(text.slice(start - 2, start))) return false;
  const before = text.slice(Math.max(0, start - REACH), start);
  return findDefinitions(`${before}(${written})`, { guesses: true }).some((found) => found.start > before.length);
}

/** A copy of a written note, with brackets around each labelled form that the words before it happen to spell. */
export function withChanceBrackets(note: TrainingNote): TrainingNote[] {
  const chosen = note.isPartial ? [] : note.labels.filter((label) => agreesInBrackets(note.text, label));
  if (chosen.length === 0) return [];
  const textOf = ({ start, end }: NoteLabel): string => note.text.slice(start, end);
  const forms = new Set(chosen.map(textOf));
  const labels = note.labels
    .filter((label) => forms.has(textOf(label)))
    .map((label) => {
      const shift = 2 * chosen.filter(({ start }) => start < label.start).length + Number(chosen.includes(label));
      return { ...label, start: label.start + shift, end: label.end + shift };
    });
  const text = chosen.reduceRight(
    (marked, label) => `${marked.slice(0, label.start)}(${textOf(label)})${marked.slice(label.end)}`,
    note.text,
  );
  return [{ ...note, text, labels, isPartial: true, weight: CHANCE_WEIGHT }];
}

/** The direction in which the topics of edited prose differ from those of notes, so long that they lie 2 apart on it. */
export function literatureOf(model: Model, notes: readonly TrainingNote[]): number[] {
  const reader = new Reader(model);
  const meanTopic = (some: readonly TrainingNote[]): Float64Array => {
    const mean = new Float64Array(DIMENSIONS);
    for (const { text } of some) {
      reader.glance(text);
      for (const [d, value] of reader.note.topicAt(MARGIN).entries()) mean[d] += value / some.length;
    }
    return mean;
  };
  const prose = meanTopic(notes.filter(({ isDistant }) => isDistant));
  const difference = meanTopic(notes.filter(({ isPartial }) => !isPartial)).map((value, d) => prose[d] - value);
  const square = difference.reduce((sum, value) => sum + value * value, 0);
  return Array.from(difference, (value) => Number(((2 * value) / (square || 1)).toFixed(3)));
}
