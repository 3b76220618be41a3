import type { Problem } from "../../documents/fhir/counts.ts";
import { recordText } from "../../io/stores/records.ts";
import { fileErrorsKey } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { applyRemovals } from "./file-removals.ts";

const MOST_PROBLEMS_LISTED = 1000;

/** What was wrong with a file: all of it counted, and the first of it listed. */
export interface FileReport {
  errors: number;
  warnings: number;
  problems: Problem[];
}

export function reportOf(problems: Problem[] = []): FileReport {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  return { errors, warnings: problems.length - errors, problems };
}

export function addToReport(total: FileReport, { errors, warnings, problems }: FileReport): void {
  total.errors += errors;
  total.warnings += warnings;
  total.problems.push(...problems.slice(0, MOST_PROBLEMS_LISTED - total.problems.length));
}

/** The last step of every file, once its result is in the outbox or has been given up. */
export async function finishFile(name: string, found: FileReport, notes: number, services: Services): Promise<void> {
  const store = await services.notes();
  if (services.config.filesFromServer) await applyRemovals(store, name);
  // Messages name the file, and a file's name can name a patient. So they go to the bucket and not to the log.
  if (found.problems.length === 0) await store.delete(fileErrorsKey(name));
  else await store.put(fileErrorsKey(name), recordText(found, 2));
  if (found.errors > 0) services.report("FilesWithErrors", { errors: found.errors });
  if (found.errors === 0 || notes > 0) services.report("FilesEnriched", { notes });
}
