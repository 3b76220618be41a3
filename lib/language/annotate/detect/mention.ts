import type { DefinedMeaning } from "../definitions/meaning.ts";
import type { Form } from "./forms.ts";
import type { Pin } from "./pins.ts";
import type { Priors } from "./priors.ts";

const SURELY_A_WORD = 0.97;
/** For letters that also spell an everyday word, which a writer may put in capitals for emphasis. */
const LIKELY_A_WORD = 0.8;

/**
 * A span that may be an abbreviation. Its candidates are, in order: the form's senses, a sense that is not listed,
 * the plain word (unless that is among the senses), and what the note defines (unless that is, too).
 */
export class Mention {
  readonly first: number;
  readonly last: number;
  /** Without a closing dot or a plural s. */
  readonly written: string;
  readonly form: Form;
  readonly priors: Priors;
  /** The bits of SIGNS. */
  readonly signs: number;
  readonly isAmongCapitals: boolean;
  definition: DefinedMeaning | undefined = undefined;
  pin: Pin | undefined = undefined;
  /** Each candidate's prior and what the nearest tokens add to it. */
  scores: number[];
  chances: number[];
  /** No more of the note could change the answer. */
  isSettled = false;

  constructor(
    first: number,
    last: number,
    written: string,
    form: Form,
    priors: Priors,
    signs: number,
    isAmongCapitals: boolean,
  ) {
    this.first = first;
    this.last = last;
    this.written = written;
    this.form = form;
    this.priors = priors;
    this.signs = signs;
    this.isAmongCapitals = isAmongCapitals;
    this.scores = priors.scores;
    this.chances = priors.chances;
  }

  /** A wrong "uncertain" can be seen and a silent drop cannot, so what is usually an abbreviation is kept in doubt. */
  get isWord(): boolean {
    const { word, isListed, isOftenWord } = this.priors;
    const isSuspect = this.signs !== 0 || (isListed && isOftenWord);
    if (isSuspect || this.isAmongCapitals) return this.chances[word] >= 0.5;
    return this.chances[word] >= (isListed && this.form.plain >= 0 ? LIKELY_A_WORD : SURELY_A_WORD);
  }

  /** The likeliest listed sense but for the plain word, or -1 if none is possible. */
  get bestSense(): number {
    const { chances, form } = this;
    let best = -1;
    for (let n = 0; n < form.count; n++) if (n !== form.plain && chances[n] > (best < 0 ? 0 : chances[best])) best = n;
    return best;
  }
}
