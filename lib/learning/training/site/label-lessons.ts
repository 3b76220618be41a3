import type { DraftForm } from "../../../language/model/draft.ts";
import { ABSENT } from "../../../language/text/int-table.ts";
import { isPlain } from "../draft-lexicon.ts";
import type { Lesson } from "../labelled-weights.ts";
import type { Sample } from "../samples.ts";
import type { LabelledRow } from "./harvest.ts";
import type { Label } from "./own-wording.ts";
import type { PrivateReader } from "./private-reader.ts";

const CLOSE_UP = { words: 2, weight: 0.5 };
/** A span is left out as a plain word only at odds of about 30 to 1, so its label asks for that much more. */
const WORD_MARGIN = 3.5;
/** How often a label is a slip, what one counts for at least, and how many labels it takes to tell. */
const SLIP = { chance: 0.01, leastWeight: 0.1, leastLabels: 15 };

/** One form's labels. */
export interface LabelledForm {
  form: DraftForm;
  labels: readonly Label[];
  /** The sense of each label, or -1. */
  senses: readonly number[];
  /** What the senses' priors were before the labels. */
  priors: readonly number[];
}

export interface LabelLesson extends Lesson {
  label: number;
  isCloseUp: boolean;
}

/** A second view of a row with only its nearest words, which must then tell the sense without the topic's help. */
function closeUp({ text, start, end }: LabelledRow): Sample {
  // The first part on each side is what touches the mention.
  const before = text
    .slice(0, start)
    .split(" ")
    .slice(-CLOSE_UP.words - 1)
    .join(" ");
  const after = text
    .slice(end)
    .split(" ", CLOSE_UP.words + 1)
    .join(" ");
  const fragment = before + text.slice(start, end) + after;
  return { text: fragment, start: before.length, end: fragment.length - after.length, section: ABSENT, weight: 1 };
}

/** Where the model bears out most labels of a sense, the few that it rules out are probably slips. */
function discountSlips(lessons: readonly LabelLesson[]): void {
  const chanceOf = ({ scores, label }: LabelLesson): number => Math.exp(scores[label]);
  for (const own of Map.groupBy(lessons, ({ label }) => label).values()) {
    if (own.filter((lesson) => chanceOf(lesson) < SLIP.chance).length >= own.length / 2) continue;
    for (const lesson of own)
      lesson.weight *= Math.max(SLIP.leastWeight, chanceOf(lesson) / (chanceOf(lesson) + SLIP.chance));
  }
}

export function lessonsOf({ form, labels, senses }: LabelledForm, reader: PrivateReader): LabelLesson[] {
  const lessons = labels.flatMap(({ row }, n): LabelLesson[] => {
    const label = senses[n];
    const whole = label >= 0 && reader.inNote(form.key, row);
    // No weight could bring back a sense that the form cannot have where it is written so.
    if (!whole || whole.priors[label] === 0) return [];
    const near = reader.inFragment(form.key, closeUp(row));
    return [
      { ...whole, label, weight: 1, isCloseUp: false },
      ...(near ? [{ ...near, label, weight: CLOSE_UP.weight, isCloseUp: true }] : []),
    ];
  });
  if (labels.length >= SLIP.leastLabels) discountSlips(lessons);
  for (const { scores, label } of lessons) if (isPlain(form.senses[label])) scores[label] -= WORD_MARGIN;
  return lessons;
}
