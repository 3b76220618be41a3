import { Reader } from "../../../language/annotate/reader.ts";
import type { ContextValues } from "../../../language/annotate/score/context.ts";
import type { SiteRule } from "../../../language/lexicon/site-rule.ts";
import type { Model } from "../../../language/model/model.ts";
import { LOWER } from "../../../language/text/token-ids.ts";
import { Tokens } from "../../../language/text/tokens.ts";
import { contextOf } from "../examples.ts";
import { answerFor, type TrainingNote } from "./training-notes.ts";

/** A labelled mention in the training notes. */
export interface Sighting {
  form: number;
  note: TrainingNote;
  /** The candidate that is right. */
  label: number;
  weight: number;
  context: ContextValues;
  priors: number[];
  /** The index of the sense "not an abbreviation", or -1, and that of the candidate. */
  plain: number;
  word: number;
  isInSmallLetters: boolean;
  /** Its spelling suggests a name or a code. */
  hasSigns: boolean;
}

/** A contrived note follows flatter priors than real ones do. Left as they are, the priors would seem worth little. */
function flattened(chances: readonly number[]): number[] {
  const roots = chances.map(Math.sqrt);
  const total = roots.reduce((sum, root) => sum + root);
  return roots.map((root) => root / total);
}

/** Reads the notes with a model that has its lexicon and no weights yet. */
export function sight(model: Model, notes: readonly TrainingNote[], rules: readonly SiteRule[] = []): Sighting[] {
  const reader = new Reader(model, { rules });
  const scratch = new Tokens(model.vocabulary);
  const { tokens } = reader.note;
  return notes
    .filter(({ isDistant }) => !isDistant)
    .flatMap((note) =>
      reader.glance(note.text).flatMap((mention): Sighting[] => {
        const { form, priors, first, signs } = mention;
        const label = answerFor(mention, note, tokens, scratch);
        if (label === undefined) return [];
        return [
          {
            form: form.index,
            note,
            label,
            weight: note.weight,
            context: contextOf(reader, mention),
            priors: note.isContrived ? flattened(priors.chances) : priors.chances,
            plain: form.plain,
            word: priors.word,
            isInSmallLetters: tokens.kind[first] === LOWER,
            hasSigns: signs !== 0,
          },
        ];
      }),
    );
}
