import { Reader } from "../../../language/annotate/reader.ts";
import type { ContextValues } from "../../../language/annotate/score/context.ts";
import type { Placing } from "../../../language/annotate/score/note.ts";
import { softmax } from "../../../language/annotate/score/scorer.ts";
import type { Model } from "../../../language/model/model.ts";
import { contextOf, sensesAndRest } from "../examples.ts";
import type { Sample } from "../samples.ts";

export interface Observation {
  /** Without the words that may not be learned. */
  context: ContextValues;
  /** What the model makes of the text as it is: a score for each sense, and last for an unlisted one. */
  scores: number[];
  /** The chances that the scorer starts from. */
  priors: number[];
}

type MarkedText = Pick<Sample, "text" | "start" | "end">;

const LEAST_CHANCE = 1e-30;

/** The one way from a site's mention to the features that are fitted. */
export class PrivateReader {
  readonly #whole: Reader;
  readonly #masked: Reader;

  /** `vocabulary` holds the words that may be learned. */
  constructor(model: Model, vocabulary: Int32Array = model.vocabulary) {
    this.#whole = new Reader(model);
    this.#masked = vocabulary === model.vocabulary ? this.#whole : new Reader({ ...model, vocabulary });
  }

  /** Nothing, unless the span is a mention of the form with this key and its sense is in doubt. */
  inNote(key: string, row: MarkedText & Placing): Observation | undefined {
    const mention = this.#whole.readMarked(row.text, row, row);
    if (mention?.form.key !== key || mention.priors.certain !== undefined) return undefined;
    const count = mention.form.senses.length;
    if (this.#masked !== this.#whole) this.#masked.glance(row.text, row);
    return {
      priors: sensesAndRest(softmax([...mention.priors.scores]), count),
      scores: sensesAndRest(mention.chances, count).map((chance) => Math.log(chance + LEAST_CHANCE)),
      context: contextOf(this.#masked, mention),
    };
  }

  inFragment(key: string, sample: Sample): Observation | undefined {
    return this.inNote(key, { ...sample, isFragment: true });
  }
}
