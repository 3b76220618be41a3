import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import type { FileReport } from "../ingest/file-report.ts";
import type { Config } from "../stack/config.ts";
import { BACKFILL, BATCH } from "../stack/layout.ts";
import type { Cursor, Search } from "./search.ts";
import type { Selection } from "./selection.ts";
import type { Speed } from "./speed.ts";

/**
 * `survey` reads the source, counts the selected notes and cuts them into parts. `work` enriches or strips each part.
 * `join` puts a file's parts together again. A stage is a set of tasks, each of which is one object in the store.
 */
export const STAGES = ["survey", "work", "join"] as const;
export type Stage = (typeof STAGES)[number];

export interface Request {
  action: "enrich" | "strip";
  /** An `s3://` prefix or object, or a path. Without it, the notes are the server's. */
  files?: string;
  selection: Selection;
  /** Search only within these patients, by id, or within the members of this Group. */
  patients?: string[];
  group?: string;
}

export type Tallied = "found" | "written" | "stripped" | "outbox" | "notKept" | "unchanged" | "gone";
export type Tally = Partial<Record<Tallied, number>>;

/** Names a note, a type or a place in a file, and the cause. It never quotes a note. */
interface Failure {
  what: string;
  cause: string;
}

export interface Summary {
  counts: Tally;
  parts: number;
  failures: number;
  /** The first few. `failuresKey` has them all. */
  firstFailures: Failure[];
  /** For the first note that the server did not keep. */
  whyNotKept?: string;
}

/** Where results go. A person agreed to this, so a run does not go on under another. */
interface Target {
  server?: string;
  writesBack: boolean;
  /** What is written is the notes' companions. */
  companions?: true;
}

export interface Run extends Request, Speed {
  id: string;
  target: Target;
  /** Goes up with each start and stop. A task of an earlier attempt gives up at its next checkpoint. */
  attempt: number;
  /** Nothing but the survey is done until this is set. */
  isApproved: boolean;
  survey?: Summary;
  report?: Summary;
}

export interface SourceFile {
  /** A bucket as `s3://name`, or a folder. */
  store: string;
  key: string;
  etag: string;
  /** Its result's name below outbox/files/. */
  name: string;
}

/** The patients who are still to be searched, the first of whom is in hand. */
interface PatientsLeft {
  patients: string[];
  /** Searches that were refused one after the other. */
  refusals: number;
}

/** What is left to do of each kind of task. */
export type Work =
  | { kind: "search"; search: Search; cursor?: Cursor; parts: number; held: string[]; within?: PatientsLeft }
  | { kind: "split"; file: SourceFile; offset: number; parts: number }
  | { kind: "notes"; references: string[]; whyNotKept?: string }
  | { kind: "lines"; name: string; firstLine?: number; offset: number; results: string[]; report: FileReport }
  | { kind: "join"; file: SourceFile; name: string; parts: string[] };

export type BackfillTask<Kind extends Work["kind"] = Work["kind"]> = Extract<Work, { kind: Kind }> & {
  counts: Tally;
  failures: Failure[];
  /** Failed tries at the item in hand. */
  tries: number;
  /** Items that failed one after the other. */
  streak: number;
};

export function addToTally(counts: Tally, outcome: Tallied, amount: number = 1): void {
  if (amount > 0) counts[outcome] = (counts[outcome] ?? 0) + amount;
}

export function targetOf({ server, writeBack }: Config, { files, action }: Request): Target {
  if (files !== undefined) return { writesBack: false };
  const target = {
    server: server?.baseUrl.replace(/\/+$/, ""),
    writesBack: action === "strip" || writeBack.mode === "on",
  };
  return action === "enrich" && writeBack.mode === "companion" ? { ...target, companions: true } : target;
}

/** Throws unless the settings still send this run's results where they went when it began. */
export function assertSameTarget(run: Run, config: Config): void {
  const { server, writesBack, companions } = targetOf(config, run);
  if (server !== run.target.server) throw new InputError(`The run ${run.id} is for the server ${run.target.server}`);
  if (run.action === "strip" && config.writeBack.mode !== "off") {
    throw new InputError("Turn write-back off first, or each stripped note is enriched again");
  }
  if (writesBack !== run.target.writesBack || companions !== run.target.companions) {
    const mode = run.target.companions ? "companion" : run.target.writesBack ? "on" : "off";
    throw new InputError(`The run ${run.id} began with write-back ${mode}. Set it so again, or start a new run`);
  }
}

/** One run's objects in the notes store. */
export class RunStore {
  readonly id: string;
  readonly store: ObjectStore;
  readonly failuresKey: string;
  /** Parts of files, which hold notes and so expire sooner than the records. */
  readonly scratch: string;
  readonly #prefix: string;

  constructor(store: ObjectStore, id: string) {
    if (!/^\w[\w-]{0,72}$/.test(id)) throw new InputError(`${JSON.stringify(id)} is not a run's id`);
    this.id = id;
    this.store = store;
    this.#prefix = `${BACKFILL}${id}/`;
    this.failuresKey = `${this.#prefix}failures.ndjson`;
    this.scratch = BATCH + this.#prefix;
  }

  async find(): Promise<Run | undefined> {
    return (await readRecord<Run>(this.store, `${this.#prefix}run.json`))?.value;
  }

  async read(): Promise<Run> {
    const run = await this.find();
    if (!run) throw new InputError(`There is no run ${this.id} in ${this.store.address(BACKFILL)}`);
    return run;
  }

  async save(run: Run): Promise<void> {
    await this.store.put(`${this.#prefix}run.json`, recordText(run));
  }

  /** Changes some members, and leaves what another process has changed meanwhile. */
  async update(changes: Partial<Run>): Promise<Run> {
    const run = { ...(await this.read()), ...changes };
    await this.save(run);
    return run;
  }

  folder(stage: Stage, state: "open" | "done"): string {
    return `${this.#prefix}${stage}/${state}/`;
  }

  async *names(stage: Stage, state: "open" | "done"): AsyncGenerator<string> {
    const folder = this.folder(stage, state);
    for await (const { key } of this.store.list(folder)) yield key.slice(folder.length);
  }

  async task<T extends BackfillTask = BackfillTask>(
    stage: Stage,
    state: "open" | "done",
    name: string,
  ): Promise<T | undefined> {
    return (await readRecord<T>(this.store, this.folder(stage, state) + name))?.value;
  }

  async saveTask(stage: Stage, name: string, task: BackfillTask): Promise<void> {
    await this.store.put(this.folder(stage, "open") + name, recordText(task));
  }

  async addTask(stage: Stage, name: string, work: Work, counts: Tally = {}): Promise<void> {
    await this.saveTask(stage, name, { ...work, counts, failures: [], tries: 0, streak: 0 });
  }

  async closeTask(stage: Stage, name: string, task: BackfillTask): Promise<void> {
    await this.store.put(this.folder(stage, "done") + name, recordText(task));
    await this.store.delete(this.folder(stage, "open") + name);
  }
}

/** The name of the nth thing that a task makes. Names sort in the order of their numbers. */
export function numbered(parent: string, index: number): string {
  return `${parent}-${String(index).padStart(7, "0")}`;
}
