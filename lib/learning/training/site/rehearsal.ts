// What a site teaches is one-sided: it shows where a local sense stands, and never where it does not. So it is fitted
// together with made-up mentions in other company, which must go on reading as they did.
import type { DraftForm, DraftSense } from "../../../language/model/draft.ts";
import type { Model } from "../../../language/model/model.ts";
import { seededRandom } from "../random.ts";
import { type Company, everydaySenses, Improviser, Urn } from "./company.ts";
import type { Taught } from "./local-sense.ts";
import { type Observation, PrivateReader } from "./private-reader.ts";

/** How many mentions of each kind are made up, and the fewest telling words that each has. */
const AMONG = { count: 100, leastWords: 1 };
const ANYWHERE = { count: 200, leastWords: 2 };

/** Makes up mentions of a form, and gives what the model sees in them. */
export class Rehearsal {
  readonly #improviser: Improviser;
  readonly #reader: PrivateReader;
  readonly #companies = new Map<DraftSense, Company>();
  readonly #everyday: DraftSense[];

  /** `forms` lend their company. The model need have only those that are rehearsed. */
  constructor(model: Model, forms: readonly DraftForm[]) {
    this.#improviser = new Improviser(model);
    this.#reader = new PrivateReader(model);
    this.#everyday = everydaySenses(forms);
  }

  amongWords(taught: Taught, words: readonly string[]): Observation[] {
    const company = { words: new Urn(words.map((word) => [word, 1])) };
    return this.#observe(taught, AMONG, () => company);
  }

  amongUsual(taught: Taught): Observation[] {
    const senses = new Urn(taught.usual.map((share, n) => [taught.form.senses[n], share]));
    return taught.usual.some(Boolean) ? this.#observe(taught, AMONG, (share) => this.#companyOf(senses.at(share))) : [];
  }

  /** In the company of other forms' senses, which stands for clinical writing at large. */
  anywhere(taught: Taught): Observation[] {
    const senses = this.#everyday;
    return this.#observe(taught, ANYWHERE, (share) => this.#companyOf(senses[Math.floor(share * senses.length)]));
  }

  #companyOf(sense: DraftSense | undefined): Company | undefined {
    return sense && this.#companies.getOrInsertComputed(sense, () => this.#improviser.companyOf(sense));
  }

  #observe(
    { form: { key }, writings }: Taught,
    { count, leastWords }: typeof AMONG,
    companyAt: (share: number) => Company | undefined,
  ): Observation[] {
    return Array.from({ length: count }).flatMap((_, n) => {
      // Each kind of mention gets the same everyday words, so that none of them is learned by chance.
      const draw = seededRandom(`${key} ${n}`);
      const written = writings[n % writings.length];
      const sample = this.#improviser.fragment(written, () => draw() / 2 ** 32, companyAt(n / count), leastWords);
      return this.#reader.inFragment(key, sample) ?? [];
    });
  }
}
