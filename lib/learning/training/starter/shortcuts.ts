// Finds where the whole decision always comes out the same way, so that reading can stop early there.
import type { Form } from "../../../language/annotate/detect/forms.ts";
import { frameAt } from "../../../language/annotate/detect/frames.ts";
import type { Mention } from "../../../language/annotate/detect/mention.ts";
import type { Priors } from "../../../language/annotate/detect/priors.ts";
import { Reader } from "../../../language/annotate/reader.ts";
import { leaderOf, leadOf } from "../../../language/annotate/score/scorer.ts";
import type { DraftForm } from "../../../language/model/draft.ts";
import { type Model, type Shortcut, THE_WORD } from "../../../language/model/model.ts";
import { Tokens } from "../../../language/text/tokens.ts";
import { answerFor, type TrainingNote } from "./training-notes.ts";

interface Trial {
  frame: number;
  /** The likeliest candidate after a glance, and its lead. */
  leader: number;
  lead: number;
  /** What the decision gave each candidate. */
  chances: number[];
  /** The candidate that was right, if the mention has a label. */
  label: number | undefined;
}

/** A sense that has real rivals needs far more trials, since the sample may well lack them. */
const LEAST_TRIALS = { usual: 25, rivalled: 400 };
const USUAL_PRIOR = 0.98;
/** The model has seen the labelled mentions, so new ones will be told apart less well. */
const LEAD_MARGIN = 0.5;
const MOST_TRIALS = 4000;
const MOST_DOUBT = 0.004;
/** A decision that is as sure as this leaves no doubt. A plain word is left out long before it is sure. */
const SURE = { sense: 0.98, word: 0.8 };

/** Tallies how often a candidate is wrong: by the decision's own chances and, apart from those, by the labels. */
class ErrorTally {
  readonly #sure: number;
  readonly #leastTrials: number;
  #count = 0;
  #doubt = 0;
  #labelled = 0;
  #wrong = 0;

  constructor({ word, chances }: Priors, candidate: number) {
    const isUsual = candidate === word || chances[candidate] >= USUAL_PRIOR;
    this.#sure = candidate === word ? SURE.word : SURE.sense;
    this.#leastTrials = isUsual ? LEAST_TRIALS.usual : LEAST_TRIALS.rivalled;
  }

  add({ chances, label }: Trial, candidate: number): this {
    this.#count++;
    this.#doubt += label === undefined ? Math.max(0, this.#sure - chances[candidate]) : Number(label !== candidate);
    this.#labelled += Number(label !== undefined);
    this.#wrong += Number(label !== undefined && label !== candidate);
    return this;
  }

  get isSafe(): boolean {
    const isBorneOut = this.#doubt <= MOST_DOUBT * this.#count && this.#wrong <= MOST_DOUBT * this.#labelled;
    return this.#count >= this.#leastTrials && isBorneOut;
  }
}

function safeLead(trials: readonly Trial[], candidate: number, tally: ErrorTally): number | undefined {
  let least: number | undefined;
  for (const trial of trials.filter(({ leader }) => leader === candidate).sort((a, b) => b.lead - a.lead))
    if (tally.add(trial, candidate).isSafe) least = trial.lead;
  return least === undefined ? undefined : Number((least + LEAD_MARGIN).toFixed(1));
}

function shortcutsFor(priors: Priors, trials: readonly Trial[]): Shortcut[] {
  const byFrame = Map.groupBy(trials, ({ frame }) => frame);
  return [...new Set(trials.map(({ leader }) => leader))].flatMap((candidate) => {
    const frames: Shortcut["frames"] = [0, 0];
    for (const [frame, group] of byFrame) {
      const tally = group.reduce((sum, trial) => sum.add(trial, candidate), new ErrorTally(priors, candidate));
      if (frame >= 0 && tally.isSafe) frames[frame >> 5] |= 1 << frame;
    }
    const lead = safeLead(trials, candidate, new ErrorTally(priors, candidate));
    return lead === undefined ? [] : [{ candidate: candidate === priors.word ? THE_WORD : candidate, lead, frames }];
  });
}

/** `model` is the draft's, with no shortcuts yet. A note need have no labels. */
export function addShortcuts(forms: readonly DraftForm[], model: Model, notes: readonly TrainingNote[]): void {
  const reader = new Reader(model);
  reader.decider.stopsEarly = false;
  const { tokens } = reader.note;
  const scratch = new Tokens(model.vocabulary);
  const seen = new Map<Priors, { form: Form; trials: Trial[] }>();
  const isOpen = ({ form, priors, definition, scores }: Mention): boolean =>
    form !== reader.detector.forms.anyForm.form && scores !== priors.scores && !definition;
  for (const note of notes) {
    for (const mention of reader.read(note.text).filter(isOpen)) {
      const { form, priors, first, last, scores, chances, signs } = mention;
      const { trials } = seen.getOrInsertComputed(priors, () => ({ form, trials: [] }));
      const label = answerFor(mention, note, tokens, scratch);
      if (label === undefined && trials.length >= MOST_TRIALS) continue;
      const leader = leaderOf(scores);
      // A sense takes no shortcut where the spelling is suspect.
      if (signs !== 0 && leader !== priors.word) continue;
      trials.push({ frame: frameAt(tokens, first, last), leader, lead: leadOf(scores, leader), chances, label });
    }
  }
  for (const [priors, { form, trials }] of seen) {
    const shortcuts = shortcutsFor(priors, trials).filter(({ candidate }) => candidate !== form.senses.length);
    if (shortcuts.length > 0)
      forms[form.index].shortcuts = { ...forms[form.index].shortcuts, [priors.variant]: shortcuts };
  }
}
