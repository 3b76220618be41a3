import { findKey } from "../../lexicon/form-trie.ts";
import { PLAIN_WORD } from "../../lexicon/lexicon.ts";
import { ANY_NUMBER } from "../../lexicon/short-form.ts";
import { type FormRecord, type Model, readFormRecord, type SenseRecord } from "../../model/model.ts";
import { ABSENT } from "../../text/int-table.ts";
import { remembering } from "../../text/remembering.ts";
import type { AnnotatorSettings } from "../settings.ts";
import { type Listing, PriorMaker, type Priors, typedPlainly } from "./priors.ts";

export interface Form extends Listing {
  index: number;
  /** The number in the model of its first sense, and how many it has. */
  firstSense: number;
  count: number;
  /** Of all its senses. */
  labels: number;
  isGenerative: boolean;
  isSlashed: boolean;
  /** By written variant; `null` where it is no abbreviation. */
  known: Map<string, Priors | null>;
  /** For text written in capitals, where case says nothing. */
  caseless?: Priors | null;
}

/** The record of `anyForm`, with a key that no text has. A model may hold it with weights. */
export const ANY_FORM: FormRecord = {
  key: " ",
  senses: [{ expansion: PLAIN_WORD, bias: 0, scale: 0, samples: 0 }],
  variants: [{ written: " ", share: 1, priors: [1] }],
  unlisted: 0.5,
};

/** Decodes the model's forms as they are met, and keeps their priors. */
export class Forms {
  readonly #model: Model;
  readonly #priors: PriorMaker;
  readonly #forms: (Form | undefined)[];
  /** Stands for every form that the lexicon lacks. */
  readonly anyForm: { form: Form; priors: Priors };

  constructor(model: Model, settings: AnnotatorSettings) {
    this.#model = model;
    this.#priors = new PriorMaker(model.blend, settings);
    this.#forms = new Array(model.firstSense.length);
    const index = findKey(model, ANY_FORM.key);
    const form = index === ABSENT ? decode(ANY_FORM, index, model) : this.get(index);
    this.anyForm = { form, priors: this.#priors.ofAnyForm(form) };
  }

  get(index: number): Form {
    this.#forms[index] ??= decode(readFormRecord(this.#model, index), index, this.#model);
    return this.#forms[index];
  }

  /** `isOrdinary`: the corpus knows these letters as a word. */
  priorsOf(form: Form, written: string, isOrdinary: boolean): Priors | null {
    const known = form.known.get(written);
    if (known !== undefined) return known;
    const plain = typedPlainly(written);
    const variant = form.isGenerative ? withAnyNumber(plain) : plain;
    let priors = form.known.get(variant);
    if (priors === undefined) {
      priors = this.#priors.ofVariant(form, variant, isOrdinary);
      form.known.set(variant, priors);
    }
    return priors;
  }

  caselessPriorsOf(form: Form, isOrdinary: boolean): Priors | null {
    if (form.caseless === undefined) form.caseless = this.#priors.ofCaseless(form, isOrdinary);
    return form.caseless;
  }
}

function decode(
  { key, senses, variants, unlisted, errorProne, valueDigits, shortcuts, isTaught }: FormRecord,
  index: number,
  { firstSense, blend }: Model,
): Form {
  const plain = senses.findIndex(({ expansion }) => expansion === PLAIN_WORD);
  // What every mention reads comes first.
  return {
    index,
    firstSense: firstSense[index === ABSENT ? firstSense.length - 1 : index],
    count: senses.length,
    plain,
    valueDigits,
    errorProne,
    // A model of format 1 does not say which forms its site has fitted.
    isTaught: isTaught ?? blend.decision === undefined,
    senses: senses.map(withEveryField),
    isGenerative: key.includes(ANY_NUMBER),
    isSlashed: /^[a-z]+(?:\/[a-z]+)+$/.test(key),
    countries: countriesOf(senses),
    labels: senses.reduce((sum, { labels = 0 }) => sum + labels, 0),
    known: new Map(),
    caseless: undefined,
    key,
    variants,
    unlisted,
    shortcuts,
  };
}

const withAnyNumber = remembering((written) => written.replace(/\d+/g, ANY_NUMBER));

function countriesOf(senses: readonly SenseRecord[]): number[] | undefined {
  const countries = senses.map(({ tags = [] }) => Number(tags.includes("uk")) - Number(tags.includes("us")));
  return countries.some(Boolean) ? countries : undefined;
}

/** One object shape keeps reading fast. The annotator fills in the codes. */
function withEveryField({
  expansion,
  cui,
  tags,
  longForms,
  bias,
  scale,
  samples,
  labels,
}: SenseRecord): SenseRecord & { codes: undefined } {
  return { expansion, cui, codes: undefined, tags, longForms, bias, scale, samples, labels };
}
