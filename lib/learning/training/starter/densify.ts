// Reverse substitution (Rajkomar et al. 2022): prose is made to look like shorthand, so that a long form's samples
// have the neighbours that its short form has.
import type { Model } from "../../../language/model/model.ts";
import { readFormRecords } from "../../../language/model/model.ts";
import { visitPhrasesAt } from "../../../language/text/phrases.ts";
import { COMMA, EDGE, FIRST_WORD, TITLE } from "../../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import { seededRandom } from "../random.ts";
import type { Sample } from "../samples.ts";

const CHANCE = { sample: 0.5, shortForm: 0.5, functionWord: 0.7, comma: 0.3, smallLetters: 0.3 };
const MOST_FUNCTION_WORD_IDF = 1;
const LEAST_PRIOR = 0.8;

export class Densifier {
  readonly #model: Model;
  readonly #tokens: Tokens;
  /** By the hash of a long form: the short form that nearly always means it. */
  readonly #shortForms = new Map<number, string>();

  constructor(model: Model) {
    this.#model = model;
    this.#tokens = new Tokens(model.vocabulary);
    for (const { senses, variants, key } of readFormRecords(model)) {
      const { written, priors } = variants.reduce((a, b) => (b.share > a.share ? b : a));
      const usual = senses[priors.findIndex((prior) => prior >= LEAST_PRIOR)];
      for (const hash of key.includes("#") ? [] : (usual?.longForms ?? []))
        if (written.length < (this.#shortForms.get(hash)?.length ?? Infinity)) this.#shortForms.set(hash, written);
    }
  }

  /** Half of all samples stay as they are. The same sample always gives the same result. */
  densify(sample: Sample): Sample {
    const random = seededRandom(sample.text);
    const happens = (chance: number): boolean => random() < chance * 2 ** 32;
    if (!happens(CHANCE.sample)) return sample;
    const inSmallLetters = happens(CHANCE.smallLetters);
    const [before, after] = [sample.text.slice(0, sample.start), sample.text.slice(sample.end)].map((side) => {
      const dense = this.#shorten(side, happens);
      return inSmallLetters ? dense.toLowerCase() : dense;
    });
    const text = before + sample.text.slice(sample.start, sample.end) + after;
    return { ...sample, text, start: before.length, end: text.length - after.length };
  }

  #shorten(text: string, happens: (chance: number) => boolean): string {
    const tokens = this.#tokens.read(text, EDGE);
    const { id, kind, start, end, limit } = tokens;
    let [dense, at] = ["", 0];
    for (let token = MARGIN; token < limit; token++) {
      let [last, replacement]: [number, string | undefined] = [token, undefined];
      visitPhrasesAt(tokens, this.#model.longForms, token, (hash, _, phraseEnd) => {
        if (this.#shortForms.has(hash)) [last, replacement] = [phraseEnd, this.#shortForms.get(hash)];
      });
      if (replacement === undefined || !happens(CHANCE.shortForm)) {
        const isFunctionWord =
          kind[token] <= TITLE && id[token] >= FIRST_WORD && this.#model.idf[id[token]] < MOST_FUNCTION_WORD_IDF;
        if (!(isFunctionWord ? happens(CHANCE.functionWord) : id[token] === COMMA && happens(CHANCE.comma))) continue;
        [last, replacement] = [token, " "];
      }
      dense += text.slice(at, start[token]) + replacement;
      at = end[last];
      token = last;
    }
    return dense + text.slice(at);
  }
}
