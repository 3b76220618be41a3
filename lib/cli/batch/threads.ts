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

/** All threads read one copy of the model. */
function withSharedModel(job: Job): Job {
  if (job.task === "strip") return job;
  const bytes = new Uint8Array(new SharedArrayBuffer(job.annotator.bytes.length));
  bytes.set(job.annotator.bytes);
  return { ...job, annotator: { ...job.annotator, bytes } };
}

/** Starts another thread, up to `most`, when none is idle. */
export function startThreads(job: Job, most: number): Threads {
  const pool = new Piscina({
    filename: packageFile("dist/batch-worker.js"),
    workerData: withSharedModel(job),
    minThreads: 1,
    maxThreads: most,
    concurrentTasksPerWorker: PIECES_AT_HAND,
    idleTimeout: IDLE_MS,
  });
  return { run: (...task) => pool.run(task), [Symbol.asyncDispose]: () => pool.destroy() };
}
