import { Reservoir } from "../samples.ts";

/** Items with one `rank` are duplicates. Of them the one with the lowest `source` is kept, whichever came first. */
export interface Ranked {
  rank: number;
  source: number;
}

export interface ShelfLimits {
  each: number;
  total: number;
}

export interface StoredShelves<Key, Item> {
  capacity: number;
  shelves: [Key, Item[]][];
}

export const itemsOf = <Item>({ shelves }: StoredShelves<unknown, Item>): Item[] =>
  shelves.flatMap(([, items]) => items);

const SHRINKAGE = 0.8;

/**
 * A hash-ordered sample for each key. When together they pass the total, the capacity of all steps down. The
 * capacity and the contents depend only on what was offered, never on its order or on how it was split.
 */
export class Shelves<Key extends number | string, Item extends Ranked> {
  readonly #reservoirs = new Map<Key, Reservoir<Item>>();
  readonly #total: number;
  #capacity: number;
  #held = 0;

  constructor({ each, total }: ShelfLimits) {
    this.#capacity = each;
    this.#total = total;
  }

  /** `make` is called only for an item that is kept for now. */
  offer(key: Key, rank: number, source: number, make: () => Item): void {
    let reservoir = this.#reservoirs.get(key);
    if (!reservoir) {
      reservoir = new Reservoir(this.#capacity);
      this.#reservoirs.set(key, reservoir);
    }
    const before = reservoir.size;
    reservoir.offer(rank, make, (held) => source < held.source);
    this.#held += reservoir.size - before;
    if (this.#held > 1.25 * this.#total && this.#capacity > 1) this.#settle(this.#capacity);
  }

  add({ capacity, shelves }: StoredShelves<Key, Item>): void {
    if (capacity < this.#capacity) this.#settle(capacity);
    for (const [key, items] of shelves) for (const item of items) this.offer(key, item.rank, item.source, () => item);
  }

  /** In order of key, and each shelf in order of rank. */
  contents(): StoredShelves<Key, Item> {
    this.#settle(this.#capacity);
    const shelves = [...this.#reservoirs].map(([key, reservoir]): [Key, Item[]] => [key, reservoir.items()]);
    return { capacity: this.#capacity, shelves: shelves.sort(([a], [b]) => (a < b ? -1 : 1)) };
  }

  #settle(most: number): void {
    const reservoirs = [...this.#reservoirs.values()];
    const heldAt = (capacity: number): number =>
      reservoirs.reduce((sum, { size }) => sum + Math.min(size, capacity), 0);
    this.#capacity = most;
    while (this.#capacity > 1 && heldAt(this.#capacity) > this.#total) {
      this.#capacity = Math.floor(this.#capacity * SHRINKAGE);
    }
    for (const reservoir of reservoirs) reservoir.shrinkTo(this.#capacity);
    this.#held = heldAt(this.#capacity);
  }
}
