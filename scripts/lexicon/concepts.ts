import type { LexiconEntry } from "../../lib/language/lexicon/lexicon.ts";
import { wordingKey } from "../../lib/language/lexicon/wording.ts";
import type { InventoryRow, Term } from "./inventories.ts";

interface Vote {
  cui: string;
  weight: number;
  /** The short form that an inventory gave it for. */
  key?: string;
}

/** Lab-test names map an analyte to its measurement, and MedQuAD has known errors. */
const TERM_WEIGHTS: Record<string, number> = { "ncit-labtest": 0.3, medquad: 0.4 };
const INVENTORY_WEIGHTS: Record<string, number> = { minnesota: 1.5, vanderbilt: 0.8 };

/** Finds a sense's CUI in the tables, by a vote of the rows that have its wording. */
export class Concepts {
  readonly #votes = new Map<string, Vote[]>();
  readonly #known = new Set<string>();

  constructor(inventories: readonly InventoryRow[], terms: readonly Term[]) {
    for (const { term, cui, source, isPreferred } of terms) {
      this.#known.add(cui);
      // A term in capitals is itself an acronym, of some other concept.
      if (term !== term.toUpperCase())
        this.#add(term, { cui, weight: (TERM_WEIGHTS[source] ?? 1) * (isPreferred ? 1 : 0.6) });
    }
    for (const { source, key, wordings, cuis } of inventories) {
      for (const cui of cuis) this.#known.add(cui);
      // Several CUIs on one row code the parts of a phrase, none of them the whole.
      if (cuis.length !== 1) continue;
      for (const wording of new Set(wordings))
        this.#add(wording, { cui: cuis[0], weight: INVENTORY_WEIGHTS[source], key });
    }
  }

  isInTables(cui: string): boolean {
    return this.#known.has(cui);
  }

  /** By the expansion; failing that, by a search phrase that an inventory gives for this same short form. */
  choose({ key, expansion, phrases }: Pick<LexiconEntry, "key" | "expansion" | "phrases">): string | undefined {
    const own = this.#votes.get(wordingKey(expansion));
    const votes =
      own ?? phrases.flatMap((phrase) => this.#votes.get(wordingKey(phrase)) ?? []).filter((vote) => vote.key === key);
    const tally = new Map<string, number>();
    for (const { cui, weight } of votes) tally.set(cui, (tally.get(cui) ?? 0) + weight);
    return [...tally].sort((a, b) => b[1] - a[1])[0]?.[0];
  }

  #add(wording: string, vote: Vote): void {
    const key = wordingKey(wording);
    const votes = this.#votes.get(key) ?? [];
    this.#votes.set(key, votes);
    if (
      !votes.some(
        (other) => other.key && other.key === vote.key && other.cui === vote.cui && other.weight === vote.weight,
      )
    )
      votes.push(vote);
  }
}
