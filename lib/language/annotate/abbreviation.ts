import type { Code, Concept } from "../concepts/term.ts";

/** `resolved`: confident. `uncertain`: the expansion is only the best guess. `unknown`: no sense is known. */
export type Status = "resolved" | "uncertain" | "unknown";

/** Why a mention reads so: its context, a definition in the note, a site's rule, or a person's correction. */
export type Basis = "context" | "definition" | "rule" | "correction";

/** One sense of a mention, and how likely it is there. */
export interface Reading {
  expansion: string;
  /** Absent for a CUI-less sense. */
  cui?: string;
  confidence: number;
}

/** One mention. Offsets are UTF-16 units, end exclusive. */
export interface Abbreviation {
  start: number;
  end: number;
  text: string;
  status: Status;
  /** Absent when the status is `unknown`. */
  expansion?: string;
  cui?: string;
  confidence: number;
  /** Absent only on a mention that is read back from a resource. */
  basis?: Basis;
  /** Standard codes that mean just what a resolved sense does. Absent when there are none. */
  codes?: readonly Code[];
  /** The form is on the Joint Commission's or ISMP's list of error-prone abbreviations. */
  errorProne?: true;
  /** The other senses, best first. */
  alternatives?: Reading[];
  /** The context words that most favoured this sense over the next, strongest first. They are note text. */
  evidence?: string[];
}

export interface AnnotateOptions {
  /** Which mentions list their other senses. By default none do. */
  alternatives?: "all" | "uncertain";
  /** Adds `evidence` to each mention whose sense the context chose. */
  evidence?: boolean;
  /** The title of the section that the text stands in, when the text itself does not hold it. */
  section?: string;
  /** The kind of note, in words: "Discharge summary". */
  documentType?: string;
}

export interface Annotator {
  readonly modelVersion: string;
  /** Returns the mentions in order, never overlapping. */
  annotate(text: string, options?: AnnotateOptions): Abbreviation[];
  /** The codes that a resolved mention with this sense has. */
  codesOf?(expansion: string, cui?: string): readonly Code[] | undefined;
  /** The conditions, drugs, procedures and tests that a text with these mentions names, abbreviated or in full. */
  conceptsIn?(text: string, mentions: readonly Abbreviation[]): Concept[];
  /** The corrections that hold for the text with this SHA-256 digest, given those that its note carries. */
  corrections?(digest: string, carried: CorrectedSpan[]): Promise<CorrectedSpan[]>;
}

/** An annotator over a model, which always knows its concepts. */
export interface ConceptAnnotator extends Annotator {
  conceptsIn(text: string, mentions: readonly Abbreviation[]): Concept[];
}

/** A person's word on a span of a narrative. Without an expansion, it says that the span is no abbreviation. */
export interface CorrectedSpan {
  start: number;
  end: number;
  expansion?: string;
  cui?: string;
}
