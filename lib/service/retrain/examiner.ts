import type { Abbreviation, Annotator } from "../../language/annotate/abbreviation.ts";
import { createAnnotator } from "../../language/annotate/annotator.ts";
import type { AnnotatorSettings, SiteRule } from "../../language/annotate/settings.ts";
import { findKey } from "../../language/lexicon/form-trie.ts";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { findSense } from "../../language/lexicon/same-sense.ts";
import { shortFormKey, singularOf, withoutDots } from "../../language/lexicon/short-form.ts";
import { type FormRecord, type Model, readFormRecord } from "../../language/model/model.ts";
import { ABSENT } from "../../language/text/int-table.ts";
import { overlaps } from "../../language/text/span.ts";
import { Tokens } from "../../language/text/tokens.ts";
import type { LabelledSample } from "../../learning/training/labelled-samples.ts";
import { isLabelledSense } from "../../learning/training/sense-labels.ts";

/** A labelled mention. */
export type Question = Omit<LabelledSample, "shortForm" | "patient">;

export interface Answer {
  /** The first choice, PLAIN_WORD where no abbreviation is seen, and absent for an unknown one. */
  expansion?: string;
  confidence: number;
  isResolved: boolean;
  isRight: boolean;
}

export const keyOf = ({ text, start, end }: Question): string => shortFormKey(text.slice(start, end));

/** Puts questions to one model. The gate gives it no site rules: they would hide what the model has learned. */
export class Examiner {
  readonly annotator: Annotator;
  readonly #model: Model;
  readonly #tokens: Tokens;
  readonly #forms = new Map<string, FormRecord | undefined>();
  readonly #answers = new Map<Question, Answer>();

  constructor(model: Model, { locale, threshold }: AnnotatorSettings, rules?: readonly SiteRule[]) {
    this.annotator = createAnnotator(model, { locale, threshold, rules });
    this.#model = model;
    this.#tokens = new Tokens(model.vocabulary);
  }

  formOf(key: string): FormRecord | undefined {
    if (!this.#forms.has(key)) {
      const index = findKey(this.#model, key);
      this.#forms.set(key, index === ABSENT ? undefined : readFormRecord(this.#model, index));
    }
    return this.#forms.get(key);
  }

  /** The key of the form that a mention belongs to, which for a plural is its singular's. */
  formKeyOf(written: string): string {
    return shortFormKey(this.formOf(shortFormKey(written)) ? written : singularOf(written));
  }

  /** The model's own spelling of a form, if it has that form. Any other letters are a note's text. */
  spellingOf(written: string): string | undefined {
    const variants = this.formOf(this.formKeyOf(written))?.variants.map((variant) => variant.written);
    return variants?.find((variant) => variant === withoutDots(singularOf(written))) ?? variants?.[0];
  }

  /** The model's own wording of a sense of a form, if it has that sense. */
  wordingOf(key: string, wordings: readonly string[], cui?: string): string | undefined {
    const senses = this.formOf(key)?.senses ?? [];
    return senses[findSense(senses, wordings, cui, this.#tokens)]?.expansion;
  }

  /** Whether an expansion is the labelled sense, in the label's words or the model's. */
  isLabelled(question: Question, expansion: string | undefined): boolean {
    if (expansion === undefined) return false;
    const listed = this.formOf(keyOf(question))?.senses.find((sense) => sense.expansion === expansion);
    return isLabelledSense(listed ?? { expansion }, question, this.#tokens);
  }

  mentionAt(question: Question): Abbreviation | undefined {
    const { text, section, documentType } = question;
    return this.annotator.annotate(text, { section, documentType }).find((mention) => overlaps(mention, question));
  }

  answer(question: Question): Answer {
    let answer = this.#answers.get(question);
    if (!answer) {
      const mention = this.mentionAt(question);
      const expansion = mention ? mention.expansion : PLAIN_WORD;
      const isRight = this.isLabelled(question, expansion);
      answer = { expansion, confidence: mention?.confidence ?? 0, isResolved: mention?.status === "resolved", isRight };
      this.#answers.set(question, answer);
    }
    return answer;
  }
}
