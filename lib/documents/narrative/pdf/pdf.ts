// PDF.js sets no bound on its work: a few kilobytes of nested forms or stacked filters can keep it busy for days.
// So it runs in a thread, which is ended when one file takes more time or memory than its size accounts for.
import { once } from "node:events";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { LIMITS, MEGABYTE } from "../../../io/limits.ts";
import type { Narrative } from "../narrative.ts";
import type { Refusal } from "../outcome.ts";

const WATCH_MS = 20;
/** The file itself is held as it came, and in the copies that are made on its way to the parser. */
const COPIES = 4;

let thread: Promise<Worker> | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function startThread(): Promise<Worker> {
  // Every bundle has the thread's file beside it, with its own extension.
  const worker = new Worker(new URL(`./pdf-thread${extname(import.meta.url)}`, import.meta.url), { execArgv: [] });
  await once(worker, "message");
  return worker;
}

/** Settles when the thread passes a limit. Processor time, unlike the clock's, is the same on a busy machine. */
function pastLimit(worker: Worker, size: number, cleanUp: DisposableStack): Promise<Refusal> {
  const seconds = LIMITS.pdfSeconds + (LIMITS.pdfSecondsPerMegabyte * size) / MEGABYTE;
  let first: { time: number; buffers: number } | undefined;
  return new Promise((resolve, reject) => {
    const look = async (): Promise<void> => {
      const [{ user, system }, memory] = await Promise.all([worker.cpuUsage(), worker.getHeapStatistics()]);
      const now = { time: (user + system) / 1e6, buffers: memory.external_memory };
      first ??= now;
      const bytes = now.buffers - first.buffers - COPIES * size;
      if (Math.max(bytes, memory.used_heap_size / 2) > LIMITS.pdfMemoryBytes) resolve("past pdfMemoryBytes");
      else if (now.time - first.time > seconds) resolve("past pdfSeconds");
    };
    look().catch(reject);
    cleanUp.use(setInterval(() => look().catch(reject), WATCH_MS));
  });
}

async function readInThread(bytes: Uint8Array): Promise<Narrative | Refusal> {
  let worker: Worker | undefined;
  let isAnswered = false;
  try {
    using cleanUp = new DisposableStack();
    thread ??= startThread();
    worker = await thread;
    const stopped = pastLimit(worker, bytes.length, cleanUp);
    const copy = new Uint8Array(bytes);
    worker.postMessage(copy, [copy.buffer]);
    const first = await Promise.race([once(worker, "message"), stopped]);
    isAnswered = typeof first !== "string";
    return typeof first === "string" ? first : first[0];
  } finally {
    if (isAnswered) worker?.unref();
    else {
      thread = undefined;
      await worker?.terminate();
    }
  }
}

/** Reads a PDF's text layer and filled fields. Files take turns, so that each is charged only for its own work. */
export function readPdf(bytes: Uint8Array): Promise<Narrative | Refusal> {
  const result = queue.then(() => readInThread(bytes));
  queue = result.catch(() => {});
  return result;
}
