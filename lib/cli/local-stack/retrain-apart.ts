import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError } from "../../io/input-error.ts";
import { packageFile } from "../../io/package-root.ts";
import type { RunResult } from "../../service/retrain/run.ts";
import type { Config } from "../../service/stack/config.ts";
import type { Report } from "../../service/stack/telemetry.ts";

export interface RetrainJob {
  config: Config;
  /** The paths of the notes in which changes are counted. */
  notes?: string[];
}

export type RetrainMessage =
  { reported: Parameters<Report> } | { result: RunResult } | { failure: string; isInputError: boolean };

/** Retrains on a thread of its own. A run may be cut off at any point, so `signal` simply ends it. */
export async function retrainApart(job: RetrainJob, report: Report, signal: AbortSignal): Promise<RunResult> {
  await using thread = new Worker(packageFile("dist/retrain-thread.js"), { workerData: job });
  for await (const [message] of on(thread, "message", { signal, close: ["exit"] }) as AsyncIterable<[RetrainMessage]>) {
    if ("result" in message) return message.result;
    if ("failure" in message) throw new (message.isInputError ? InputError : Error)(message.failure);
    report(...message.reported);
  }
  throw new Error("The retraining thread ended without a verdict");
}
