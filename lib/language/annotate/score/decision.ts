import { starterDecision } from "../../model/load.ts";
import type { Model } from "../../model/model.ts";
import type { Form } from "../detect/forms.ts";
import { frameAt, isAmongFrames } from "../detect/frames.ts";
import type { Mention } from "../detect/mention.ts";
import { Agreement } from "./agreement.ts";
import { bestFit, type Measured, Measurer, roleOf } from "./measures.ts";
import { Network } from "./network.ts";
import type { Note } from "./note.ts";
import { type Fit, leadOf, Scorer, softmax } from "./scorer.ts";

/** A sense that the context makes less likely than this is not measured further, unless the note names it. */
const LEAST_MEASURED = 1e-4;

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
  witness: Witness | undefined;
  readonly #note: Note;
  readonly #anyForm: Form;
  readonly #measurer: Measurer;
  readonly #network: Network;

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
    const { certain, shortcuts } = priors;
    if (certain !== undefined && this.#settle(mention, certain, priors.chances)) return certain;
    const frame = shortcuts.length > 0 ? frameAt(this.#note.tokens, first, last) : -1;
    for (const { candidate, frames, chances } of shortcuts)
      if (isAmongFrames(frames, frame) && this.#settle(mention, candidate, chances)) return candidate;
    const scores = this.scorer.scoreNeighbours(this.#note, mention);
    let best = 0;
    for (let n = 1; n < scores.length; n++) if (scores[n] > scores[best]) best = n;
    for (const { candidate, lead, chances } of shortcuts)
      if (candidate === best && leadOf(scores, best) >= lead && this.#settle(mention, best, chances)) return best;
    mention.scores = scores;
    mention.chances = softmax(scores.slice());
    return best;
  }

  /** Takes a shortcut, unless the spelling, a definition or a long form in the note speaks against it. */
  #settle(mention: Mention, candidate: number, chances: number[]): boolean {
    const { form, priors, signs, definition } = mention;
    const isWord = candidate === priors.word;
    if (definition ? definition.candidate !== candidate || definition.guess : signs !== 0 && !isWord) return false;
    if (!isWord && this.#namesRival(form, candidate)) return false;
    mention.chances = chances;
    mention.isSettled = true;
    return true;
  }

  /** Gives their final chances to the mentions that a glance did not settle. */
  decide(mentions: readonly Mention[]): void {
    const fits: Fit[] = [];
    for (const mention of mentions) {
      if (mention.isSettled) continue;
      const fit = this.scorer.fit(this.#note, mention);
      const { definition, first } = mention;
      if (definition?.start === this.#note.tokens.start[first]) definition.rivalFit = bestFit(fit, definition.sense);
      mention.chances = softmax(fit.scores.slice());
      fits.push(fit);
    }
    if (fits.length === 0) return;
    const agreement = new Agreement(mentions, this.#anyForm);
    for (const fit of fits) fit.mention.chances = softmax(this.#finalScores(fit, agreement));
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
        role !== 0 || chances[n] >= LEAST_MEASURED || n === definition?.candidate || this.#isNamed(form, n);
      const measured = isOpen && scores[n] > -Infinity ? this.#measurer.ofCandidate(fit, n, agreement) : undefined;
      this.witness?.candidate(scores[n], role, measured);
      if (measured) scores[n] += this.#network.score(measured, role);
    }
    return scores;
  }

  #isNamed({ meanings }: Form, sense: number): boolean {
    return meanings !== undefined && this.#note.spelledOut.has(meanings[sense]);
  }

  #namesRival(form: Form, sense: number): boolean {
    for (let n = 0; n < form.senses.length; n++)
      if (n !== sense && (form.meanings?.[n].rarity ?? 0) >= LEAST_RIVAL_RARITY && this.#isNamed(form, n)) return true;
    return false;
  }
}
