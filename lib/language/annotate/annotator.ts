import { ConceptFinder } from "../concepts/concept-finder.ts";
import type { Code, Concept } from "../concepts/term.ts";
import { Terminology } from "../concepts/terminology.ts";
import { conceptOf } from "../lexicon/concepts.ts";
import { findSense } from "../lexicon/same-sense.ts";
import { fillNumbers, shortFormKey, singularOf } from "../lexicon/short-form.ts";
import { wordingKey } from "../lexicon/wording.ts";
import { knownTo } from "../model/known.ts";
import type { Model, SenseRecord } from "../model/model.ts";
import { CleanView } from "../text/clean/view.ts";
import { FULL_STOP } from "../text/token-ids.ts";
import type {
  Abbreviation,
  AnnotateOptions,
  Annotator,
  Basis,
  ConceptAnnotator,
  Reading,
  Status,
} from "./abbreviation.ts";
import type { Form } from "./detect/forms.ts";
import type { Mention } from "./detect/mention.ts";
import type { Pin } from "./detect/pins.ts";
import { decidingWords } from "./evidence.ts";
import { Guesser } from "./guess/guesser.ts";
import { isInMedicationOrder } from "./medication-orders.ts";
import { Reader } from "./reader.ts";
import { dismissedBy } from "./rules.ts";
import { type AnnotatorSettings, DEFAULT_THRESHOLD } from "./settings.ts";
import { SlashLists } from "./slash-lists.ts";

/** No reading is claimed to be beyond doubt. */
const HIGHEST_CONFIDENCE = 0.999;
/** The decision is calibrated on held-apart notes, and a new site's are harder. So the odds of a reading are divided by this. */
const CAUTION = 2;
/** A sense that is less likely than this is no guess worth showing. One that this or other notes use needs less. */
const LEAST_GUESS = { rare: 0.1, attested: 0.02 };
const LEAST_ATTESTING_LABELS = 3;

const rounded = (confidence: number): number => Math.min(HIGHEST_CONFIDENCE, Math.round(confidence * 1000) / 1000);

/** What a candidate is reported as. */
interface Answer extends Omit<Reading, "confidence"> {
  /** Null for none. A listed sense keeps them once they have been looked up. */
  codes?: readonly Code[] | null;
}

const reading = ({ expansion, cui }: Answer, confidence: number): Reading =>
  cui ? { expansion, cui, confidence: rounded(confidence) } : { expansion, confidence: rounded(confidence) };

const confidenceOf = (chance: number): number => chance / (chance + CAUTION * (1 - chance));

/** A defined sense is given in the note's own words. */
function answerOf({ form, written, definition }: Mention, candidate: number): Answer {
  if (candidate === definition?.candidate && !(definition.guess && definition.sense === candidate))
    return { expansion: definition.longForm, cui: definition.cui, codes: undefined };
  const sense = form.senses[candidate];
  if (!form.isGenerative) return sense;
  return { expansion: fillNumbers(sense.expansion, form.key, written), cui: sense.cui, codes: undefined };
}

const readingOf = (mention: Mention, candidate: number): Reading =>
  reading(answerOf(mention, candidate), confidenceOf(mention.chances[candidate]));

/** The candidates that have a wording, best first, without those that the site forbids. */
function rankedCandidates({ form, priors, chances, definition }: Mention, except = -1): number[] {
  const senses = [...form.senses.keys()].filter((n) => n !== form.plain && priors.chances[n] > 0);
  if (definition && definition.candidate >= form.senses.length) senses.push(definition.candidate);
  return senses.filter((n) => n !== except).sort((a, b) => chances[b] - chances[a]);
}

function bestCandidate({ bestSense, chances, definition }: Mention): number {
  return definition && (bestSense < 0 || chances[definition.candidate] > chances[bestSense])
    ? definition.candidate
    : bestSense;
}

function isWorthShowing({ form, priors, chances, definition }: Mention, candidate: number): boolean {
  if (chances[candidate] >= LEAST_GUESS.rare) return true;
  const isDefined = candidate === definition?.candidate && definition.capitalised === 0;
  const isAttested = isDefined || (form.senses[candidate]?.labels ?? 0) >= LEAST_ATTESTING_LABELS;
  return isAttested && chances[candidate] >= LEAST_GUESS.attested * (1 - chances[priors.word]);
}

const isErrorProne = ({ errorProne }: Form, sense: SenseRecord | undefined): boolean =>
  errorProne === "rivals" || (errorProne === "flagged" && sense?.tags?.includes("order") === true);

/** Turns a reader's mentions into the results that users see. */
class ModelAnnotator implements Annotator {
  readonly modelVersion: string;
  readonly #model: Model;
  readonly #reader: Reader;
  readonly #guesser: Guesser;
  readonly #threshold: number;
  readonly #neverResolved: ReadonlySet<string>;
  readonly #isDismissed: (written: string) => boolean;
  readonly #lists: SlashLists;
  readonly #terminology: Terminology;

  constructor(model: Model, terminology: Terminology, settings: AnnotatorSettings) {
    const barred = (settings.rules ?? []).filter(({ action }) => action === "never-resolve");
    this.modelVersion = model.version;
    this.#model = model;
    this.#lists = new SlashLists(model.concepts, terminology);
    this.#terminology = terminology;
    this.#reader = new Reader(model, settings);
    this.#guesser = new Guesser(model, this.#reader);
    this.#isDismissed = dismissedBy(settings.rules);
    this.#threshold = settings.threshold ?? DEFAULT_THRESHOLD;
    this.#neverResolved = new Set(barred.map(({ abbreviation }) => shortFormKey(abbreviation)));
  }

  annotate(text: string, options: AnnotateOptions = {}): Abbreviation[] {
    const mentions = this.#reader.read(text, options);
    this.#guesser.restart();
    const abbreviations: Abbreviation[] = [];
    for (let index = 0; index < mentions.length; index++) {
      const abbreviation = this.#abbreviationAt(mentions, index, options);
      if (!abbreviation || this.#isDismissed(abbreviation.text)) continue;
      if (mentions[index].form.isSlashed)
        abbreviations.push(...this.#lists.split(abbreviation).filter(({ text }) => !this.#isDismissed(text)));
      else abbreviations.push(abbreviation);
    }
    return abbreviations;
  }

  #abbreviationAt(mentions: readonly Mention[], index: number, options: AnnotateOptions): Abbreviation | undefined {
    const mention = mentions[index];
    const { form, chances, definition, pin } = mention;
    if (mention.isWord && !pin?.isBinding) return undefined;
    const best = bestCandidate(mention);
    const isDefined = best === definition?.candidate;
    if (pin && !(isDefined && chances[best] >= 0.5)) return this.#presentPinned(mention, pin, options);
    if (best < 0 || !isWorthShowing(mention, best)) return this.#presentGuesses(mention, options);

    const isHazard =
      !isDefined &&
      form.errorProne === "rivals" &&
      isInMedicationOrder(this.#model, this.#reader.note.tokens, mentions, index);
    const confidence = rounded(confidenceOf(chances[best]));
    const isResolved = confidence >= this.#threshold && !isHazard && !this.#isBarred(mention);
    const abbreviation = this.#present(
      mention,
      isResolved ? "resolved" : "uncertain",
      isDefined ? "definition" : "context",
      answerOf(mention, best),
      confidence,
    );
    if (form.errorProne && isErrorProne(form, form.senses[best])) abbreviation.errorProne = true;
    if (wantsAlternatives(options, isResolved))
      abbreviation.alternatives = rankedCandidates(mention, best).map((n) => readingOf(mention, n));
    if (options.evidence && !isDefined && mention.priors.certain === undefined) {
      const runnerUp =
        rankedCandidates(mention, best).find((n) => n < form.senses.length) ??
        (form.plain < 0 ? form.senses.length : form.plain);
      abbreviation.evidence = decidingWords(this.#reader, mention, best, runnerUp);
    }
    return abbreviation;
  }

  #isBarred({ form, written }: Mention): boolean {
    const barred = this.#neverResolved;
    return barred.size > 0 && (barred.has(form.key) || barred.has(shortFormKey(singularOf(written))));
  }

  #presentPinned(mention: Mention, { expansion, cui }: Pin, options: AnnotateOptions): Abbreviation {
    const { form } = mention;
    const same = findSense(form.senses, [expansion], cui);
    const concept = cui ?? form.senses[same]?.cui ?? conceptOf(this.#model.concepts, wordingKey(expansion));
    const isResolved = !this.#isBarred(mention);
    const abbreviation = this.#present(
      mention,
      isResolved ? "resolved" : "uncertain",
      "rule",
      { expansion, cui: concept },
      HIGHEST_CONFIDENCE,
    );
    if (isErrorProne(form, form.senses[same])) abbreviation.errorProne = true;
    if (wantsAlternatives(options, isResolved)) {
      const others = rankedCandidates(mention, same);
      abbreviation.alternatives = others.map((n) => ({ ...readingOf(mention, n), confidence: 0 }));
    }
    return abbreviation;
  }

  #presentGuesses(mention: Mention, options: AnnotateOptions): Abbreviation {
    const guesses = this.#guesser.guessesAt(mention);
    const [best, ...others] = guesses.map((guess) => reading(guess, guess.confidence));
    const abbreviation = this.#present(mention, best ? "uncertain" : "unknown", "context", best, best?.confidence);
    if (options.alternatives) {
      const alternatives = [...others, ...rankedCandidates(mention).map((n) => readingOf(mention, n))];
      if (best || alternatives.length > 0) abbreviation.alternatives = alternatives;
    }
    return abbreviation;
  }

  #present(
    { first, last, written }: Mention,
    status: Status,
    basis: Basis,
    best: Answer | undefined,
    confidence = 0,
  ): Abbreviation {
    const { tokens } = this.#reader.note;
    // The last dot of "b.i.d." is its own; the dot after "mg." or "C. diff." ends a sentence.
    const ownsDot = tokens.id[last + 1] === FULL_STOP && tokens.isGlued(last + 1) && /\.\w{1,2}$/.test(written);
    const start = tokens.start[first];
    const end = tokens.end[ownsDot ? last + 1 : last];
    const isWhole = end - start === written.length && tokens.text.startsWith(written, start);
    const text = isWhole ? written : tokens.text.slice(start, end);
    if (!best) return { start, end, text, status, confidence, basis };
    const { expansion, cui } = best;
    if (status === "resolved" && best.codes === undefined)
      best.codes = this.#terminology.codesOf(expansion, cui) ?? null;
    const codes = status === "resolved" && best.codes;
    // Whole literals, since a member that is added later costs an allocation.
    if (cui && codes) return { start, end, text, status, expansion, cui, confidence, basis, codes };
    if (codes) return { start, end, text, status, expansion, confidence, basis, codes };
    return cui
      ? { start, end, text, status, expansion, cui, confidence, basis }
      : { start, end, text, status, expansion, confidence, basis };
  }
}

const wantsAlternatives = ({ alternatives }: AnnotateOptions, isResolved: boolean): boolean =>
  alternatives === "all" || (alternatives === "uncertain" && !isResolved);

export function createAnnotator(model: Model, settings: AnnotatorSettings = {}): ConceptAnnotator {
  const terminology = new Terminology(model);
  const annotator = new ModelAnnotator(model, terminology, settings);
  const known = knownTo(model);
  let finder: ConceptFinder | undefined;
  return {
    modelVersion: annotator.modelVersion,
    annotate(text: string, options?: AnnotateOptions): Abbreviation[] {
      const view = CleanView.of(text, known);
      return view ? view.restore(annotator.annotate(view.text, options)) : annotator.annotate(text, options);
    },
    codesOf: (expansion, cui) => terminology.codesOf(expansion, cui),
    conceptsIn(text: string, mentions: readonly Abbreviation[]): Concept[] {
      finder ??= new ConceptFinder(terminology, (part) => CleanView.of(part, known)?.text ?? part);
      return finder.conceptsIn(text, mentions);
    },
  };
}
