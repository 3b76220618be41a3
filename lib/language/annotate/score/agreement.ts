// What the other mentions of a note say about one: mentions written alike tend to share a sense, and a writer keeps
// to one country's shorthand and one use of capitals.
import type { Form, Priors } from "../detect/forms.ts";
import type { Mention } from "../detect/mention.ts";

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
  readonly abbreviations: number = 0;
  readonly #country = new Habit();
  readonly #capitals = new Habit();
  readonly #inCapitals = new Set<Form>();
  readonly #alike = new Map<Priors | string, Alike>();

  constructor(mentions: readonly Mention[], anyForm: Form) {
    for (const mention of mentions) {
      const { form, priors, chances } = mention;
      this.abbreviations += 1 - chances[priors.word];
      this.#country.add(countryVote(mention));
      this.#capitals.add(capitalsVote(mention));
      if (priors.capitals > 0) this.#inCapitals.add(form);
      if (priors.certain !== undefined) continue;
      const key = form === anyForm ? mention.written : priors;
      const alike = this.#alike.get(key);
      if (!alike) this.#alike.set(key, { count: 1, chances: chances.slice() });
      else {
        alike.count++;
        for (let n = 0; n < priors.chances.length; n++) alike.chances[n] += chances[n];
      }
    }
  }

  /** The mentions that are written as this one is, itself among them. */
  alike({ priors, written }: Mention): Alike | undefined {
    return this.#alike.get(priors) ?? this.#alike.get(written);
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
    return priors.capitals < 0 && this.#inCapitals.has(form);
  }
}
