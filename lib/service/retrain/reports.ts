// Each run leaves a report beside the model versions. Its key holds what a listing needs.

import type { ObjectStore } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import type { TrainingReport } from "../../learning/training/site/fit.ts";
import type { ModelChange } from "./changes.ts";
import type { Check } from "./gate.ts";
import type { Lesson } from "./lessons.ts";

export type Verdict = "promoted" | "refused" | "waiting" | "unchanged";

/** It holds no note's text and no object's key. */
export interface RunReport {
  time: string;
  verdict: Verdict;
  reason: string;
  /** The version that was live when the run began. */
  currentVersion: string;
  /** Absent when none was built. */
  candidateVersion?: string;
  checks: Check[];
  changes: ModelChange[];
  /** Absent when no candidate was built, and in release 0.1.0's reports. */
  lessons?: Lesson[];
  /** The forms whose teaching was left out so that the rest could pass. */
  setAside?: string[];
  /** The objects under the training prefix. */
  objects: number;
  /** The objects and lines of notes that could not be read. */
  skipped: number;
  /** The deleted or replaced objects that the live model, after this run, has still learned from. */
  withdrawn: number;
  training?: TrainingReport;
  /** A digest of all that the verdict rests on. */
  inputs: string;
}

export interface ReportEntry extends Pick<RunReport, "verdict" | "candidateVersion"> {
  key: string;
  /** As `2027-01-04`. */
  date: string;
}

const REPORTS = "reports/";
const REPORT_KEY = /^reports\/(\d{4}-\d\d-\d\d)T[\d.]+Z-(promoted|refused|waiting|unchanged)(?:-(.+))?\.json$/;

export async function saveReport(store: ObjectStore, report: RunReport): Promise<void> {
  const name = [report.time.replaceAll(":", ""), report.verdict, report.candidateVersion].filter(Boolean).join("-");
  await store.put(`${REPORTS}${name}.json`, `${recordText(report, 2)}\n`);
}

/** The oldest first. */
export async function listReports(store: ObjectStore): Promise<ReportEntry[]> {
  const entries: ReportEntry[] = [];
  for await (const { key } of store.list(REPORTS)) {
    const [, date, verdict, candidateVersion] = REPORT_KEY.exec(key) ?? [];
    if (date) entries.push({ key, date, verdict: verdict as Verdict, candidateVersion });
  }
  return entries;
}

export async function readReport(store: ObjectStore, entry: ReportEntry | undefined): Promise<RunReport | undefined> {
  return entry && (await readRecord<RunReport>(store, entry.key))?.value;
}
