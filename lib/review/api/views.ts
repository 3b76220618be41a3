// What the server sends to the page. Offsets are UTF-16 units in the text that comes with them.
import type { Basis, Reading, Status } from "../../language/annotate/abbreviation.ts";
import type { Proportion } from "../audits/wilson.ts";
import type { Decision } from "../decisions/decision.ts";
import type { Coverage } from "../notes/coverage.ts";
import type { SiteCalls } from "./site-views.ts";

export interface Mark {
  start: number;
  end: number;
  /** `word`: corrected to "not an abbreviation". */
  status: Status | "corrected" | "word";
  expansion?: string;
  errorProne?: true;
  /** What the reading copy says in brackets after it. */
  gloss?: string;
}

export interface PassageView {
  /** Its place among the file's passages. */
  index: number;
  note: string;
  noteNumber: number;
  documentType?: string;
  section?: string;
  text: string;
  marks: Mark[];
}

export interface FileView {
  id: string;
  name: string;
  model: string;
  passages: PassageView[];
  /** What was not read, and why. */
  problems: string[];
}

/** A span of one passage of an open file. */
export interface Place {
  file: string;
  passage: number;
  start: number;
  end: number;
}

/** A sense with no confidence is one that the model knows but did not weigh here. */
export type SenseView = Omit<Reading, "confidence"> & { confidence?: number };

/** What a person chose. The sense `(word)` says "not an abbreviation". */
export interface SenseChoice {
  sense: string;
  cui?: string;
}

export interface MentionView {
  text: string;
  /** The model's own. Absent where it saw no abbreviation. */
  status?: Status;
  basis?: Basis;
  /** The site's decisions about this form. */
  decisions: Decision[];
  /** Best first. */
  senses: SenseView[];
  evidence: string[];
  errorProne?: boolean;
  correction?: SenseChoice;
}

interface StackView {
  model: string;
  samples: string[];
  /** The paths that the worklist and audits read. None stands for the samples. */
  source: string[];
}

export interface RetrainView {
  time: string;
  verdict: "promoted" | "refused" | "waiting" | "unchanged";
  reason: string;
  checks: { name: string; size: number; current: number; candidate: number; passed: boolean }[];
  changes: { shortForm: string; from: string; to: string; count: number }[];
  lessons?: { shortForm: string; sense: string; source: string; mentions: number; right: number; advice?: string }[];
  setAside?: string[];
  /** What could not be read. */
  problems: string[];
}

export interface AuditSummary {
  id: string;
  date: string;
  model: string;
  population: number;
  coverage?: Coverage;
  size: number;
  labelled: number;
  /** Those with a label other than "cannot tell". */
  scored: number;
  score?: { all: Proportion; resolved: Proportion };
}

export interface AuditView extends AuditSummary {
  /** Absent when every item has a label and none was asked for. */
  item?: {
    /** Names it for good. `position` is its place among those that are left, which the call `audit` takes. */
    index: number;
    position: number;
    before: string;
    text: string;
    after: string;
    section?: string;
    senses: SenseView[];
    /** `null` for "cannot tell". */
    label?: SenseChoice | null;
  };
}

type Nothing = Record<string, never>;

export interface FileCalls {
  sample: [{ name: string }, FileView];
  file: [{ file: string }, FileView];
  /** The enriched file. */
  fhir: [{ file: string }, Uint8Array];
  /** The whole file's, to save. The HTML is a page. */
  readingCopy: [{ file: string; format: "text" | "html" }, { copy: string }];
  mention: [Place, MentionView];
  /** Without a choice, the correction is undone. It answers with the passages that can have changed. */
  correct: [Place & { choice?: SenseChoice }, Pick<FileView, "passages">];
}

export interface AuditCalls {
  audits: [Nothing, AuditSummary[]];
  /** By default the latest. */
  audit: [{ audit?: string; index?: number }, AuditView | null];
  draw: [{ size: number }, AuditView];
  label: [{ audit: string; index: number; choice: SenseChoice | null }, AuditView];
  auditPage: [{ audit: string }, { page: string }];
}

export interface RetrainCalls {
  retrain: [Nothing, RetrainView];
  /** Waits for the run that is under way, and starts none. */
  awaitRetraining: [Nothing, RetrainView | null];
  /** Where the last run changed nothing, `earlier` is the last that had more to say. */
  verdict: [Nothing, { isRunning: boolean; last?: RetrainView; earlier?: RetrainView }];
}

/** The page's calls: what each takes, and what it answers. */
export interface Calls extends FileCalls, SiteCalls, AuditCalls, RetrainCalls {
  stack: [Nothing, StackView];
}
