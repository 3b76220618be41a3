import { conceptOf } from "../lexicon/concepts.ts";
import { findKey } from "../lexicon/form-trie.ts";
import { fillNumbers, shortFormKey, singularOf } from "../lexicon/short-form.ts";
import { wordingKey } from "../lexicon/wording.ts";
import type { Model, SenseRecord } from "../model/model.ts";
import { ABSENT } from "../text/int-table.ts";
import { FULL_STOP, UPPER } from "../text/token-ids.ts";
import type { Abbreviation, AnnotateOptions, Annotator, Reading, Status } from "./abbreviation.ts";
import { type DefinedForm, pinnedForms } from "./definitions/defined-forms.ts";
import type { Mention } from "./detect/detector.ts";
import type { Form } from "./detect/forms.ts";
import { decidingWords } from "./evidence.ts";
import { isInMedicationOrder } from "./medication-orders.ts";
import { type Finding, Reader } from "./reader.ts";
import { bestSense } from "./score/scorer.ts";
import type { AnnotatorSettings } from "./settings.ts";
import { SlashLists } from "./slash-lists.ts";

/** No reading is claimed to be beyond doubt. */
const HIGHEST_CONFIDENCE = 0.999;

/** For a definition whose letters agree only loosely. */
const LOOSE_CONFIDENCE = 0.5;

const rounded = (confidence: number): number => Math.min(HIGHEST_CONFIDENCE, Math.round(confidence * 1000) / 1000);

const reading = (expansion: string, cui: string | undefined, confidence: number): Reading =>
  cui ? { expansion, cui, confidence: rounded(confidence) } : { expansion, confidence: rounded(confidence) };

function readingOf({ form, written }: Mention, sense: number, chances: readonly number[]): Reading {
  const { expansion, cui } = form.senses[sense];
  return reading(form.isGenerative ? fillNumbers(expansion, form.key, written) : expansion, cui, chances[sense]);
}

/** Best first, without the plain word and those that the site forbids. */
const otherSenses = ({ form, priors }: Mention, best: number, chances: readonly number[]): number[] =>
  [...form.senses.keys()]
    .filter((n) => n !== best && n !== form.plain && priors.chances[n] > 0)
    .sort((a, b) => chances[b] - chances[a]);

const isErrorProne = ({ errorProne }: Form, sense: SenseRecord | undefined): boolean =>
  errorProne === "rivals" || (errorProne === "flagged" && sense?.tags?.includes("order") === true);

/** A defined form beside what the lexicon knows of it. */
interface DefinedMeaning {
  form: Form | undefined;
  same: SenseRecord | undefined;
  isResolved: boolean;
  reading: Reading;
}

/** Turns a reader's findings into the results that users see. */
class ModelAnnotator implements Annotator {
  readonly modelVersion: string;
  readonly #model: Model;
  readonly #reader: Reader;
  readonly #neverResolved: ReadonlySet<string>;
  readonly #pins: ReadonlyMap<string, DefinedForm>;
  readonly #lists: SlashLists;
  readonly #meanings = new WeakMap<DefinedForm, DefinedMeaning>();

  constructor(model: Model, settings: AnnotatorSettings) {
    const rules = settings.rules ?? [];
    this.modelVersion = model.version;
    this.#model = model;
    this.#lists = new SlashLists(model.concepts);
    this.#reader = new Reader(model, settings);
    this.#neverResolved = new Set(
      rules.filter(({ action }) => action === "never-resolve").map(({ abbreviation }) => shortFormKey(abbreviation)),
    );
    this.#pins = new Map(pinnedForms(rules).map((pin) => [shortFormKey(pin.shortForm), pin]));
  }

  annotate(text: string, options: AnnotateOptions = {}): Abbreviation[] {
    const findings = this.#reader.read(text, options);
    const { sections } = this.#reader.note;
    if (options.evidence) sections.rewind();
    const abbreviations: Abbreviation[] = [];
    for (let index = 0; index < findings.length; index++) {
      const finding = findings[index];
      const abbreviation = finding.mention
        ? this.#presentMention(findings, index, finding.mention, options)
        : finding.defined
          ? this.#presentDefined(finding, finding.defined, options)
          : this.#presentGuesses(finding, finding.unseen?.guesses ?? [], options);
      if (!abbreviation) continue;
      const mayBeList = finding.mention?.form.isSlashed && abbreviation.status === "resolved" && !abbreviation.cui;
      if (mayBeList) abbreviations.push(...this.#lists.split(abbreviation));
      else abbreviations.push(abbreviation);
    }
    return abbreviations;
  }

  #presentMention(
    findings: readonly Finding[],
    index: number,
    mention: Mention,
    options: AnnotateOptions,
  ): Abbreviation | undefined {
    const finding = findings[index];
    const { chances } = finding;
    const { form, priors } = mention;
    const { tokens } = this.#reader.note;
    const unlisted = chances[form.senses.length];
    const isInSmallLetters = tokens.kind[mention.first] !== UPPER && !priors.isListed;
    const notAbbreviated = (form.plain < 0 ? 0 : chances[form.plain]) + (isInSmallLetters ? unlisted : 0);
    if (notAbbreviated >= 0.5) return undefined;
    const pin = this.#pins.size > 0 && this.#pins.get(form.key);
    if (pin) return this.#presentDefined(finding, pin, options);

    const best = bestSense(chances, form.plain);
    if (best < 0)
      return form.senses.length === 1 && form.plain === 0 ? undefined : this.#presentGuesses(finding, [], options);
    const isHazard = form.errorProne === "rivals" && isInMedicationOrder(this.#model, tokens, findings, index);
    const isBarred = isHazard || (this.#neverResolved.size > 0 && this.#neverResolved.has(form.key));
    const isResolved = chances[best] >= this.#reader.threshold && !isBarred;
    const abbreviation = this.#present(
      finding,
      isResolved ? "resolved" : "uncertain",
      readingOf(mention, best, chances),
    );
    if (isErrorProne(form, form.senses[best])) abbreviation.errorProne = true;
    if (wantsAlternatives(options, isResolved)) {
      abbreviation.alternatives = otherSenses(mention, best, chances).map((n) => readingOf(mention, n, chances));
    }
    if (options.evidence && priors.certain === undefined) {
      const [runnerUp = form.plain < 0 ? form.senses.length : form.plain] = otherSenses(mention, best, chances);
      abbreviation.evidence = decidingWords(this.#reader, mention, best, runnerUp);
    }
    return abbreviation;
  }

  #presentDefined(finding: Finding, defined: DefinedForm, options: AnnotateOptions): Abbreviation {
    const meaning = this.#meanings.get(defined) ?? this.#meaningOf(defined);
    this.#meanings.set(defined, meaning);
    const { form, same, isResolved } = meaning;
    const abbreviation = this.#present(finding, isResolved ? "resolved" : "uncertain", meaning.reading);
    if (form && isErrorProne(form, same)) abbreviation.errorProne = true;
    if (wantsAlternatives(options, isResolved)) {
      const others = form?.senses.filter((sense, n) => sense !== same && n !== form.plain) ?? [];
      abbreviation.alternatives = others.map((sense) => reading(sense.expansion, sense.cui, 0));
    }
    return abbreviation;
  }

  #meaningOf({ shortForm, longForm, cui, guess }: DefinedForm): DefinedMeaning {
    const key = shortFormKey(shortForm);
    const index = findKey(this.#model, key);
    const singular = index === ABSENT ? findKey(this.#model, shortFormKey(singularOf(shortForm))) : index;
    const form = singular === ABSENT ? undefined : this.#reader.detector.forms.get(singular);
    const wording = wordingKey(longForm);
    const same = form && this.#reader.detector.forms.senseWorded(form, wording);
    const concept = cui ?? (same ? same.cui : conceptOf(this.#model.concepts, wording));
    const isResolved = !guess && !this.#neverResolved.has(key);
    return { form, same, isResolved, reading: reading(longForm, concept, guess ? LOOSE_CONFIDENCE : 1) };
  }

  #presentGuesses(finding: Finding, guesses: readonly Reading[], options: AnnotateOptions): Abbreviation {
    if (guesses.length === 0) return this.#present(finding, "unknown", undefined);
    const [best, ...others] = guesses.map(({ expansion, cui, confidence }) => reading(expansion, cui, confidence));
    const abbreviation = this.#present(finding, "uncertain", best);
    if (options.alternatives) abbreviation.alternatives = others;
    return abbreviation;
  }

  #present({ first, last, mention }: Finding, status: Status, best: Reading | undefined): Abbreviation {
    const { tokens } = this.#reader.note;
    // The last dot of "b.i.d." is its own; the dot after "mg." or "C. diff." ends a sentence.
    const ownsDot =
      mention && tokens.id[last + 1] === FULL_STOP && tokens.isGlued(last + 1) && /\.\w{1,2}$/.test(mention.written);
    const start = tokens.start[first];
    const end = tokens.end[ownsDot ? last + 1 : last];
    const text = tokens.text.slice(start, end);
    if (!best) return { start, end, text, status, confidence: 0 };
    const { expansion, cui, confidence } = best;
    return cui
      ? { start, end, text, status, expansion, cui, confidence }
      : { start, end, text, status, expansion, confidence };
  }
}

const wantsAlternatives = ({ alternatives }: AnnotateOptions, isResolved: boolean): boolean =>
  alternatives === "all" || (alternatives === "uncertain" && !isResolved);

export function createAnnotator(model: Model, settings: AnnotatorSettings = {}): Annotator {
  return new ModelAnnotator(model, settings);
}
