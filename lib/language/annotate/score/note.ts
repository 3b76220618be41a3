import { DIMENSIONS, type Model } from "../../model/model.ts";
import { ABSENT, lookUp } from "../../text/int-table.ts";
import { phraseHash } from "../../text/phrases.ts";
import { SectionCursor } from "../../text/sections.ts";
import { FIRST_WORD, LINE_BREAK } from "../../text/token-ids.ts";
import { MARGIN, Tokens } from "../../text/tokens.ts";
import type { AnnotateOptions } from "../abbreviation.ts";
import { centre, VectorSum } from "./vector-sum.ts";

/** The topic at a token is that of its block of tokens and the block on each side. */
const BLOCK = 128;
const LEAST_TOPIC_IDF = 4.5;

/** One note's tokens, and what is worked out from the whole of it, each part when it is first asked for. */
export class Note {
  readonly tokens: Tokens;
  readonly sections: SectionCursor;
  readonly #model: Model;
  readonly #label: Tokens;
  readonly #sum: VectorSum;
  readonly #topic = new Float32Array(DIMENSIONS);
  readonly #blockSums = Array.from({ length: 3 }, () => ({ block: ABSENT, sum: new Float32Array(DIMENSIONS) }));
  #topicBlock: number = ABSENT;
  #documentType: string | undefined;

  constructor(model: Model) {
    this.#model = model;
    this.tokens = new Tokens(model.vocabulary);
    this.#sum = new VectorSum(model);
    this.#label = new Tokens(model.vocabulary);
    this.sections = new SectionCursor(this.tokens, model.headings);
  }

  read(text: string, { section, documentType }: AnnotateOptions = {}, edge: number = LINE_BREAK): this {
    this.tokens.read(text, edge);
    this.sections.restart(section ? lookUp(this.#model.headings, phraseHash(this.#label.read(section))) : ABSENT);
    this.#documentType = documentType;
    this.#topicBlock = ABSENT;
    for (const cached of this.#blockSums) cached.block = ABSENT;
    return this;
  }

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
    if (this.#documentType) this.#addWords(this.#label.read(this.#documentType), MARGIN, BLOCK, topic);
    centre(topic, this.#model.meanContext);
    return topic;
  }

  #sumOf(block: number): Float32Array {
    const cached = this.#blockSums[block % 3];
    if (cached.block !== block) {
      cached.block = block;
      this.#addWords(this.tokens, block * BLOCK, (block + 1) * BLOCK, cached.sum.fill(0));
    }
    return cached.sum;
  }

  #addWords({ id, limit }: Tokens, from: number, to: number, sum: Float32Array): void {
    const { idf } = this.#model;
    this.#sum.into(sum);
    for (let token = from; token < Math.min(to, limit); token++) {
      const word = id[token];
      if (word >= FIRST_WORD && idf[word] >= LEAST_TOPIC_IDF) this.#sum.add(word, idf[word]);
    }
    this.#sum.finish();
  }
}
