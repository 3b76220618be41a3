import { Piscina } from "piscina";
import { packageFile } from "../../io/package-root.ts";
import type { Job, Runner } from "./task.ts";

export interface Threads extends AsyncDisposable {
  run: Runner;
}

/** A thread has its next pieces at hand, so it does not wait while the main thread reads or writes. */
const PIECES_AT_HAND = 4;
/** A thread that outlasts a slow reader or writer stays warm. */
const IDLE_MS = 60_000;

/** Starts another thread, up to `most`, when none is idle. */
export function startThreads(job: Job, most: number): Threads {
  const pool = new Piscina({
    filename: packageFile("dist/batch-worker.js"),
    workerData: job,
    minThreads: 1,
    maxThreads: most,
    concurrentTasksPerWorker: PIECES_AT_HAND,
    idleTimeout: IDLE_MS,
  });
  return { run: (...task) => pool.run(task), [Symbol.asyncDispose]: () => pool.destroy() };
}
