// Labelled text for the starter model, and which candidate of a mention its labels name.

import { InputError } from "../../../io/input-error.ts";
import type { Mention } from "../../../language/annotate/detect/mention.ts";
import { PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import { findSense } from "../../../language/lexicon/same-sense.ts";
import { fillNumbers } from "../../../language/lexicon/short-form.ts";
import { wordingStems } from "../../../language/lexicon/wording.ts";
import { overlaps, type Span } from "../../../language/text/span.ts";
import type { Tokens } from "../../../language/text/tokens.ts";

export interface NoteLabel extends Span {
  /** A wording, PLAIN_WORD, or one of the two marks below. */
  meaning: string;
}

/** An abbreviation with no agreed wording, which teaches nothing. */
const UNSETTLED = "?";
/** Opens a local or private meaning, which the lexicon is not to list. */
const LOCAL = "~";

export interface TrainingNote {
  text: string;
  labels: NoteLabel[];
  /** Otherwise, whatever has no label is no abbreviation. */
  isPartial: boolean;
  /** Its writer sought out rare senses. */
  isContrived?: boolean;
  /** Its labels are its own definitions, so it teaches only the decision. */
  isDistant?: boolean;
  /** Notes with one fold are held apart together. */
  fold: number;
  weight: number;
}

/** Reads notes in which a line `=== title` opens each, and `{SOB|shortness of breath}` labels a mention. */
export function parseNotes(file: string, name: string): Pick<TrainingNote, "text" | "labels">[] {
  return file
    .split(/^===.*\n/m)
    .slice(1)
    .map((marked, index) => {
      const labels: NoteLabel[] = [];
      let removed = 0;
      const text = marked.trimEnd().replace(/\{([^{}|\n]+)\|([^{}\n]+)\}/g, (whole, written, meaning, at) => {
        labels.push({ start: at - removed, end: at - removed + written.length, meaning });
        removed += whole.length - written.length;
        return written;
      });
      if (/[{}]/.test(text)) throw new InputError(`${name}: note ${index + 1} has a brace that is no part of a label`);
      return { text, labels };
    });
}

/** The candidate that is right, or nothing where the labels cannot say. */
export function answerFor(mention: Mention, note: TrainingNote, tokens: Tokens, scratch: Tokens): number | undefined {
  const { form, written, priors, definition } = mention;
  const span = { start: tokens.start[mention.first], end: tokens.end[mention.last] };
  const labels = note.labels.filter((label) => overlaps(label, span));
  if (labels.length === 0) return note.isPartial ? undefined : priors.word;
  if (labels.some(({ meaning }) => meaning === UNSETTLED)) return undefined;
  if (labels[0].meaning === PLAIN_WORD) return priors.word;
  const meanings = labels.map(({ meaning }) => meaning.replace(LOCAL, ""));
  const wordings = [meanings.join(" "), meanings.join(" per ")];
  const senses = form.isGenerative
    ? form.senses.map((sense) => ({ ...sense, expansion: fillNumbers(sense.expansion, form.key, written) }))
    : form.senses;
  const listed = findSense(senses, wordings, undefined, scratch);
  if (definition && listed !== definition.sense && findSense([{ expansion: definition.longForm }], wordings) === 0)
    return definition.candidate;
  if (listed >= 0) return priors.chances[listed] > 0 ? listed : form.senses.length;
  const stems = wordingStems(wordings[0]);
  const isWithin = (wording: string): boolean => wordingStems(wording).every((stem) => stems.includes(stem));
  if (definition && isWithin(definition.longForm)) return definition.candidate;
  // The label and the lexicon may cut a stretch differently, as `2L` and `L`, or `q6h` and `q`.
  const [{ start, end }] = labels;
  if (labels.length > 1 || start > span.start || end < span.end) return undefined;
  const isPart = start < span.start || end > span.end + 1;
  const part = isPart ? senses.findIndex(({ expansion }, n) => n !== form.plain && isWithin(expansion)) : -1;
  return part < 0 || priors.chances[part] === 0 ? form.senses.length : part;
}
