import type { FetchAttachment } from "../../documents/fhir/attachment.ts";
import { InputError } from "../../io/input-error.ts";
import { type ReadingOptions, readingOptions } from "../ingest/reading.ts";
import { ServerError } from "../server/server-error.ts";
import type { Services } from "../stack/services.ts";
import { describeError } from "../stack/telemetry.ts";
import type { BackfillTask, Run, RunStore, Stage } from "./run.ts";

/** A third of the function's time-out, so that a slow page or note still ends in time. */
const TURN_MS = 300_000;
const CHECKPOINT_MS = 5_000;
/** With the doubling waits between them, these last a minute. */
const MOST_TRIES = 6;
/** So many failures in a row are the server's or the set-up's, and not the notes'. */
const LONGEST_STREAK = 10;
/** With more messages than this in the live queue, the worker is behind and has the server to itself. */
const BUSY_QUEUE = 100;
const BUSY_WAIT_SECONDS = 30;
const LONGEST_WAIT_SECONDS = 3600;

/** Ends a turn with work left. The task goes on from its checkpoint after the wait. */
export class EndOfTurn extends Error {
  readonly waitSeconds: number;

  constructor(waitSeconds: number) {
    super("The turn is over");
    this.waitSeconds = waitSeconds;
  }
}

/** A note that the survey cannot judge is not passed over. It counts as one, and the work stage deals with it. */
export function unjudged(error: unknown): number {
  if (error instanceof EndOfTurn) throw error;
  return 1;
}

/** The run was stopped, or started again elsewhere. */
export class Superseded extends InputError {
  constructor({ id }: Run) {
    super(`The run ${id} was stopped or started again`);
  }
}

interface TurnPlace {
  runs: RunStore;
  run: Run;
  stage: Stage;
  name: string;
  /** How many tasks share the run's rate. */
  lanes: number;
}

/** One stretch of work on a task: its time, its pace, its checkpoints and its retries. */
export class Turn<T extends BackfillTask = BackfillTask> {
  readonly services: Services;
  readonly task: T;
  readonly runs: RunStore;
  readonly run: Run;
  readonly name: string;
  /** Stores whatever the task's position already counts as done. */
  beforeSave: () => Promise<void> = async () => {};
  readonly #stage: Stage;
  readonly #intervalMs: number;
  #startedAt: number | undefined;
  #savedAt: number;
  #lookedAtQueue = Number.NEGATIVE_INFINITY;
  #due = 0;

  constructor(services: Services, { runs, run, stage, name, lanes }: TurnPlace, task: T) {
    this.services = services;
    this.task = task;
    this.runs = runs;
    this.run = run;
    this.name = name;
    this.#stage = stage;
    this.#intervalMs = (1000 * lanes) / run.rate;
    this.#savedAt = services.clock.now();
  }

  /** The time runs from the first asking, so that finding its place in a file does not use it up. */
  get isOver(): boolean {
    const now = this.services.clock.now();
    this.#startedAt ??= now;
    return now - this.#startedAt > TURN_MS;
  }

  async #prepareToSave(): Promise<void> {
    if ((await this.runs.read()).attempt !== this.run.attempt) throw new Superseded(this.run);
    await this.beforeSave();
  }

  async close(): Promise<void> {
    await this.#prepareToSave();
    await this.runs.closeTask(this.#stage, this.name, this.task);
  }

  async save(): Promise<void> {
    await this.#prepareToSave();
    await this.runs.saveTask(this.#stage, this.name, this.task);
    this.#savedAt = this.services.clock.now();
  }

  /** Call it before each item, when the task's position is true. */
  async checkpoint(): Promise<void> {
    if (this.task.streak >= LONGEST_STREAK) {
      this.task.streak = 0;
      await this.save();
      throw new InputError(`${LONGEST_STREAK} notes in a row failed. The last: ${this.task.failures.at(-1)?.cause}`);
    }
    if (this.isOver) throw new EndOfTurn(0);
    if (this.services.clock.now() - this.#savedAt >= CHECKPOINT_MS) await this.save();
  }

  /** Waits until the rate, the live traffic and the server's quota allow one more note or page. */
  async pace(): Promise<void> {
    const { clock, config } = this.services;
    if (config.queueUrl !== undefined && clock.now() - this.#lookedAtQueue >= CHECKPOINT_MS) {
      const waiting = (await (await this.services.queue()).waiting?.()) ?? 0;
      if (waiting > BUSY_QUEUE) throw new EndOfTurn(BUSY_WAIT_SECONDS);
      this.#lookedAtQueue = clock.now();
    }
    const quotaWait = this.run.files === undefined ? (await this.services.server()).quota.takeWait() : 0;
    if (quotaWait > 0) throw new EndOfTurn(Math.min(quotaWait, LONGEST_WAIT_SECONDS));
    const now = clock.now();
    const start = Math.max(this.#due, now);
    this.#due = start + this.#intervalMs;
    if (start > now) await clock.sleep(start - now);
  }

  /** How the run's notes are read. Each attachment that is really asked for counts against the rate. */
  async reading(): Promise<ReadingOptions> {
    const options = await readingOptions(this.run.files === undefined ? "server" : "file", this.services);
    const fetchAttachment: FetchAttachment = async (url, contentType) => {
      const content = await options.fetchAttachment(url, contentType);
      if (content !== "not-fetched" && content !== "origin-not-allowed") await this.pace();
      return content;
    };
    return { ...options, fetchAttachment };
  }

  /** Ends the turn on a fault that may pass, so that the wait costs nothing. Throws the fault when tries run out. */
  async retrying<Result>(work: () => Promise<Result>): Promise<Result> {
    const { task } = this;
    try {
      const result = await work();
      task.tries = 0;
      return result;
    } catch (error) {
      if (error instanceof EndOfTurn) throw error;
      const { status = 0, retryAfterSeconds = 0 } = error instanceof ServerError ? error : {};
      const isLasting = error instanceof InputError || (status >= 400 && status < 500 && ![401, 408].includes(status));
      // Being told to slow down is never a failure.
      if (status !== 429 && (isLasting || task.tries + 1 >= MOST_TRIES)) {
        task.tries = 0;
        throw error;
      }
      task.tries = Math.min(task.tries + 1, MOST_TRIES);
      throw new EndOfTurn(Math.min(LONGEST_WAIT_SECONDS, Math.max(retryAfterSeconds, 2 ** task.tries)));
    }
  }

  fail(what: string, cause: string): void {
    this.task.failures.push({ what, cause });
  }

  /** As `retrying`, but an item that cannot be done is listed as a failure, and gives undefined. */
  async attempt<Result>(what: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await this.retrying(work);
      this.task.streak = 0;
      return result;
    } catch (error) {
      if (error instanceof EndOfTurn) throw error;
      this.fail(what, describeError(error));
      this.task.streak++;
      return undefined;
    }
  }
}
