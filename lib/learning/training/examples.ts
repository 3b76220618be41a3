import type { Mention } from "../../language/annotate/detect/detector.ts";
import type { Reader } from "../../language/annotate/reader.ts";
import type { ContextValues } from "../../language/annotate/score/context.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";

/** A mention as a model sees it. Each list has a value for every sense, and a last one for an unlisted sense. */
export interface Example {
  form: number;
  context: ContextValues;
  scores: number[];
  priors: number[];
  /** The index of the sense "not an abbreviation", or -1. */
  plain: number;
}

export interface LabelledExample extends Example {
  label: number;
  weight: number;
}

/** The mention must be in the note that the reader holds. */
export function exampleOf({ note, scorer }: Reader, mention: Mention): Example {
  const scores = scorer.score(note, mention);
  return {
    form: mention.form.index,
    context: scorer.context.copy(),
    scores,
    priors: mention.priors.chances,
    plain: mention.form.plain,
  };
}

/** The mention that a label marks in the reader's note, or none if the lexicon has no such form there. */
export function markedMention({ note, detector }: Reader, start: number, end: number): Mention | undefined {
  const { tokens, sections } = note;
  const first = tokens.tokenAt(start);
  const key = shortFormKey(tokens.text.slice(start, end));
  sections.rewind();
  return detector.markedMention(first, (last) => shortFormKey(tokens.slice(first, last)) === key);
}
