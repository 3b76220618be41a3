import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { SQSBatchResponse } from "aws-lambda";
import { InputError } from "../../io/input-error.ts";
import { FolderStore } from "../../io/stores/folder-store.ts";
import type { RunResult } from "../../service/retrain/run.ts";
import type { Config, Environment } from "../../service/stack/config.ts";
import { INBOX } from "../../service/stack/layout.ts";
import { createServices, type Services } from "../../service/stack/services.ts";
import { describeError, type Report } from "../../service/stack/telemetry.ts";
import { FolderQueue } from "./folder-queue.ts";
import { type FunctionName, invokeFunction } from "./functions.ts";
import { inboxEvents } from "./inbox-events.ts";
import { dataFolderConfig, localConfig, type StackOptions } from "./local-config.ts";
import { retrainApart } from "./retrain-apart.ts";

const HOOK_SECRET = "hook-secret";
const POLL_MS = 500;

export interface ServeOptions extends StackOptions {
  /** The paths of the site's notes. */
  notes?: string[];
  /** A deployed stack, whose buckets take the place of the data folder. */
  stack?: string;
}

/** The deployed functions and their triggers, over a folder. */
export class LocalStack {
  services: Services;
  readonly #create: () => Services;
  readonly #queue: FolderQueue;
  #wake = new AbortController();
  readonly #options: ServeOptions;
  readonly #stopping = new AbortController();
  readonly #working: Promise<void> | undefined;

  private constructor(config: Config, environment: Environment, report: Report, options: ServeOptions) {
    const data = new FolderStore(options.data);
    this.#options = options;
    const queue = new FolderQueue(data);
    this.#create = (): Services => createServices(environment, { config, report, queue: async () => queue });
    this.services = this.#create();
    this.#queue = queue;
    queue.onSend = (): void => this.#wake.abort();
    // A deployed stack's inbox is its own worker's to read.
    this.#working = options.stack ? undefined : this.#work(data);
  }

  static async start(options: ServeOptions, environment: Environment, report: Report): Promise<LocalStack> {
    if (options.stack) {
      const deployed = await (await import("../deployed-stack.ts")).deployedEnvironment(options.stack);
      return new LocalStack(await localConfig({}, deployed), {}, report, options);
    }
    const data = new FolderStore(options.data);
    await data.removeAbandoned();
    const config = await dataFolderConfig(options, environment);
    // A bucket takes a key under any prefix, but `cp` needs the folder.
    await mkdir(data.address(`notes/${INBOX}`), { recursive: true });
    if (config.server && config.hookSecret === undefined) {
      if (!(await data.get(HOOK_SECRET))) await data.put(HOOK_SECRET, `${randomBytes(32).toString("hex")}\n`);
      config.hookSecret = `file:${data.address(HOOK_SECRET)}`;
    }
    return new LocalStack(config, environment, report, options);
  }

  invoke(name: FunctionName, event: unknown): Promise<unknown> {
    return name === "retrain" ? this.#retrain() : invokeFunction(name, event, this.services);
  }

  /** Makes the functions start cold, so that a model that was just promoted answers at once. */
  restartFunctions(): void {
    this.services = this.#create();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#wake.abort();
    await this.#working;
  }

  async #retrain(): Promise<RunResult> {
    const { stack, notes } = this.#options;
    const { config, report } = this.services;
    if (!stack) return retrainApart({ config, notes }, report, this.#stopping.signal);
    // There, so that the stack's own release, role and rule for promotion apply.
    const result = await (await import("../deployed-stack.ts")).invokeDeployed<RunResult>(stack, "retrain", {});
    if (result.verdict === "sharded") throw new InputError(`${result.reason} Its verdict will appear here`);
    return result;
  }

  async #work(data: FolderStore): Promise<void> {
    const announceFiles = inboxEvents(await this.services.notes(), data, this.#queue);
    while (!this.#stopping.signal.aborted) {
      try {
        await announceFiles();
        this.#wake = new AbortController();
        await this.#queue.deliver((event) => this.invoke("worker", event) as Promise<SQSBatchResponse>);
      } catch (error) {
        this.services.report("FunctionFailures", { cause: describeError(error) });
      }
      if (!this.#stopping.signal.aborted)
        await sleep(POLL_MS, undefined, { signal: this.#wake.signal }).catch(() => {});
    }
  }
}
