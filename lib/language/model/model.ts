import type { FormTrie } from "../lexicon/form-trie.ts";
import type { SenseTag } from "../lexicon/lexicon.ts";
import type { SparseWeights } from "./sparse-weights.ts";
import { type StringTable, stringAt } from "./string-table.ts";

export const DIMENSIONS = 64;

// The bits of `wordFlags`.
export const STARTS_FORM = 1;
/** An ordinary word or name, so that capitals alone do not make it an abbreviation. */
export const ORDINARY = 2;
/** Capitalised in the middle of a sentence. */
export const PROPER_NAME = 4;
export const DRUG = 8;
export const HONORIFIC = 16;
/** No word itself, but the beginning of one. */
export const CLIPPED = 32;
/** Written in capitals, yet never reported as an unknown abbreviation: a roman numeral or a month. */
export const LABEL = 64;
/** It follows a space in some short form, as in `E. coli`. */
export const CONTINUES_FORM = 128;

/** One record for each term, found by the hash of its wording or CUI. `names` is compressed, as only tagging reads it. */
export interface PackedTerminology extends StringTable {
  index: Int32Array;
  names: Uint8Array;
}

/** What is known of words, by id. It is fixed when the starter model is built; a site only appends words. */
export interface WordSpace {
  vocabulary: Int32Array;
  words: StringTable;
  wordFlags: Uint8Array;
  idf: Float32Array;
  /** The share of all tokens, marks and numbers included. */
  wordRates: Float32Array;
  /** Words that keep the same company share a class. 0 is none. */
  wordClasses: Uint16Array;
  /** DIMENSIONS values for each of the first ids; rarer words have none. */
  wordVectors: Int8Array;
  /** The average context, which every context vector is measured from. */
  meanContext: Float32Array;
  /** The ordinary words that a clipping may stand for, in alphabetical order. */
  alphabetical: Int32Array;
  /** From a heading's phrase hash to the id of the word that names its section. */
  headings: Int32Array;
  /** Format 1 has none. */
  terminology?: PackedTerminology;
  /** From the hash of an expansion's wording to the number of its CUI. */
  concepts: Int32Array;
  /** The short forms and wordings that several documents of the corpus define together. Format 1 has none. */
  usualDefinitions?: Int32Array;
}

export interface SenseRecord {
  expansion: string;
  cui?: string;
  tags?: SenseTag[];
  /** The phrase hashes of its long forms. */
  longForms?: number[];
  bias: number;
  /** What the stored context vector is multiplied by; 0 for a sense that has none. */
  scale: number;
  /** The weight of the long-form samples that it was learned from. */
  samples: number;
  /** How many labelled mentions of this form had it. */
  labels?: number;
}

export interface Variant {
  written: string;
  /** The share of the form's mentions that are written so. */
  share: number;
  /** The probability of each sense when it is written so. */
  priors: number[];
}

/** The confidence that a shortcut gives. Its candidate was wrong in fewer cases than this allows. */
export const SHORTCUT_CHANCE = 0.995;
export const THE_WORD = -1;

/** Where the whole decision has been seen to choose one candidate, so that it need not be made. */
export interface Shortcut {
  /** A sense, or THE_WORD. */
  candidate: number;
  /** The lead that the nearest tokens must give it. */
  lead: number;
  /** One bit for each frame in which it needs no lead. */
  frames: [number, number];
}

export interface FormRecord {
  key: string;
  senses: SenseRecord[];
  variants: Variant[];
  /** The prior probability of a sense that is not listed. */
  unlisted: number;
  /** `rivals`: it has several senses that could each stand in a medication order. */
  errorProne?: "flagged" | "rivals";
  /** The fewest digits of a value that may be glued to it, as in `BP128` or `x3`. */
  valueDigits?: number;
  /** By written variant. The empty one is for text in capitals. */
  shortcuts?: Record<string, Shortcut[]>;
  /** A site has fitted it, so that the rest of the context may overturn any lead, and reading never stops early. */
  isTaught?: boolean;
}

/** The weights of the evidence that is not folded into each sense's own weights. */
export interface Blend {
  /** By the names in PRIOR_MEASURES. */
  prior: Record<string, number>;
  topic: number;
  /** Training's weight for each measure of a profile, by name. */
  profile: Record<string, number>;
  /** The direction of topic in which edited prose, which keeps to its definitions, differs from notes. */
  literature?: number[];
  /** A model of format 1 has none, and is read with the starter model's. */
  decision?: DecisionWeights;
}

/** The network that makes the one decision. Each list of `inputs` has a weight for each hidden unit, then for each role. */
export interface DecisionWeights {
  inputs: Record<string, number[]>;
  /** For each role, a weight for each hidden unit. */
  outputs: number[][];
}

export interface Model extends WordSpace, FormTrie, SparseWeights {
  /** Derived from the content: equal models have equal versions. */
  readonly version: string;
  blend: Blend;
  /** One FormRecord each, as JSON. */
  forms: StringTable;
  longForms: Int32Array;
  /** For each form, where its senses start in `senseVectors`. */
  firstSense: Uint32Array;
  senseVectors: Int8Array;
}

export const readFormRecord = (model: Model, form: number): FormRecord => JSON.parse(stringAt(model.forms, form));

export const readFormRecords = (model: Model): FormRecord[] =>
  Array.from({ length: model.firstSense.length - 1 }, (_, form) => readFormRecord(model, form));
