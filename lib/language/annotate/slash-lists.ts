import type { Terminology } from "../concepts/terminology.ts";
import { conceptOf } from "../lexicon/concepts.ts";
import { wordingKey } from "../lexicon/wording.ts";
import type { Abbreviation } from "./abbreviation.ts";

type Item = Pick<Abbreviation, "expansion" | "cui" | "codes">;

const LIST_SEPARATOR = /,? (?:and|or) |, /;

/** A list such as `m/r/g` has no concept as a whole. Reported item by item, each can be found by its own CUI. */
export class SlashLists {
  readonly #concepts: Int32Array;
  readonly #items = new Map<string, Item[]>();
  readonly #terminology: Terminology;

  constructor(concepts: Int32Array, terminology: Terminology) {
    this.#terminology = terminology;
    this.#concepts = concepts;
  }

  /** The items of a resolved list, or else the abbreviation itself. */
  split(abbreviation: Abbreviation): Abbreviation[] {
    if (abbreviation.cui || abbreviation.status !== "resolved" || abbreviation.basis !== "context")
      return [abbreviation];
    const items = this.#itemsOf(abbreviation.expansion ?? "");
    if (items.length === 0) return [abbreviation];
    const { codes: _, ...whole } = abbreviation;
    const parts = whole.text.split("/");
    const agree = (item: Item, n: number): boolean => item.expansion?.[0].toLowerCase() === parts[n][0]?.toLowerCase();
    if (items.length !== parts.length || !items.every(agree)) return [abbreviation];
    let start = abbreviation.start;
    return parts.map((part, n) => {
      const item = { ...whole, start, end: start + part.length, text: part, ...items[n] };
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
        const codes = this.#terminology.codesOf(expansion, cui);
        return { expansion, ...(cui && { cui }), ...(codes && { codes }) };
      });
      if (!items.some(({ cui }) => cui)) items = [];
      this.#items.set(list, items);
    }
    return items;
  }
}
