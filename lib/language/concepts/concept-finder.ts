import type { Abbreviation } from "../annotate/abbreviation.ts";
import { type Name, Names, nameWords, STOP } from "./names.ts";
import { type Concept, isTagged } from "./term.ts";
import type { Terminology } from "./terminology.ts";

/** Where a mention's expansion stands among the words of its text. */
interface Expanded {
  first: number;
  limit: number;
  mention: Abbreviation;
}

/** Finds the conditions, drugs, procedures and tests that a text names, abbreviated or in full. */
export class ConceptFinder {
  readonly #terminology: Terminology;
  readonly #names: Names;
  readonly #clean: (text: string) => string;
  readonly #concepts = new Map<Name, Concept[]>();

  /** `clean` gives damaged text as its reader saw it. */
  constructor(terminology: Terminology, clean: (text: string) => string) {
    this.#terminology = terminology;
    this.#names = new Names(terminology.names());
    this.#clean = clean;
  }

  /** Each concept once. The text is read with its mentions expanded, so that "pulm HTN" is pulmonary hypertension. */
  conceptsIn(text: string, mentions: readonly Abbreviation[]): Concept[] {
    const { words, expanded } = this.#expand(text, mentions);
    const owners = new Array<Expanded | undefined>(words.length);
    for (const one of expanded) owners.fill(one, one.first, one.limit);
    const unread = new Set(expanded.filter(({ mention }) => mention.status === "resolved"));
    const found = new Map<string, Concept>();
    const add = (concepts: readonly Concept[]): void => {
      for (const concept of concepts) found.set(concept.cui, concept);
    };
    for (const { first, limit, name } of this.#names.matches(words)) {
      const touched = owners.slice(first, limit).filter((one) => one !== undefined);
      const covered = touched.filter((one) => one.first >= first && one.limit <= limit);
      const alone = covered.find((one) => one.first === first && one.limit === limit);
      if (!alone) for (const one of covered) unread.delete(one);
      // A guess may hide a name, but makes none.
      if (touched.some(({ mention }) => mention.status !== "resolved")) continue;
      // A site or a reviewer may have given these words another concept.
      const cui = alone?.mention.cui;
      if (!cui || name[2].length === 0 || name[2].includes(cui)) add(this.#conceptsOf(name));
    }
    for (const { mention } of unread) add(mention.cui ? this.#described([mention.cui]) : []);
    return [...found.values()];
  }

  #expand(text: string, mentions: readonly Abbreviation[]): { words: string[]; expanded: Expanded[] } {
    const words: string[] = [];
    const expanded: Expanded[] = [];
    const clean = this.#clean(text) === text ? (part: string): string => part : this.#clean;
    let at = 0;
    for (const mention of mentions) {
      const before = clean(text.slice(at, mention.start));
      // A short form that opens a line is an item of a list.
      nameWords(before.replace(/\n[ \t]*$/, STOP), words);
      const first = words.length;
      expanded.push({ first, limit: nameWords(mention.expansion ?? STOP, words).length, mention });
      at = mention.end;
    }
    return { words: nameWords(clean(text.slice(at)), words), expanded };
  }

  #conceptsOf(name: Name): Concept[] {
    return this.#concepts.getOrInsertComputed(name, () => this.#described(this.#names.cuisOf(name)));
  }

  #described(cuis: readonly string[]): Concept[] {
    return cuis.flatMap((cui) => {
      const term = this.#terminology.concept(cui);
      return term && isTagged(term.kind) ? { cui, name: term.wording } : [];
    });
  }
}
