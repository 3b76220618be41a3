import type { AnnotateOptions } from "../../../language/annotate/abbreviation.ts";
import { Reader } from "../../../language/annotate/reader.ts";
import type { ContextValues } from "../../../language/annotate/score/context.ts";
import { softmax } from "../../../language/annotate/score/scorer.ts";
import type { Model } from "../../../language/model/model.ts";
import { EDGE } from "../../../language/text/token-ids.ts";
import { exampleOf, markedMention } from "../examples.ts";
import type { Sample } from "../samples.ts";

export interface Observation {
  /** Without the words that may not be learned. */
  context: ContextValues;
  /** What the model makes of the text as it is: a score for each sense, and last for an unlisted one. */
  scores: number[];
  /** The chances that the scorer starts from. */
  priors: number[];
}

type Span = Pick<Sample, "text" | "start" | "end">;

/** The one way from a site's mention to the features that are fitted. */
export class PrivateReader {
  readonly #whole: Reader;
  readonly #masked: Reader;

  /** `vocabulary` holds the words that may be learned. */
  constructor(model: Model, vocabulary: Int32Array) {
    this.#whole = new Reader(model);
    this.#masked = new Reader({ ...model, vocabulary });
  }

  /** Nothing, unless the span is a mention of the form with this key and its sense is in doubt. */
  inNote(key: string, row: Span & AnnotateOptions): Observation | undefined {
    for (const { note } of [this.#whole, this.#masked]) note.read(row.text, row);
    return this.#observe(key, row);
  }

  inFragment(key: string, sample: Sample): Observation | undefined {
    for (const { note } of [this.#whole, this.#masked])
      note.read(sample.text, {}, EDGE).sections.restart(sample.section);
    return this.#observe(key, sample);
  }

  #observe(key: string, { start, end }: Span): Observation | undefined {
    const { note, scorer } = this.#whole;
    const mention = markedMention(this.#whole, start, end);
    if (mention?.form.key !== key || mention.priors.certain !== undefined) return undefined;
    const priors = softmax([...mention.priors.scores]);
    return { priors, scores: scorer.score(note, mention), context: exampleOf(this.#masked, mention).context };
  }
}
