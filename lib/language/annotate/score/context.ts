import { DIMENSIONS, PROPER_NAME, type WordSpace } from "../../model/model.ts";
import { centre, LEAST_TOPICAL_IDF, VectorSum } from "../../model/vector-sum.ts";
import { ABSENT } from "../../text/int-table.ts";
import * as Id from "../../text/token-ids.ts";
import { MARGIN, type Tokens } from "../../text/tokens.ts";
import { neighbourKind } from "../detect/frames.ts";
import type { Meanings } from "./meanings.ts";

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
/** The class of the nearest word on each side, past numbers and marks. An abbreviation has that of its meaning. */
export const LEFT_WORD = 9;
export const RIGHT_WORD = 10;
/** The word that heads the table's column, or that stands before the last colon. */
export const HEADING = 11;
/** The letter case of the mention itself. */
export const WRITING = 12;
export const SLOT_COUNT = 13;

export const slotOf = (feature: number): number => feature >> SLOT_SHIFT;
/** It is read by `addNeighbours`. */
export const isNeighbour = (feature: number): boolean =>
  ![BAG, SECTION, LEFT_WORD, RIGHT_WORD, HEADING].includes(slotOf(feature));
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
const HEADING_WEIGHT = 0.4;
/** Of an abbreviation whose meaning is known, what its letters and each word of its meaning count for. */
const LETTERS_WEIGHT = 0.6;
const MEANING_WEIGHT = 0.75;
const MOST_PER_TOKEN = 3;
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

/** What the extractor needs of a note. */
export interface Surroundings {
  tokens: Tokens;
  meanings: Meanings;
  sectionAt(token: number): number;
  headingAt(token: number): number;
}

/** The one feature extractor. Its arrays are reused by the next `read`. */
export class Context implements ContextValues {
  count = 0;
  /** The kind of neighbour on each side, from 0 to 7, or ABSENT at the edge of a fragment. */
  left: number = ABSENT;
  right: number = ABSENT;
  readonly features: Int32Array = new Int32Array(MOST_PER_TOKEN * (2 * REACH + SLOT_COUNT));
  readonly values: Float32Array = new Float32Array(this.features.length);
  readonly vector: Float32Array = new Float32Array(DIMENSIONS);
  /** For each feature of the window, whether its word's vector counts. */
  readonly #isTopical = new Uint8Array(this.features.length);
  #firstWord = 0;
  /** From 0 to 1: how much the window holds. */
  #fullness = 0.5;
  readonly #space: WordSpace;
  readonly #sum: VectorSum;

  constructor(space: WordSpace) {
    this.#space = space;
    this.#sum = new VectorSum(space);
    this.#sum.into(this.vector);
  }

  read(around: Surroundings, first: number, last: number): this {
    return this.clear().addNeighbours(around.tokens, first, last).addWindow(around, first, last).addVector();
  }

  clear(): this {
    this.count = 0;
    return this;
  }

  /** The cheapest part of `read`, which needs no meanings. */
  addNeighbours(tokens: Tokens, first: number, last: number): this {
    this.left = this.#addNeighbour(tokens, first - 1, -1);
    this.right = this.#addNeighbour(tokens, last + 1, 1);
    if (this.left !== ABSENT && this.right !== ABSENT) this.#add(FRAME, this.left * 16 + this.right, 1);
    this.#add(WRITING, tokens.kind[first], 1);
    return this;
  }

  /** The other sparse features. */
  addWindow(around: Surroundings, first: number, last: number): this {
    const section = around.sectionAt(first);
    const heading = around.headingAt(first);
    if (section !== ABSENT) this.#add(SECTION, section, 1);
    if (heading !== ABSENT) this.#add(HEADING, around.meanings.wordAt(heading, around.tokens.id[heading]), 1);
    this.#addNearestWord(around, first - 1, -1);
    this.#addNearestWord(around, last + 1, 1);
    this.#firstWord = this.count;
    this.#addSide(around, first - 1, -1);
    this.#addSide(around, last + 1, 1);
    if (section !== ABSENT) this.#addWord(section, SECTION_WEIGHT);
    if (heading !== ABSENT) this.#addToken(around, heading, HEADING_WEIGHT);
    return this.#normalise();
  }

  /** The dearest part, which must follow `addWindow` at once. */
  addVector(): this {
    const { features, values, count } = this;
    this.vector.fill(0);
    for (let n = this.#firstWord; n < count; n++) if (this.#isTopical[n]) this.#sum.add(features[n], values[n]);
    this.#sum.finish();
    centre(this.vector, this.#space.meanContext, this.#fullness);
    return this;
  }

  /** A list of cue words has no mention and no order. */
  readCues(around: Surroundings): this {
    this.count = 0;
    this.#firstWord = 0;
    const room = this.features.length - MOST_PER_TOKEN + 1;
    for (let token = MARGIN; token < around.tokens.limit && this.count < room; token++)
      this.#addToken(around, token, 1);
    return this.#normalise().addVector();
  }

  copy(): ContextValues {
    const { count, features, values, vector } = this;
    return { count, features: features.slice(0, count), values: values.slice(0, count), vector: vector.slice() };
  }

  #add(slot: number, id: number, value: number): void {
    this.features[this.count] = (slot << SLOT_SHIFT) | id;
    this.values[this.count++] = value;
  }

  /** The word is written down in any case, and kept by counting it, since no branch could foresee which ones tell. */
  #addWord(id: number, weight: number): void {
    const idf = this.#space.idf[id];
    const { count } = this;
    this.features[count] = id;
    this.values[count] = weight * idf;
    this.#isTopical[count] = Number(idf >= LEAST_TOPICAL_IDF);
    this.count = count + (Number(id >= Id.FIRST_WORD) & Number(idf >= LEAST_WINDOW_IDF));
  }

  #addToken({ tokens, meanings }: Surroundings, token: number, weight: number): void {
    const head = meanings.head[token];
    if (head === 0) this.#addWord(tokens.id[token], weight);
    else if (head > 0) this.#addMeaning(tokens.id[token], head, meanings.second[token], weight);
  }

  #addMeaning(letters: number, head: number, second: number, weight: number): void {
    // The vector of the letters would mix all their senses.
    this.#isTopical[this.count] = 0;
    if (letters >= Id.FIRST_WORD) this.#add(BAG, letters, LETTERS_WEIGHT * weight * this.#space.idf[letters]);
    this.#addWord(head, MEANING_WEIGHT * weight);
    this.#addWord(second, MEANING_WEIGHT * weight);
  }

  #addNearestWord({ tokens: { id, kind }, meanings }: Surroundings, from: number, step: number): void {
    for (let token = from; token !== from + MARGIN * step && kind[token] !== Id.BREAK; token += step) {
      const word = meanings.wordAt(token, id[token]);
      if (word < Id.FIRST_WORD) continue;
      this.#add(step < 0 ? LEFT_WORD : RIGHT_WORD, classOfId(this.#space, word), 1);
      return;
    }
  }

  #addSide(around: Surroundings, from: number, step: number): void {
    const { id, kind, limit } = around.tokens;
    // The bound on tokens keeps a run of marks from making the walk long.
    const stop = step < 0 ? Math.max(MARGIN - 1, from - 3 * REACH) : Math.min(limit, from + 3 * REACH);
    let distance = 0;
    for (let token = from; token !== stop && distance < REACH; token += step) {
      if (kind[token] === Id.BREAK || id[token] === Id.FULL_STOP) distance += BREAK_DISTANCE;
      else if (kind[token] !== Id.MARK) this.#addToken(around, token, WINDOW[++distance]);
    }
  }

  #normalise(): this {
    const { values, count } = this;
    let squares = 0;
    for (let n = this.#firstWord; n < count; n++) squares += values[n] * values[n];
    const scale = 1 / Math.sqrt(squares + WINDOW_DOUBT);
    for (let n = this.#firstWord; n < count; n++) values[n] *= scale;
    this.#fullness = Math.sqrt(squares) * scale;
    return this;
  }

  /** Returns the neighbour's part of the frame, or ABSENT at the edge of a fragment. */
  #addNeighbour(tokens: Tokens, token: number, step: number): number {
    const { id } = tokens;
    if (id[token] === Id.EDGE) return ABSENT;
    const side = step < 0 ? 0 : 1;
    this.#add(LEFT + side, neighbourId(id[token]), 1);
    this.#add(LEFT_CLASS + side, this.#classOf(tokens, token), 1);
    if (id[token + step] !== Id.EDGE) this.#add(SECOND_LEFT + side, neighbourId(id[token + step]), 1);
    return neighbourKind(tokens, token, token + 1 - side);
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
