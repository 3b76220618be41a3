export interface Speed {
  /** Notes a second at the server, for all tasks together. */
  rate: number;
  /** Tasks at once. */
  concurrency?: number;
}

/** Each note that is written is a read, a patch and a Provenance, so this is about 30 requests a second. */
export const DEFAULT_RATE = 10;
/** A task takes its notes one at a time, and this many a second leaves a fifth of a second for each. */
const RATE_OF_ONE_TASK = 5;
const MOST_TASKS_BY_DEFAULT = 40;
/** One process has one core, and holds each part in memory. */
const LOCAL_FILE_TASKS = 2;

export function mostTasks({ rate, concurrency }: Speed, source: "server" | "files", inStack: boolean): number {
  if (concurrency !== undefined) return concurrency;
  if (source === "files") return inStack ? MOST_TASKS_BY_DEFAULT : LOCAL_FILE_TASKS;
  return Math.min(Math.ceil(rate / RATE_OF_ONE_TASK), MOST_TASKS_BY_DEFAULT);
}
