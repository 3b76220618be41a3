import type { Mention } from "../../../language/annotate/detect/mention.ts";
import { isAmongCapitals } from "../../../language/annotate/detect/spelling.ts";
import { Reader } from "../../../language/annotate/reader.ts";
import { FormMatcher } from "../../../language/lexicon/form-trie.ts";
import { ANY_NUMBER, withoutDots } from "../../../language/lexicon/short-form.ts";
import { type Model, STARTS_FORM } from "../../../language/model/model.ts";
import { COLON, LOWER, MIXED, NUMBER, UPPER } from "../../../language/text/token-ids.ts";
import { MARGIN } from "../../../language/text/tokens.ts";
import { visitLongForms } from "../long-forms.ts";
import { cutSample, fingerprint, Reservoir, type Sample } from "../samples.ts";
import type { Corpus } from "./corpus.ts";

/** How a short form is written in the corpus, weighted by source. */
export interface Usage {
  variants: Map<string, number>;
  mentions: number;
  beforeValue: number;
}

export interface CorpusHarvest {
  /** By phrase hash. */
  longForms: Map<number, Sample[]>;
  /** Real mentions whose sense is not in doubt, by `senseKey`. */
  mentions: Map<number, Sample[]>;
  /** By the form's index. */
  usage: Map<number, Usage>;
}

const MOST_LONG_FORMS = 300;
const MOST_MENTIONS = 200;
const SURELY_PLAIN = 0.9;
const NEARLY_CERTAIN = 0.95;

export const senseKey = (form: number, sense: number): number => form * 128 + sense;

class WeightedSampler {
  readonly #reservoirs = new Map<number, Reservoir<Sample>>();
  readonly #reader: Reader;
  readonly #capacity: number;

  constructor(reader: Reader, capacity: number) {
    this.#reader = reader;
    this.#capacity = capacity;
  }

  /** Efraimidis and Spirakis 2006: ranked by −ln(u) / weight, a source's share of the sample follows its weight. */
  offer(key: number, first: number, last: number, weight: number): void {
    const { note } = this.#reader;
    const { tokens } = note;
    const reservoir = this.#reservoirs.get(key) ?? new Reservoir<Sample>(this.#capacity);
    this.#reservoirs.set(key, reservoir);
    reservoir.offer(-Math.log(fingerprint(tokens, first, last)) / weight, () =>
      cutSample(tokens, first, last, note.sectionAt(first), Math.sqrt(weight)),
    );
  }

  samples(): Map<number, Sample[]> {
    return new Map([...this.#reservoirs].map(([key, reservoir]) => [key, reservoir.items()]));
  }
}

/** The one sense of the mention that its note spells out, if there is just one. */
function spelledOutSense(spelledOut: ReadonlySet<number>, { form, priors, written }: Mention): number {
  if (written.length === 1 || (form.plain >= 0 && priors.chances[form.plain] > 0.5)) return -1;
  const senses = [...form.senses.keys()].filter((n) => form.senses[n].longForms?.some((hash) => spelledOut.has(hash)));
  return senses.length === 1 && priors.chances[senses[0]] > 0.002 ? senses[0] : -1;
}

const isNearlyCertain = ({ priors: { chances, favourite, word } }: Mention): boolean =>
  favourite !== word && chances[favourite] >= NEARLY_CERTAIN;

/** One pass over the corpus with a model that has its lexicon and no weights yet. */
export async function harvestCorpus(corpus: Corpus, model: Model): Promise<CorpusHarvest> {
  const reader = new Reader(model);
  const { note, detector } = reader;
  const { tokens } = note;
  const matcher = new FormMatcher(model, tokens);
  const longForms = new WeightedSampler(reader, MOST_LONG_FORMS);
  const mentions = new WeightedSampler(reader, MOST_MENTIONS);
  const usage = new Map<number, Usage>();

  const countUse = (index: number, first: number, last: number, weight: number): void => {
    const use = usage.get(index) ?? { variants: new Map(), mentions: 0, beforeValue: 0 };
    usage.set(index, use);
    const bare = withoutDots(tokens.slice(first, last));
    const written = detector.forms.get(index).isGenerative ? bare.replace(/\d+/g, ANY_NUMBER) : bare;
    use.variants.set(written, (use.variants.get(written) ?? 0) + weight);
    if (tokens.kind[last + 1] === NUMBER && tokens.isGlued(last + 1)) return;
    use.mentions += weight;
    if (tokens.kind[tokens.id[last + 1] === COLON ? last + 2 : last + 1] === NUMBER) use.beforeValue += weight;
  };

  await corpus(({ text, source }) => {
    note.read(text);
    const spelledOut = new Set<number>();
    visitLongForms(note, model.longForms, (hash, first, last) => {
      spelledOut.add(hash);
      longForms.offer(hash, first, last, source.weight);
    });
    const { id, kind, limit } = tokens;
    for (let first = MARGIN; first < limit; first++) {
      if (kind[first] > MIXED || !(model.wordFlags[id[first]] & STARTS_FORM)) continue;
      matcher.matchAt(first);
      if (matcher.count === 0) continue;
      const [index, last] = [matcher.forms[matcher.count - 1], matcher.lastTokens[matcher.count - 1]];
      if (kind[first] !== UPPER || !isAmongCapitals(tokens, model.wordFlags, first, last))
        countUse(index, first, last, source.style === "notes" ? source.weight : source.weight / 10);
      const form = detector.forms.get(index);
      const mention = detector.mentionAt(first);
      if (mention && (mention.signs !== 0 || mention.form !== form)) continue;
      const isWord = kind[first] === LOWER && source.style === "prose" && form.plain >= 0 && form.key.length > 1;
      if (isWord && (!mention || mention.priors.chances[form.plain] >= SURELY_PLAIN)) {
        mentions.offer(senseKey(index, form.plain), first, last, source.weight);
      } else if (mention && source.style === "notes" && isNearlyCertain(mention)) {
        // Real shorthand, such as `Lt`, is a better sample of its sense than the long form is.
        const hash = form.senses[mention.priors.favourite].longForms?.[0];
        if (hash !== undefined) longForms.offer(hash, first, mention.last, source.weight);
      } else if (mention) {
        const sense = spelledOutSense(spelledOut, mention);
        if (sense >= 0) mentions.offer(senseKey(mention.form.index, sense), first, mention.last, source.weight);
      }
      first = last;
    }
  });
  return { longForms: longForms.samples(), mentions: mentions.samples(), usage };
}
