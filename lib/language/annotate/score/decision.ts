import { starterDecision } from "../../model/load.ts";
import type { Model } from "../../model/model.ts";
import type { Form } from "../detect/forms.ts";
import { frameAt, isAmongFrames } from "../detect/frames.ts";
import type { Mention } from "../detect/mention.ts";
import type { Priors } from "../detect/priors.ts";
import { Agreement } from "./agreement.ts";
import { bestFit, type Measured, Measurer, roleOf } from "./measures.ts";
import { Network } from "./network.ts";
import type { Note } from "./note.ts";
import { type Fit, leaderOf, leadOf, Scorer, softmax } from "./scorer.ts";

/** A sense that the context makes less likely than this is not measured further, unless the note names it. */
const LEAST_MEASURED = 1e-4;

/** After each part of the context, the lead in log odds that the rest of the decision very seldom overturns. */
const SAFE_LEAD = { neighbours: 6.5, words: 5.8, vector: 5.8 };
/** What a lead gains when the note defines the form so, or has it so beyond doubt elsewhere. */
const BORNE_OUT = 3.5;

/** A form that is often a plain word is left out at even odds, so the word needs this much less. */
const WORD_ALLOWANCE = 1.5;

/** An everyday word, such as "left" or "patient", is in too many notes to speak for its short form. */
const LEAST_RIVAL_RARITY = 5;

/** Training watches what is measured. */
export interface Witness {
  span(mention: Mention, measured: Measured): void;
  /** `measured` is absent for a candidate that keeps its score. */
  candidate(score: number, role: number, measured: Measured | undefined): void;
}

/** The one decision: among a span's senses, an unlisted sense, the plain word, and what the note defines. */
export class Decider {
  readonly scorer: Scorer;
  /** Training turns this off, to see the whole decision. */
  stopsEarly = true;
  witness: Witness | undefined;
  readonly #note: Note;
  readonly #anyForm: Form;
  readonly #measurer: Measurer;
  readonly #network: Network;
  /** For each way of writing, what the note's first mention that was beyond doubt means. */
  readonly #concluded = new Map<Priors, number>();

  constructor(model: Model, note: Note, anyForm: Form, infersLocale: boolean) {
    this.scorer = new Scorer(model, anyForm);
    this.#note = note;
    this.#anyForm = anyForm;
    this.#measurer = new Measurer(model, note, infersLocale);
    this.#network = new Network(model.blend.decision ?? starterDecision());
  }

  /** Weighs the nearest tokens, which settle most mentions. Returns the likeliest candidate so far. */
  glance(mention: Mention): number {
    const { priors, first, last } = mention;
    const { certain, shortcut } = priors;
    this.#note.senses.learn(mention.form);
    if (certain !== undefined && this.#settle(mention, certain, priors.chances)) return certain;
    const frame = shortcut ? frameAt(this.#note.tokens, first, last) : -1;
    for (let way = shortcut; way; way = way.next)
      if (isAmongFrames(way, frame) && this.#settle(mention, way.candidate, way.chances)) return way.candidate;
    const scores = this.scorer.scoreNeighbours(this.#note, mention);
    const best = leaderOf(scores);
    for (let way = shortcut; way; way = way.next)
      if (way.candidate === best && leadOf(scores, best) >= way.lead && this.#settle(mention, best, way.chances))
        return best;
    mention.scores = scores;
    mention.chances = softmax(scores.slice());
    return best;
  }

  #settle(mention: Mention, candidate: number, chances: number[]): boolean {
    if (this.#isContested(mention, candidate)) return false;
    mention.chances = chances;
    mention.isSettled = true;
    return true;
  }

  /** The spelling, a definition or a long form in the note speaks against the candidate. */
  #isContested({ form, priors, signs, definition }: Mention, candidate: number): boolean {
    const isWord = candidate === priors.word;
    if (definition ? definition.candidate !== candidate || definition.guess : signs !== 0 && !isWord) return true;
    return !isWord && this.#namesRival(form, candidate);
  }

  /** Gives the mention its chances, and returns true, if the scores so far leave no doubt that the rest could raise. */
  #concludes(mention: Mention, scores: number[], safeLead: number): boolean {
    const { form, priors, definition } = mention;
    const best = leaderOf(scores);
    const isLikelyWord = best === priors.word && priors.isListed && priors.isOftenWord;
    const lead = leadOf(scores, best) + (isLikelyWord ? WORD_ALLOWANCE : 0);
    if (lead + BORNE_OUT < safeLead || best === form.count || form.isTaught || !this.stopsEarly) return false;
    const elsewhere = form === this.#anyForm ? undefined : this.#concluded.get(priors);
    const support = definition || elsewhere === best ? BORNE_OUT : 0;
    if (lead + support < safeLead || (elsewhere ?? best) !== best || this.#isContested(mention, best)) return false;
    if (elsewhere === undefined && !definition) this.#concluded.set(priors, best);
    mention.chances = scores.slice();
    mention.chances[best] += support;
    softmax(mention.chances);
    return true;
  }

  /** Gives their final chances to the mentions that a glance did not settle. */
  decide(mentions: readonly Mention[]): void {
    const fits: Fit[] = [];
    if (this.#concluded.size > 0) this.#concluded.clear();
    for (const mention of mentions) {
      if (mention.isSettled) continue;
      const scores = this.#readContext(mention, fits);
      const { definition, first } = mention;
      if (definition?.start === this.#note.tokens.start[first])
        definition.rivalFit = bestFit(mention, scores, definition.sense);
    }
    if (fits.length === 0) return;
    const agreement = new Agreement(mentions, fits, this.#anyForm);
    for (const fit of fits) fit.mention.chances = softmax(this.#finalScores(fit, agreement));
  }

  /** Reads as much as it takes, and returns the scores. A mention that stays in doubt joins `fits`. */
  #readContext(mention: Mention, fits: Fit[]): number[] {
    const { scorer } = this;
    const note = this.#note;
    if (this.#concludes(mention, mention.scores, SAFE_LEAD.neighbours)) return mention.scores;
    const byWords = scorer.scoreWords(note, mention);
    if (this.#concludes(mention, byWords, SAFE_LEAD.words)) return byWords;
    const scores = scorer.scoreVector(note, mention, byWords);
    if (this.#concludes(mention, scores, SAFE_LEAD.vector)) return scores;
    mention.chances = softmax(scores.slice());
    fits.push(scorer.fitOf(note, mention, byWords, scores));
    return scores;
  }

  #finalScores(fit: Fit, agreement: Agreement): number[] {
    const { mention } = fit;
    const { form, chances, definition } = mention;
    const span = this.#measurer.ofSpan(fit, agreement);
    this.#network.readSpan(span);
    this.witness?.span(mention, span);
    const scores = fit.scores.slice();
    // Nothing is known of the context of a new meaning, so it starts level with the best of the others.
    if (definition?.candidate === scores.length) scores.push(Math.max(...scores));
    for (let n = 0; n < scores.length; n++) {
      const role = roleOf(mention, n);
      const isOpen =
        role !== 0 ||
        chances[n] >= LEAST_MEASURED ||
        n === definition?.candidate ||
        this.#note.spelledOut.has(form.firstSense + n);
      const measured = isOpen && scores[n] > -Infinity ? this.#measurer.ofCandidate(fit, n, agreement) : undefined;
      this.witness?.candidate(scores[n], role, measured);
      if (measured) scores[n] += this.#network.score(measured, role);
    }
    return scores;
  }

  #namesRival({ firstSense, count }: Form, candidate: number): boolean {
    const { senses, spelledOut } = this.#note;
    for (let sense = firstSense; sense < firstSense + count; sense++)
      if (sense !== firstSense + candidate && spelledOut.has(sense) && senses.rarity[sense] >= LEAST_RIVAL_RARITY)
        return true;
    return false;
  }
}
