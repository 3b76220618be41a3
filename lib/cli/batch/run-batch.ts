import { availableParallelism } from "node:os";
import type { Piece } from "../../documents/fhir/pieces.ts";
import { type ByteSource, openBytes } from "../../io/bytes.ts";
import { type InputFile, nameOf, STANDARD_INPUT } from "../../io/files.ts";
import { printMessage, reportProblem } from "../terminal/exit.ts";
import { type Progress, startProgress } from "../terminal/progress.ts";
import type { Destination, Destinations } from "./destination.ts";
import type { Result } from "./result.ts";
import { failure } from "./result.ts";
import { type Job, openRunner } from "./task.ts";
import type { Threads } from "./threads.ts";

export interface Batch {
  files: readonly InputFile[];
  job: Job;
  split(source: ByteSource, name: string): AsyncIterable<Piece>;
  destinations: Destinations;
  /** The default is one for each core. */
  threads?: number;
  /** Whether a progress bar would be welcome. */
  showsProgress: boolean;
  onResult?(result: Result): void;
}

/** Below this, starting threads and warming them up costs more than they save. */
const BYTES_WORTH_THREADS = 16 * 1024 * 1024;
/** How much may wait to be worked on or written, for each thread. This is what keeps memory flat. */
const BYTES_AHEAD = 1024 * 1024;
const STEPS_AHEAD = 64;

/** Takes steps in the order that they were added, each as soon as it can, while more are being added. */
class Sequence {
  #last: Promise<void> = Promise.resolve();
  readonly #open: { done: Promise<void>; bytes: number }[] = [];
  #bytes = 0;

  /** Returns when there is room for more. `lanes` is how many steps can be under way at once; at 0 none waits. */
  async add(step: () => void | Promise<void>, bytes: number, lanes: number): Promise<void> {
    this.#last = this.#last.then(step);
    // A failure surfaces where the step is awaited.
    this.#last.catch(() => {});
    this.#open.push({ done: this.#last, bytes });
    this.#bytes += bytes;
    const open = this.#open;
    while (open.length > lanes * STEPS_AHEAD || (open.length > lanes && this.#bytes > lanes * BYTES_AHEAD)) {
      const [oldest] = open.splice(0, 1);
      await oldest.done;
      this.#bytes -= oldest.bytes;
    }
  }

  finish(): Promise<void> {
    return this.#last;
  }
}

async function* bytesOf(path: string, progress: Progress | undefined): AsyncGenerator<Uint8Array> {
  if (path === STANDARD_INPUT && process.stdin.isTTY) printMessage("reading standard input; end it with Ctrl-D");
  for await (const chunk of openBytes(path)) {
    progress?.advance(chunk.length);
    yield chunk;
  }
}

/** Does a job on every file, in order. A bad file or line is reported and sets the exit status; the rest go on. */
export async function runBatch(batch: Batch): Promise<void> {
  const { files, job } = batch;
  const most = batch.threads ?? availableParallelism();
  const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
  const runHere = await openRunner(job);
  using progress = batch.showsProgress ? await startProgress(job.task, totalBytes) : undefined;
  await using cleanUp = new AsyncDisposableStack();
  const sequence = new Sequence();
  let threads: Threads | undefined;
  let bytesSeen = 0;
  let destination: Destination | undefined;
  let isComplete = true;

  const add = (step: () => void | Promise<void>, bytes = 0): Promise<void> =>
    sequence.add(step, bytes, threads ? most : 0);
  const deliver = async (result: Result): Promise<void> => {
    for (const problem of result.problems) {
      progress?.stop();
      reportProblem(problem);
    }
    batch.onResult?.(result);
    if (result.bytes) await destination?.write(result.bytes);
    else isComplete = false;
  };
  const close = (): void => {
    const closing = destination;
    destination = undefined;
    closing?.close(isComplete);
  };
  const piecesIn = async function* ({ path }: InputFile): AsyncGenerator<Piece | Result> {
    try {
      yield* batch.split(bytesOf(path, progress), nameOf(path));
    } catch (error) {
      yield failure(error);
    }
  };

  try {
    for (const file of files) {
      await add(() => {
        destination = batch.destinations.open(file);
        isComplete = true;
      });
      for await (const piece of piecesIn(file)) {
        if ("problems" in piece) {
          await add(() => deliver(piece));
          continue;
        }
        bytesSeen += piece.bytes.length;
        if (most > 1 && Math.max(totalBytes, bytesSeen) - piece.bytes.length > BYTES_WORTH_THREADS) {
          threads ??= cleanUp.use(new (await import("./threads.ts")).Threads(job, most - 1));
        }
        const run = threads && (await threads.haveRoomFor(piece)) ? threads.run : runHere;
        const result = run(piece, batch.destinations.packs(file));
        // A failure surfaces in its turn.
        const settled = result.catch(() => {});
        if (run === runHere) await settled;
        await add(async () => deliver(await result), piece.bytes.length);
      }
      await add(close);
    }
    await sequence.finish();
  } finally {
    isComplete = false;
    close();
  }
}
