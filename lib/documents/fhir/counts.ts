import { InputError } from "../../io/input-error.ts";
import type { Outcome } from "../narrative/outcome.ts";

/** Totals of a resource, a file or a run. They hold no note text, so they may be logged. */
export interface Counts {
  notes: number;
  /** The notes whose extensions or tag changed. */
  changed: number;
  /** Mentions, by status. */
  resolved: number;
  uncertain: number;
  unknown: number;
  /** Narratives, by outcome. */
  outcomes: Partial<Record<Outcome, number>>;
}

/** Something that the user should look at. Its message names the place and the cause, and never quotes a note. */
export interface Problem {
  message: string;
  /** `warning`: a narrative was not read, or a signature was dropped. `error`: a whole resource was left as it was. */
  severity: "warning" | "error";
}

/** Bad input as a problem to report. Any other error is thrown on. */
export function problemOf(error: unknown): Problem {
  if (!(error instanceof InputError)) throw error;
  return { severity: "error", message: error.message };
}

export function emptyCounts(): Counts {
  return { notes: 0, changed: 0, resolved: 0, uncertain: 0, unknown: 0, outcomes: {} };
}

export function addCounts(total: Counts, more: Counts): void {
  total.notes += more.notes;
  total.changed += more.changed;
  total.resolved += more.resolved;
  total.uncertain += more.uncertain;
  total.unknown += more.unknown;
  for (const outcome of Object.keys(more.outcomes) as Outcome[]) {
    total.outcomes[outcome] = (total.outcomes[outcome] ?? 0) + (more.outcomes[outcome] ?? 0);
  }
}
