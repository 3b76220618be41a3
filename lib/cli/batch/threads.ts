import { Worker } from "node:worker_threads";
import { packageFile } from "../../io/package-root.ts";
import type { Result } from "./result.ts";
import type { Job, Runner } from "./task.ts";

export interface Threads {
  run: Runner;
  close(): Promise<unknown>;
}

interface Thread {
  worker: Worker;
  waiting: { resolve(result: Result): void; reject(error: unknown): void }[];
}

/** All threads read one copy of the model. */
function withSharedModel(job: Job): Job {
  if (job.task === "strip") return job;
  const bytes = new Uint8Array(new SharedArrayBuffer(job.annotator.bytes.length));
  bytes.set(job.annotator.bytes);
  return { ...job, annotator: { ...job.annotator, bytes } };
}

/** Gives each piece to the least busy thread, and starts another, up to `most`, when none is idle. */
export function startThreads(job: Job, most: number): Threads {
  const workerData = withSharedModel(job);
  const threads: Thread[] = [];
  let crash: unknown;
  const start = (): Thread => {
    const thread: Thread = { worker: new Worker(packageFile("dist/batch-worker.js"), { workerData }), waiting: [] };
    thread.worker.on("message", (result: Result) => thread.waiting.shift()?.resolve(result));
    thread.worker.on("error", (error) => {
      crash = error;
      for (const { reject } of thread.waiting) reject(error);
    });
    threads.push(thread);
    return thread;
  };
  return {
    run: (piece, gzip) =>
      new Promise((resolve, reject) => {
        if (crash) throw crash;
        const [idlest] = threads.sort((a, b) => a.waiting.length - b.waiting.length);
        const { worker, waiting } = idlest?.waiting.length === 0 || threads.length === most ? idlest : start();
        waiting.push({ resolve, reject });
        worker.postMessage([piece, gzip]);
      }),
    close: () => Promise.all(threads.map(({ worker }) => worker.terminate())),
  };
}
