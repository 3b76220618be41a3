import type { Mention } from "./detect/detector.ts";
import type { Form, Priors } from "./detect/forms.ts";
import type { Finding } from "./reader.ts";
import { softmax } from "./score/scorer.ts";

// What the other mentions of a note say about one that is in doubt. It is evidence, which a clear context overrules.

const SETTLED = 0.99;
/** How far a note that is wholly British, or wholly American, moves the score of a sense from one country. */
const COUNTRY_WEIGHT = 2.5;
/** How far a note whose abbreviations are all in capitals moves one in small letters towards the plain word. */
const CAPITALS_WEIGHT = 3;
/** How much further if the note has the very same form in capitals. */
const CONTRAST_WEIGHT = 5;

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

function isInDoubt(finding: Finding): finding is Finding & { mention: Mention } {
  const { chances, mention } = finding;
  if (!mention || chances === mention.priors.chances) return false;
  for (let n = 0; n < chances.length; n++) if (chances[n] >= SETTLED) return false;
  return true;
}

function countryVote({ form: { countries } }: Mention, chances: readonly number[]): number {
  let vote = 0;
  if (countries) for (let n = 0; n < countries.length; n++) vote += countries[n] * chances[n];
  return vote;
}

const capitalsVote = ({ form: { plain }, priors }: Mention, chances: readonly number[]): number =>
  priors.capitals * (plain < 0 ? 1 : 1 - chances[plain]);

/**
 * Mentions written alike tend to share a sense, and a writer keeps to one country's shorthand and one use of capitals.
 * `infersLocale` is false when the site has set its own.
 */
export function weighAgreement(findings: readonly Finding[], weight: number, infersLocale: boolean): void {
  const doubtful = findings.filter(isInDoubt);
  if (doubtful.length === 0) return;
  const alike = new Map<Priors, number[][]>();
  for (const { mention } of doubtful) if (mention.written.length > 1) alike.set(mention.priors, []);
  const country = new Habit();
  const capitals = new Habit();
  const contrasted = new Set<Form>();
  for (const { mention, chances } of findings) {
    if (!mention) continue;
    country.add(countryVote(mention, chances));
    capitals.add(capitalsVote(mention, chances));
    if (mention.priors.capitals > 0 && mention.form.plain >= 0) contrasted.add(mention.form);
    alike.get(mention.priors)?.push(chances);
  }
  const totals = new Map<Priors, number[]>();
  for (const [priors, group] of alike) {
    if (group.length > 1)
      totals.set(
        priors,
        group[0].map((_, n) => group.reduce((sum, chances) => sum + chances[n], 0)),
      );
  }
  for (const finding of doubtful) {
    const { mention, chances } = finding;
    const { form, priors } = mention;
    const total = totals.get(priors);
    const countries = infersLocale ? form.countries : undefined;
    const mayBeWord = priors.capitals < 0 && form.plain >= 0;
    if (!total && !countries && !mayBeWord) continue;
    const scores = chances.map(Math.log);
    const share = weight / ((alike.get(priors)?.length ?? 0) - 1);
    if (total) for (let n = 0; n < scores.length; n++) scores[n] += share * (total[n] - chances[n]);
    const lean = COUNTRY_WEIGHT * country.without(countryVote(mention, chances));
    if (countries) for (let n = 0; n < countries.length; n++) scores[n] += lean * countries[n];
    if (mayBeWord) {
      const habit = Math.max(0, capitals.without(capitalsVote(mention, chances)));
      scores[form.plain] += habit * (CAPITALS_WEIGHT + (contrasted.has(form) ? CONTRAST_WEIGHT : 0));
    }
    finding.chances = softmax(scores);
  }
}
