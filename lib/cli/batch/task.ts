import { gzipSync } from "node:zlib";
import type { Piece } from "../../documents/fhir/pieces.ts";
import type { AnnotateJob } from "./annotate-task.ts";
import type { EnrichJob } from "./enrich-task.ts";
import { failure, type Result, type Task } from "./result.ts";

/** What to do to each piece of a batch, as plain data that a thread can be given. */
export type Job = AnnotateJob | EnrichJob | { task: "strip" };

/** Does a job on one piece. Gzip members may follow one another (RFC 1952 §2.2), so each piece is packed alone. */
export type Runner = (piece: Piece, gzip: boolean) => Promise<Result>;

async function openTask(job: Job): Promise<Task> {
  if (job.task === "annotate") return (await import("./annotate-task.ts")).annotateTask(job);
  if (job.task === "enrich") return (await import("./enrich-task.ts")).enrichTask(job);
  return (await import("./enrich-task.ts")).stripTask;
}

export async function openRunner(job: Job): Promise<Runner> {
  const task = await openTask(job);
  return async (piece, gzip) => {
    try {
      const result = await task(piece);
      return gzip && result.bytes ? { ...result, bytes: gzipSync(result.bytes) } : result;
    } catch (error) {
      return failure(error);
    }
  };
}
