import { DIMENSIONS, type Model } from "../../model/model.ts";
import { centre, VectorSum } from "../../model/vector-sum.ts";
import { ColumnCursor } from "../../text/columns.ts";
import { ABSENT, lookUp } from "../../text/int-table.ts";
import { phraseHash } from "../../text/phrases.ts";
import { SectionCursor } from "../../text/sections.ts";
import { EDGE, FIRST_WORD, LINE_BREAK } from "../../text/token-ids.ts";
import { MARGIN, Tokens } from "../../text/tokens.ts";
import type { Surroundings } from "./context.ts";
import { Meanings } from "./meanings.ts";
import { SenseTable } from "./sense-table.ts";
import { SpelledOut } from "./spelled-out.ts";

/** The topic at a token is that of its block of tokens and the block on each side. */
const BLOCK = 128;
const LEAST_TOPIC_IDF = 4.5;
const NO_MEANINGS = new Meanings().restart(BLOCK);

/** Where a text stands. */
export interface Placing {
  /** Its title, or the id of its name. */
  section?: string | number;
  documentType?: string;
  /** It was cut from a longer text, so nothing is known beyond its ends. */
  isFragment?: boolean;
}

/** One note's tokens, and what is worked out from the whole of it, each part when it is first asked for. */
export class Note implements Surroundings {
  readonly tokens: Tokens;
  readonly meanings: Meanings = new Meanings();
  readonly senses: SenseTable;
  /** How many definitions it seems to give. */
  definitions = 0;
  readonly #sections: SectionCursor;
  readonly #columns: ColumnCursor;
  readonly spelledOut: SpelledOut;
  readonly #model: Model;
  readonly #label: Tokens;
  readonly #sum: VectorSum;
  readonly #words = new Int32Array(2 * BLOCK + 1);
  readonly #topic = new Float32Array(DIMENSIONS);
  readonly #blockSums = Array.from({ length: 3 }, () => ({ block: ABSENT, sum: new Float32Array(DIMENSIONS) }));
  #topicBlock: number = ABSENT;
  #documentType: string | undefined;

  constructor(model: Model) {
    this.#model = model;
    this.tokens = new Tokens(model.vocabulary);
    this.#sum = new VectorSum(model);
    this.#label = new Tokens(model.vocabulary);
    this.#sections = new SectionCursor(this.tokens, model.headings);
    this.#columns = new ColumnCursor(this.tokens);
    this.senses = new SenseTable(model);
    this.spelledOut = new SpelledOut(this.tokens, this.senses, model.idf.length);
  }

  read(text: string, { section, documentType, isFragment }: Placing = {}): this {
    const { limit } = this.tokens.read(text, isFragment ? EDGE : LINE_BREAK);
    this.meanings.restart(limit + MARGIN);
    this.#sections.restart(
      typeof section === "string"
        ? lookUp(this.#model.headings, phraseHash(this.#label.read(section)))
        : (section ?? ABSENT),
    );
    this.#columns.restart();
    this.spelledOut.restart();
    this.#documentType = documentType;
    this.#topicBlock = ABSENT;
    for (const cached of this.#blockSums) cached.block = ABSENT;
    return this;
  }

  sectionAt(token: number): number {
    return this.#sections.sectionAt(token);
  }

  headingAt(token: number): number {
    const header = this.#columns.headerAt(token);
    return header === ABSENT ? this.#sections.labelAt(token) : header;
  }

  /** The specialty of the passage: the mean vector of its telling words, and of what its abbreviations mean. */
  topicAt(token: number): Float32Array {
    const block = Math.floor(token / BLOCK);
    const topic = this.#topic;
    if (block === this.#topicBlock) return topic;
    this.#topicBlock = block;
    topic.fill(0);
    for (let near = Math.max(0, block - 1); near <= block + 1; near++) {
      const sum = this.#sumOf(near);
      for (let d = 0; d < DIMENSIONS; d++) topic[d] += sum[d];
    }
    if (this.#documentType) this.#addWords(this.#label.read(this.#documentType), NO_MEANINGS, MARGIN, BLOCK, topic);
    centre(topic, this.#model.meanContext);
    return topic;
  }

  #sumOf(block: number): Float32Array {
    const cached = this.#blockSums[block % 3];
    if (cached.block !== block) {
      cached.block = block;
      this.#addWords(this.tokens, this.meanings, block * BLOCK, (block + 1) * BLOCK, cached.sum.fill(0));
    }
    return cached.sum;
  }

  #addWords({ id, limit }: Tokens, { head, second }: Meanings, from: number, to: number, sum: Float32Array): void {
    const { idf } = this.#model;
    const words = this.#words;
    let count = 0;
    // Each word is written down, and kept by counting it, since no branch could foresee which ones tell.
    for (let token = from; token < Math.min(to, limit); token++) {
      const word = Math.max(0, head[token] || id[token]);
      words[count] = word;
      count += Number(word >= FIRST_WORD) & Number(idf[word] >= LEAST_TOPIC_IDF);
      if (head[token] > 0 && second[token] > 0 && idf[second[token]] >= LEAST_TOPIC_IDF) words[count++] = second[token];
    }
    this.#sum.into(sum);
    for (let n = 0; n < count; n++) this.#sum.add(words[n], idf[words[n]]);
    this.#sum.finish();
  }
}
