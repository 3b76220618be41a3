import { setImmediate } from "node:timers/promises";
import { Piscina } from "piscina";
import type { Piece } from "../../documents/fhir/pieces.ts";
import { packageFile } from "../../io/package-root.ts";
import type { Job, Runner } from "./task.ts";

/** A thread has its next pieces at hand, so it does not wait while the main thread works on one of its own. */
const PIECES_AT_HAND = 4;
const BYTES_AT_HAND = 1024 * 1024;
/** A thread that outlasts a slow reader or writer stays warm. */
const IDLE_MS = 60_000;
/** Left to itself, the engine takes 100 MB more for each thread, and is no faster. */
const YOUNG_MEGABYTES = 48;

/** The threads beside the main one, which works too: each thread compiles the code anew, and that takes seconds. */
export class Threads implements AsyncDisposable {
  readonly #pool: Piscina;
  readonly #most: number;
  #pieces = 0;
  #bytes = 0;

  /** Starts another thread, up to `most`, when none is idle. */
  constructor(job: Job, most: number) {
    this.#most = most;
    this.#pool = new Piscina({
      filename: packageFile("dist/batch-worker.js"),
      workerData: job,
      minThreads: 1,
      maxThreads: most,
      concurrentTasksPerWorker: PIECES_AT_HAND,
      idleTimeout: IDLE_MS,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
    });
  }

  async haveRoomFor({ bytes }: Piece): Promise<boolean> {
    // Their answers come in only between turns of the event loop.
    await setImmediate();
    if (this.#pieces < this.#most) return true;
    return this.#pieces < this.#most * PIECES_AT_HAND && this.#bytes + bytes.length <= this.#most * BYTES_AT_HAND;
  }

  readonly run: Runner = async (piece, gzip) => {
    this.#pieces++;
    this.#bytes += piece.bytes.length;
    try {
      return await this.#pool.run([piece, gzip]);
    } finally {
      this.#pieces--;
      this.#bytes -= piece.bytes.length;
    }
  };

  [Symbol.asyncDispose](): Promise<void> {
    return this.#pool.destroy();
  }
}
