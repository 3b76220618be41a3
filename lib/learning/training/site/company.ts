// A model keeps no sentence, but its weights say what company each sense keeps. Fragments made up from them stand in
// for the samples that it was trained on (pseudo-rehearsal, Robins 1995).
import { BAG, idOf, LEFT, RIGHT, slotOf } from "../../../language/annotate/score/context.ts";
import type { DraftForm, DraftSense, SenseWeights } from "../../../language/model/draft.ts";
import type { WordSpace } from "../../../language/model/model.ts";
import { stringAt } from "../../../language/model/string-table.ts";
import { countBelow } from "../../../language/text/count-below.ts";
import { ABSENT } from "../../../language/text/int-table.ts";
import * as Id from "../../../language/text/token-ids.ts";
import { isPlain } from "../draft-lexicon.ts";
import type { Sample } from "../samples.ts";

/** The most everyday tokens on each side of a made-up mention, and how far from it a telling word may stand. */
const MOST_FILLERS = 9;
const FARTHEST_PLACE = 5;
const NEIGHBOUR_CHANCE = 0.6;

/** A sense with this many labels is part of everyday clinical writing. */
const EVERYDAY_LABELS = 10;

export const everydaySenses = (forms: readonly DraftForm[]): DraftSense[] =>
  forms
    .flatMap(({ senses }) => senses)
    .filter((sense) => (sense.labels ?? 0) >= EVERYDAY_LABELS && sense.weights.size > 0 && !isPlain(sense));

const NUMBERS: Record<number, string> = {
  [Id.TWO_DIGITS]: "12",
  [Id.THREE_DIGITS]: "120",
  [Id.DECIMAL]: "1.5",
  [Id.LINE_BREAK]: "\n",
};

const spaced = (tokens: readonly string[]): string =>
  tokens.map((token) => (/^[.,:;%]?$/.test(token) ? token : ` ${token}`)).join("");

/** Draws items in proportion to their weights. */
export class Urn<Item> {
  readonly #items: Item[] = [];
  readonly #totals: number[] = [];

  constructor(entries: Iterable<readonly [Item, number]>) {
    for (const [item, weight] of entries) {
      if (!(weight > 0)) continue;
      this.#items.push(item);
      this.#totals.push(weight + (this.#totals.at(-1) ?? 0));
    }
  }

  /** `share` is from 0 to 1. */
  at(share: number): Item | undefined {
    const mark = share * (this.#totals.at(-1) ?? 0);
    return this.#items[countBelow(this.#items.length - 1, (at) => this.#totals[at] <= mark)];
  }
}

/** What stands near a sense, and what stands right beside it. */
export interface Company {
  words: Urn<string>;
  left?: Urn<string>;
  right?: Urn<string>;
}

/** Makes up fragments around a short form. */
export class Improviser {
  readonly #space: WordSpace;
  readonly #fillers: Urn<number>;

  constructor(space: WordSpace) {
    this.#space = space;
    this.#fillers = new Urn(space.wordRates.entries());
  }

  companyOf({ weights }: SenseWeights): Company {
    const urnOf = (slot: number): Urn<string> =>
      new Urn(
        [...weights]
          .filter(([feature, weight]) => slotOf(feature) === slot && weight > 0)
          .map(([feature, weight]) => [this.#spell(idOf(feature)), weight ** 2]),
      );
    return { words: urnOf(BAG), left: urnOf(LEFT), right: urnOf(RIGHT) };
  }

  /** Everyday tokens around `written`, among which stand `least` words of the company or more. `random` is from 0 to 1. */
  fragment(written: string, random: () => number, company: Company | undefined, least: number): Sample {
    const below = (limit: number): number => Math.floor(random() * limit);
    const filler = (): string => this.#spell(this.#fillers.at(random()) ?? Id.COMMA);
    // Each side runs outwards from the mention.
    const sides = [0, 1].map(() => Array.from({ length: below(MOST_FILLERS + 1) }, filler));
    for (let count = least + below(3); count > 0; count--)
      sides[below(2)].splice(below(FARTHEST_PLACE), 0, company?.words.at(random()) ?? "");
    for (const [side, neighbours] of [company?.left, company?.right].entries())
      if (random() < NEIGHBOUR_CHANCE) sides[side].unshift(neighbours?.at(random()) ?? "");
    const before = `\n${spaced(sides[0].toReversed())} `;
    const text = `${before}${written}${spaced(sides[1])}.\n`;
    return { text, start: before.length, end: before.length + written.length, section: ABSENT, weight: 1 };
  }

  #spell(id: number): string {
    if (id >= Id.FIRST_WORD) return stringAt(this.#space.words, id);
    return NUMBERS[id] ?? (/[\d.,:;%+-]/.exec(String.fromCharCode(id))?.[0] || "");
  }
}
