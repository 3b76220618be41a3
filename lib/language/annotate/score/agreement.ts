// What the other mentions of a note say about one: mentions written alike tend to share a sense, and a writer keeps
// to one country's shorthand and one use of capitals.
import type { Form } from "../detect/forms.ts";
import type { Mention } from "../detect/mention.ts";
import type { Priors } from "../detect/priors.ts";

/** Votes from −1 to 1 on one habit of the writer. */
class Habit {
  #sum = 0;
  #count = 0;

  add(vote: number): void {
    this.#sum += vote;
    this.#count += Math.abs(vote);
  }

  /** The mean of the other votes, held towards 0 while they are few. */
  without(vote: number): number {
    return (this.#sum - vote) / (this.#count - Math.abs(vote) + 1);
  }
}

function countryVote({ form: { countries }, chances }: Mention): number {
  let vote = 0;
  if (countries) for (let n = 0; n < countries.length; n++) vote += countries[n] * chances[n];
  return vote;
}

const capitalsVote = ({ priors, chances }: Mention): number => priors.capitals * (1 - chances[priors.word]);

interface Alike {
  count: number;
  /** The summed chance of each candidate. */
  chances: number[];
}

/** Tallies the chances that the mentions have now. A mention's answers leave out its own share. */
export class Agreement {
  /** The sum of the chances that the mentions are abbreviations. */
  readonly abbreviations: number;
  readonly #country = new Habit();
  readonly #capitals = new Habit();
  readonly #inCapitals = new Map<Form, boolean>();
  readonly #alike = new Map<Priors | string, Alike>();
  readonly #anyForm: Form;

  /** Only those in `asking` get answers. */
  constructor(mentions: readonly Mention[], asking: readonly { mention: Mention }[], anyForm: Form) {
    this.#anyForm = anyForm;
    for (const { mention } of asking) {
      if (mention.priors.capitals < 0) this.#inCapitals.set(mention.form, false);
      if (mention.priors.certain === undefined) this.#alike.set(this.#keyOf(mention), { count: 0, chances: [] });
    }
    let abbreviations = 0;
    for (const mention of mentions) {
      const { form, priors, chances } = mention;
      abbreviations += 1 - chances[priors.word];
      this.#country.add(countryVote(mention));
      this.#capitals.add(capitalsVote(mention));
      if (priors.capitals > 0 && this.#inCapitals.has(form)) this.#inCapitals.set(form, true);
      const alike = mention.priors.certain === undefined && this.alike(mention);
      if (!alike) continue;
      if (alike.count++ === 0) alike.chances = chances.slice();
      else for (let n = 0; n < priors.chances.length; n++) alike.chances[n] += chances[n];
    }
    this.abbreviations = abbreviations;
  }

  #keyOf({ form, priors, written }: Mention): Priors | string {
    return form === this.#anyForm ? written : priors;
  }

  /** The mentions that are written as this one is, itself among them. */
  alike(mention: Mention): Alike | undefined {
    return this.#alike.get(this.#keyOf(mention));
  }

  /** From −1 for a wholly American note to 1 for a wholly British one. */
  country(mention: Mention): number {
    return this.#country.without(countryVote(mention));
  }

  /** From −1 for a writer who abbreviates in small letters to 1 for one who does so in capitals. */
  capitals(mention: Mention): number {
    return this.#capitals.without(capitalsVote(mention));
  }

  /** The mention is in small letters, and the note has the very same form in capitals. */
  isContrasted({ form, priors }: Mention): boolean {
    return priors.capitals < 0 && this.#inCapitals.get(form) === true;
  }
}
