import { extendHash, HASH_SEED } from "../../language/text/int-table.ts";
import { MARGIN, type Tokens } from "../../language/text/tokens.ts";

/** A fragment of text in which the span from `start` to `end` stands for one sense. */
export interface Sample {
  text: string;
  start: number;
  end: number;
  /** The id of its section's name, or -1. */
  section: number;
  weight: number;
}

/** Enough tokens on each side for a context's window. */
const FRAGMENT_REACH = 22;
const FINGERPRINT_REACH = 5;

export function cutSample(tokens: Tokens, first: number, last: number, section: number, weight: number): Sample {
  const from = Math.max(MARGIN, first - FRAGMENT_REACH);
  const to = Math.min(tokens.limit - 1, last + FRAGMENT_REACH);
  const opening = from === MARGIN ? "\n" : "";
  // Through bytes, since a slice would keep the whole note in memory.
  const text = Buffer.from(`${opening}${tokens.slice(from, to)}${to === tokens.limit - 1 ? "\n" : ""}`).toString();
  const shift = opening.length - tokens.start[from];
  return { text, start: tokens.start[first] + shift, end: tokens.end[last] + shift, section, weight };
}

/** A number between 0 and 1 from the tokens around a span. Copies of one sentence get the same. */
export function fingerprint(tokens: Tokens, first: number, last: number): number {
  let hash = HASH_SEED;
  const limit = Math.min(tokens.limit - 1, last + FINGERPRINT_REACH);
  for (let token = Math.max(MARGIN, first - FINGERPRINT_REACH); token <= limit; token++) {
    hash = extendHash(hash ^ (hash >>> 15), tokens.id[token]);
  }
  return ((Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> 0) + 1) / (2 ** 32 + 1);
}

/** Keeps the items of lowest rank, one of each rank, so the result does not depend on the order of arrival. */
export class Reservoir<Item> {
  #capacity: number;
  #items = new Map<number, Item>();
  #cutOff = Infinity;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Of two items with one rank the first stays, unless the newcomer `replaces` it. */
  offer(rank: number, make: () => Item, replaces?: (held: Item) => boolean): void {
    if (rank >= this.#cutOff) return;
    const held = this.#items.get(rank);
    if (held !== undefined && !replaces?.(held)) return;
    this.#items.set(rank, make());
    if (this.#items.size >= 1.5 * this.#capacity) this.#trim();
  }

  items(): Item[] {
    this.#trim();
    return [...this.#items.values()];
  }

  /** Until the next trim it may be half as much again as the capacity. */
  get size(): number {
    return this.#items.size;
  }

  shrinkTo(capacity: number): void {
    this.#capacity = capacity;
    if (this.size > capacity) this.#trim();
  }

  #trim(): void {
    const sorted = [...this.#items].sort((a, b) => a[0] - b[0]);
    this.#cutOff = sorted[this.#capacity]?.[0] ?? this.#cutOff;
    this.#items = new Map(sorted.slice(0, this.#capacity));
  }
}

const PLACE = "_";

/** A lexicon's written context as a sample. A list of cue words has no span, which `start` shows by -1. */
export function writtenSample(context: string, written: string): Sample {
  const text = context.replaceAll("¶", "\n");
  const start = text.indexOf(PLACE);
  return { text: text.replaceAll(PLACE, written), start, end: start + written.length, section: -1, weight: 1 };
}
