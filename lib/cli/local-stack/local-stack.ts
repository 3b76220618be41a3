import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { SQSBatchResponse } from "aws-lambda";
import { FolderStore } from "../../io/stores/folder-store.ts";
import type { Config, Environment } from "../../service/stack/config.ts";
import { createServices, type Services } from "../../service/stack/services.ts";
import { describeError, type Report } from "../../service/stack/telemetry.ts";
import { FolderQueue } from "./folder-queue.ts";
import { type FunctionName, invokeFunction } from "./functions.ts";
import { inboxEvents } from "./inbox-events.ts";
import { dataFolderConfig, type StackOptions } from "./local-config.ts";

const HOOK_SECRET = "hook-secret";
const POLL_MS = 500;

/** The deployed functions and their triggers, over a folder. */
export class LocalStack {
  services: Services;
  readonly #create: () => Services;
  readonly #queue: FolderQueue;
  #wake = new AbortController();
  #isStopped = false;
  readonly #working: Promise<void>;

  private constructor(config: Config, environment: Environment, report: Report, data: FolderStore) {
    const queue = new FolderQueue(data);
    this.#create = (): Services => createServices(environment, { config, report, queue: async () => queue });
    this.services = this.#create();
    this.#queue = queue;
    queue.onSend = (): void => this.#wake.abort();
    this.#working = this.#work(data);
  }

  static async start(options: StackOptions, environment: Environment, report: Report): Promise<LocalStack> {
    const data = new FolderStore(options.data);
    await data.removeAbandoned();
    const config = await dataFolderConfig(options, environment);
    if (config.server && config.hookSecret === undefined) {
      if (!(await data.get(HOOK_SECRET))) await data.put(HOOK_SECRET, `${randomBytes(32).toString("hex")}\n`);
      config.hookSecret = `file:${data.address(HOOK_SECRET)}`;
    }
    return new LocalStack(config, environment, report, data);
  }

  invoke(name: FunctionName, event: unknown): Promise<unknown> {
    return invokeFunction(name, event, this.services);
  }

  /** Makes the functions start cold, so that a model that was just promoted answers at once. */
  restartFunctions(): void {
    this.services = this.#create();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#wake.abort();
    await this.#working;
  }

  async #work(data: FolderStore): Promise<void> {
    const announceFiles = inboxEvents(await this.services.notes(), data, this.#queue);
    while (!this.#isStopped) {
      try {
        await announceFiles();
        this.#wake = new AbortController();
        await this.#queue.deliver((event) => this.invoke("worker", event) as Promise<SQSBatchResponse>);
      } catch (error) {
        this.services.report("FunctionFailures", { cause: describeError(error) });
      }
      if (!this.#isStopped) await sleep(POLL_MS, undefined, { signal: this.#wake.signal }).catch(() => {});
    }
  }
}
