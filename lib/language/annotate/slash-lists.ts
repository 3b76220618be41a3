import { conceptOf } from "../lexicon/concepts.ts";
import { wordingKey } from "../lexicon/wording.ts";
import type { Abbreviation } from "./abbreviation.ts";

type Item = Pick<Abbreviation, "expansion" | "cui">;

const LIST_SEPARATOR = /,? (?:and|or) |, /;

/** A list such as `m/r/g` has no concept as a whole. Reported item by item, each can be found by its own CUI. */
export class SlashLists {
  readonly #concepts: Int32Array;
  readonly #items = new Map<string, Item[]>();

  constructor(concepts: Int32Array) {
    this.#concepts = concepts;
  }

  /** The items of a resolved list, or else the abbreviation itself. */
  split(abbreviation: Abbreviation): Abbreviation[] {
    const { text, expansion = "" } = abbreviation;
    const parts = text.split("/");
    const items = this.#itemsOf(expansion);
    const agree = (item: Item, n: number): boolean => item.expansion?.[0].toLowerCase() === parts[n][0]?.toLowerCase();
    if (items.length !== parts.length || !items.every(agree)) return [abbreviation];
    let start = abbreviation.start;
    return parts.map((part, n) => {
      const item = { ...abbreviation, start, end: start + part.length, text: part, ...items[n] };
      if (item.alternatives) item.alternatives = [];
      start = item.end + 1;
      return item;
    });
  }

  #itemsOf(list: string): Item[] {
    let items = this.#items.get(list);
    if (!items) {
      items = list.split(LIST_SEPARATOR).map((expansion) => {
        const cui = conceptOf(this.#concepts, wordingKey(expansion));
        return cui ? { expansion, cui } : { expansion };
      });
      if (!items.some(({ cui }) => cui)) items = [];
      this.#items.set(list, items);
    }
    return items;
  }
}
