import { InputError } from "../../../io/input-error.ts";
import type { CuiCheck, SiteEntry } from "../../../language/lexicon/site-lexicon.ts";
import type { LabelledSample } from "../labelled-samples.ts";
import type { Sample } from "../samples.ts";
import { PatientTally } from "./patients.ts";
import { type Ranked, Shelves, type StoredShelves } from "./shelves.ts";

interface Sourced extends Ranked {
  /** See `patientDigest`. */
  patient: number;
}

export interface SiteSample extends Sample, Sourced {}

export interface SampledNote extends Sourced {
  text: string;
}

export interface LabelledRow extends Omit<LabelledSample, "shortForm" | "patient" | "audit" | "place">, Sourced {}

export interface ListedSense extends SiteEntry {
  /** From a public inventory, which says nothing of what this site writes. */
  isBulk: boolean;
}

export interface CheckedSense extends CuiCheck {
  expansion: string;
  /** The CUI that the sense had. */
  given?: string;
}

export interface HarvestCounts {
  notes: number;
  characters: number;
  labelled: number;
}

/** A harvest as plain data. */
export interface HarvestContents {
  basis?: string;
  counts: HarvestCounts;
  longForms: StoredShelves<number, SiteSample>;
  mentions: StoredShelves<number, SiteSample>;
  notes: StoredShelves<number, SampledNote>;
  labelled: StoredShelves<string, LabelledRow>;
  words: [number, number[] | null][];
  senses: ListedSense[];
  concepts: CheckedSense[];
}

/**
 * What training keeps of any number of objects. It holds note text. Its size is capped, and adding harvests is
 * associative and commutative, so that no way of splitting the work changes the model.
 */
export class Harvest {
  /** The version of the search model, if anything here depends on it. */
  basis: string | undefined;
  readonly counts: HarvestCounts = { notes: 0, characters: 0, labelled: 0 };
  /** By phrase hash. */
  readonly longForms: Shelves<number, SiteSample> = new Shelves({ each: 150, total: 50_000 });
  /** By `mentionShelf`. */
  readonly mentions: Shelves<number, SiteSample> = new Shelves({ each: 400, total: 200_000 });
  /** One shelf of whole notes, in which unknown abbreviations are counted. */
  readonly notes: Shelves<number, SampledNote> = new Shelves({ each: 3000, total: 3000 });
  /** By short form key. */
  readonly labelled: Shelves<string, LabelledRow> = new Shelves({ each: 2000, total: 100_000 });
  /** By word id. */
  readonly words: PatientTally<number> = new PatientTally();
  readonly #senses = new Map<string, ListedSense>();
  readonly #concepts = new Map<string, CheckedSense>();

  get isEmpty(): boolean {
    return this.counts.notes + this.counts.labelled + this.#senses.size + this.#concepts.size === 0;
  }

  useBasis(basis: string | undefined): void {
    this.basis ??= basis;
    if (basis === undefined || basis === this.basis) return;
    throw new InputError(
      `notes were harvested for model ${this.basis}, not ${basis}: the base model or a lexicon has changed, so harvest them again`,
    );
  }

  list(sense: ListedSense): void {
    const { isBulk, abbreviation, expansion, cui = "~", cues = [] } = sense;
    this.#senses.set([Number(isBulk), abbreviation, expansion, cui, ...cues].join("\t"), sense);
  }

  /** The site's own first, then in a fixed order. */
  senses(): ListedSense[] {
    return inKeyOrder(this.#senses);
  }

  check(sense: CheckedSense): void {
    this.#concepts.set([sense.expansion, sense.given, sense.verdict, sense.cui].join("\t"), sense);
  }

  concepts(): CheckedSense[] {
    return inKeyOrder(this.#concepts);
  }

  /** Combines another harvest into this one. */
  add(other: Harvest | HarvestContents): this {
    const contents = other instanceof Harvest ? other.contents() : other;
    this.useBasis(contents.basis);
    for (const name of ["notes", "characters", "labelled"] as const) this.counts[name] += contents.counts[name];
    this.longForms.add(contents.longForms);
    this.mentions.add(contents.mentions);
    this.notes.add(contents.notes);
    this.labelled.add(contents.labelled);
    this.words.add(contents.words);
    for (const sense of contents.senses) this.list(sense);
    for (const sense of contents.concepts) this.check(sense);
    return this;
  }

  contents(): HarvestContents {
    return {
      basis: this.basis,
      counts: this.counts,
      longForms: this.longForms.contents(),
      mentions: this.mentions.contents(),
      notes: this.notes.contents(),
      labelled: this.labelled.contents(),
      words: this.words.contents(),
      senses: this.senses(),
      concepts: this.concepts(),
    };
  }
}

const inKeyOrder = <T>(map: ReadonlyMap<string, T>): T[] =>
  [...map].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, value]) => value);

/** Small letters have a shelf of their own, so that `pt` cannot crowd out `PT`. */
export const mentionShelf = (form: number, isInSmallLetters: boolean): number => 2 * form + Number(isInSmallLetters);

/**
 * Only a sense with hardly any samples takes the site's long forms. For the others they would favour whichever sense
 * the site spells out, and that is seldom the one that it abbreviates.
 */
export const needsSamples = ({ samples }: { samples: number }): boolean => samples < 3;
