// What the server sends of the whole site: the worklist, and the decisions and corrections that were made.
import type { Status } from "../../language/annotate/abbreviation.ts";
import type { Span } from "../../language/text/span.ts";
import type { Decision } from "../decisions/decision.ts";
import type { Coverage } from "../notes/coverage.ts";

export interface Reach {
  mentions: number;
  notes: number;
}

export interface FormCount extends Reach {
  form: string;
  unknown: number;
  uncertain: number;
}

export interface WorklistView extends Coverage {
  /** Until it is, the counts are those of the notes read so far. */
  isDone: boolean;
  isCut: boolean;
  mentions: number;
  doubts: number;
  /** How many forms have a mention in doubt. `forms` has the first of them. */
  formCount: number;
  forms: (FormCount & { isDecided: boolean })[];
}

/** A mention among the words around it. */
export interface Example {
  note?: string;
  before: string;
  text: string;
  after: string;
  status?: Status;
}

export interface SenseGroup {
  /** Absent for the unknown mentions. */
  expansion?: string;
  cui?: string;
  mentions: number;
  doubts: number;
  examples: Example[];
}

export interface FormView extends Reach {
  form: string;
  groups: SenseGroup[];
  /** The meanings to choose from. */
  senses: string[];
  decisions: Decision[];
}

export interface Change {
  form: string;
  /** Absent where nothing is marked. */
  from?: { status: Status; expansion?: string };
  to?: Change["from"];
  mentions: number;
  examples: Example[];
}

export interface Preview extends Reach {
  /** As it would be stored. */
  decision: Decision;
  replaces: Decision[];
  changes: Change[];
}

export interface CorrectionView extends Example {
  digest: string;
  place: Span;
  sense: string;
  date?: string;
}

export interface DecisionsView {
  files: { rules: string; lexicon: string };
  /** The latest first. There is no reach until the notes have been read. */
  decisions: { decision: Decision; reach?: Reach }[];
  corrections: CorrectionView[];
  isDone: boolean;
}

type Nothing = Record<string, never>;

export interface SiteCalls {
  /** `again` reads the files anew. */
  worklist: [{ again?: boolean }, WorklistView];
  form: [{ form: string }, FormView];
  preview: [Decision, Preview];
  decide: [Decision, Decision];
  decisions: [Nothing, DecisionsView];
  withdraw: [Decision, Nothing];
  withdrawCorrection: [{ digest: string; place: Span }, Nothing];
}
