import { DIMENSIONS, PROPER_NAME, type WordSpace } from "../../model/model.ts";
import { ABSENT } from "../../text/int-table.ts";
import * as Id from "../../text/token-ids.ts";
import { MARGIN, type Tokens } from "../../text/tokens.ts";
import { centre, LEAST_TOPICAL_IDF, VectorSum } from "./vector-sum.ts";

// A feature is a slot and an id. Training and annotation both get theirs here.
export const SLOT_SHIFT = 20;
export const BAG = 0;
export const LEFT = 1;
export const RIGHT = 2;
export const LEFT_CLASS = 3;
export const RIGHT_CLASS = 4;
export const SECOND_LEFT = 5;
export const SECOND_RIGHT = 6;
export const SECTION = 7;
/** The kinds of both neighbours together, and whether they touch the mention. */
export const FRAME = 8;
export const SLOT_COUNT = 9;

export const slotOf = (feature: number): number => feature >> SLOT_SHIFT;
export const idOf = (feature: number): number => feature & (2 ** SLOT_SHIFT - 1);

/** Finley et al. 2016: a word at distance d weighs 1 / (1 + e^(α(d − r))). */
const REACH = 14;
const WINDOW = Float32Array.from(
  { length: REACH + 1 },
  (_, distance) => 1 / (1 + Math.exp(0.3 * (distance - REACH / 2))),
);
/** About the squared weight of one telling word close by. A window with less in it counts for less. */
const WINDOW_DOUBT = 40;
const SECTION_WEIGHT = 0.3;
/** How many words' distance the end of a sentence or line adds. */
const BREAK_DISTANCE = 4;
/** Words such as "the" tell only as neighbours. */
const LEAST_WINDOW_IDF = 1;

/** What stands around one mention: sparse features with values, and a dense vector. */
export interface ContextValues {
  count: number;
  features: Int32Array;
  values: Float32Array;
  vector: Float32Array;
}

/** The one feature extractor. Its arrays are reused by the next `read`. */
export class Context implements ContextValues {
  count = 0;
  readonly features: Int32Array = new Int32Array(2 * REACH + 2 * SLOT_COUNT);
  readonly values: Float32Array = new Float32Array(this.features.length);
  readonly vector: Float32Array = new Float32Array(DIMENSIONS);
  readonly #space: WordSpace;
  readonly #sum: VectorSum;

  constructor(space: WordSpace) {
    this.#space = space;
    this.#sum = new VectorSum(space);
    this.#sum.into(this.vector);
  }

  read(tokens: Tokens, first: number, last: number, section: number): this {
    this.readNeighbours(tokens, first, last);
    return this.addWindow(tokens, first, last, section);
  }

  /** The cheap first part of `read`. */
  readNeighbours(tokens: Tokens, first: number, last: number): void {
    this.count = 0;
    const left = this.#addNeighbours(tokens, first - 1, -1);
    const right = this.#addNeighbours(tokens, last + 1, 1);
    if (left !== ABSENT && right !== ABSENT) this.#add(FRAME, left * 16 + right, 1);
  }

  /** The rest of `read`. */
  addWindow(tokens: Tokens, first: number, last: number, section: number): this {
    if (section !== ABSENT) this.#add(SECTION, section, 1);
    const firstWord = this.count;
    this.vector.fill(0);
    this.#addSide(tokens, first - 1, -1);
    this.#addSide(tokens, last + 1, 1);
    if (section !== ABSENT) this.#addWord(section, SECTION_WEIGHT);
    this.#normalise(firstWord);
    return this;
  }

  /** A list of cue words has no mention and no order. */
  readCues(tokens: Tokens, from: number): this {
    this.count = 0;
    this.vector.fill(0);
    const limit = Math.min(tokens.limit, from + this.features.length);
    for (let token = from; token < limit; token++) this.#addWord(tokens.id[token], 1);
    this.#normalise(0);
    return this;
  }

  copy(): ContextValues {
    const { count, features, values, vector } = this;
    return { count, features: features.slice(0, count), values: values.slice(0, count), vector: vector.slice() };
  }

  #add(slot: number, id: number, value: number): void {
    this.features[this.count] = (slot << SLOT_SHIFT) | id;
    this.values[this.count++] = value;
  }

  #addWord(id: number, weight: number): void {
    const idf = this.#space.idf[id];
    if (id < Id.FIRST_WORD || idf < LEAST_WINDOW_IDF) return;
    this.#add(BAG, id, weight * idf);
    if (idf >= LEAST_TOPICAL_IDF) this.#sum.add(id, weight * idf);
  }

  #addSide({ id, kind, limit }: Tokens, from: number, step: number): void {
    // The bound on tokens keeps a run of marks from making the walk long.
    const stop = step < 0 ? Math.max(MARGIN - 1, from - 3 * REACH) : Math.min(limit, from + 3 * REACH);
    let distance = 0;
    for (let token = from; token !== stop && distance < REACH; token += step) {
      if (kind[token] === Id.BREAK || id[token] === Id.FULL_STOP) distance += BREAK_DISTANCE;
      else if (kind[token] !== Id.MARK) this.#addWord(id[token], WINDOW[++distance]);
    }
  }

  #normalise(firstWord: number): void {
    const { values, count } = this;
    let squares = 0;
    for (let n = firstWord; n < count; n++) squares += values[n] * values[n];
    const length = Math.sqrt(squares + WINDOW_DOUBT);
    for (let n = firstWord; n < count; n++) values[n] /= length;
    this.#sum.finish();
    centre(this.vector, this.#space.meanContext, Math.sqrt(squares) / length);
  }

  /** Returns the neighbour's part of the frame, or ABSENT at the edge of a fragment. */
  #addNeighbours(tokens: Tokens, token: number, step: number): number {
    const { id, kind } = tokens;
    if (id[token] === Id.EDGE) return ABSENT;
    const side = step < 0 ? 0 : 1;
    this.#add(LEFT + side, neighbourId(id[token]), 1);
    this.#add(LEFT_CLASS + side, this.#classOf(tokens, token), 1);
    if (id[token + step] !== Id.EDGE) this.#add(SECOND_LEFT + side, neighbourId(id[token + step]), 1);
    const isGlued = tokens.isGlued(token + 1 - side);
    if (kind[token] <= Id.MIXED || kind[token] === Id.OPAQUE) return 0;
    if (kind[token] === Id.NUMBER) return isGlued ? 1 : 2;
    if (kind[token] === Id.BREAK || id[token] === Id.FULL_STOP) return 3;
    if (id[token] === Id.COLON) return 4;
    if (id[token] === Id.COMMA || id[token] === Id.SEMICOLON) return 5;
    return isGlued && (id[token] === Id.HYPHEN || id[token] === Id.SLASH) ? 6 : 7;
  }

  #classOf({ id: ids, kind }: Tokens, token: number): number {
    const id = ids[token];
    if (kind[token] === Id.NUMBER) return Id.ZERO;
    if (kind[token] === Id.TITLE && (id < Id.FIRST_WORD || this.#space.wordFlags[id] & PROPER_NAME)) {
      return Id.NAME_MARK;
    }
    return classOfId(this.#space, id);
  }
}

const neighbourId = (id: number): number => (id >= Id.ZERO && id <= Id.NINE ? Id.ZERO : id);

export function classOfId(space: WordSpace, id: number): number {
  if (id >= Id.FIRST_WORD) return space.wordClasses[id] && Id.FIRST_WORD + space.wordClasses[id];
  if (id === Id.FULL_STOP) return Id.LINE_BREAK;
  return id === Id.SEMICOLON ? Id.COMMA : id;
}
