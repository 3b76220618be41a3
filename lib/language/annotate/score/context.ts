import { MEANING_WORDS, type Meaning } from "../../model/meanings.ts";
import { DIMENSIONS, PROPER_NAME, type WordSpace } from "../../model/model.ts";
import { centre, LEAST_TOPICAL_IDF, VectorSum } from "../../model/vector-sum.ts";
import { ABSENT } from "../../text/int-table.ts";
import * as Id from "../../text/token-ids.ts";
import { MARGIN, type Tokens } from "../../text/tokens.ts";
import { neighbourKind } from "../detect/frames.ts";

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
/** It is read by `readNeighbours`. */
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
  /** By token: the words that an abbreviation there stands for. */
  meanings: readonly (Meaning | undefined)[];
  sectionAt(token: number): number;
  headingAt(token: number): number;
}

/** The one feature extractor. Its arrays are reused by the next `read`. */
export class Context implements ContextValues {
  count = 0;
  /** The kind of neighbour on each side, from 0 to 7, or ABSENT at the edge of a fragment. */
  left: number = ABSENT;
  right: number = ABSENT;
  readonly features: Int32Array = new Int32Array((1 + MEANING_WORDS) * (2 * REACH + SLOT_COUNT));
  readonly values: Float32Array = new Float32Array(this.features.length);
  readonly vector: Float32Array = new Float32Array(DIMENSIONS);
  readonly #space: WordSpace;
  readonly #sum: VectorSum;

  constructor(space: WordSpace) {
    this.#space = space;
    this.#sum = new VectorSum(space);
    this.#sum.into(this.vector);
  }

  read(around: Surroundings, first: number, last: number): this {
    this.readNeighbours(around.tokens, first, last);
    return this.addWindow(around, first, last);
  }

  /** The cheap first part of `read`, which needs no meanings. */
  readNeighbours(tokens: Tokens, first: number, last: number): void {
    this.count = 0;
    this.left = this.#addNeighbours(tokens, first - 1, -1);
    this.right = this.#addNeighbours(tokens, last + 1, 1);
    if (this.left !== ABSENT && this.right !== ABSENT) this.#add(FRAME, this.left * 16 + this.right, 1);
    this.#add(WRITING, tokens.kind[first], 1);
  }

  /** The rest of `read`. */
  addWindow(around: Surroundings, first: number, last: number): this {
    const section = around.sectionAt(first);
    const heading = around.headingAt(first);
    if (section !== ABSENT) this.#add(SECTION, section, 1);
    if (heading !== ABSENT) this.#add(HEADING, around.meanings[heading]?.head ?? around.tokens.id[heading], 1);
    this.#addNearestWord(around, first - 1, -1);
    this.#addNearestWord(around, last + 1, 1);
    const firstWord = this.count;
    this.vector.fill(0);
    this.#addSide(around, first - 1, -1);
    this.#addSide(around, last + 1, 1);
    if (section !== ABSENT) this.#addWord(section, SECTION_WEIGHT);
    if (heading !== ABSENT) this.#addToken(around, heading, HEADING_WEIGHT);
    this.#normalise(firstWord);
    return this;
  }

  /** A list of cue words has no mention and no order. */
  readCues(around: Surroundings): this {
    this.count = 0;
    this.vector.fill(0);
    const room = this.features.length - MEANING_WORDS;
    for (let token = MARGIN; token < around.tokens.limit && this.count < room; token++)
      this.#addToken(around, token, 1);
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

  #addToken({ tokens, meanings }: Surroundings, token: number, weight: number): void {
    const id = tokens.id[token];
    const words = meanings[token]?.words;
    if (!words) this.#addWord(id, weight);
    if (!words || words.length === 0) return;
    // The vector of the letters would mix all their senses.
    if (id >= Id.FIRST_WORD) this.#add(BAG, id, LETTERS_WEIGHT * weight * this.#space.idf[id]);
    for (let n = 0; n < words.length; n++) this.#addWord(words[n], MEANING_WEIGHT * weight);
  }

  #addNearestWord({ tokens: { id, kind }, meanings }: Surroundings, from: number, step: number): void {
    for (let token = from; token !== from + MARGIN * step && kind[token] !== Id.BREAK; token += step) {
      const word = meanings[token]?.head ?? id[token];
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
