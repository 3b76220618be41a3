import { randomUUID } from "node:crypto";
import type { SQSBatchResponse } from "aws-lambda";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import type { Delivery } from "../../service/ingest/worker.ts";
import type { Queue } from "../../service/stack/jobs.ts";

const WAITING = "queue/";
const DEAD_LETTERS = "dead-letters/";
/** As in infra/queues.yml. */
const MOST_DELIVERIES = 20;
/** For a message whose worker failed without saying when to try again. */
const VISIBILITY_SECONDS = 30;

export type Worker = (event: { Records: Delivery[] }) => Promise<SQSBatchResponse>;

/** SQS and its trigger, in a folder: a message that was acknowledged outlives the process. */
export class FolderQueue implements Queue {
  readonly #store: ObjectStore;
  readonly #tried = new Map<string, { deliveries: number; dueAt: number }>();
  /** Called when there is something new to deliver. */
  onSend: () => void = () => {};

  constructor(store: ObjectStore) {
    this.#store = store;
  }

  async send(bodies: string[]): Promise<void> {
    for (const body of bodies) await this.#store.put(`${WAITING}${Date.now()}-${randomUUID()}.json`, body);
    this.onSend();
  }

  async postpone(key: string, seconds: number): Promise<void> {
    this.#tried.set(key, { deliveries: this.#tried.get(key)?.deliveries ?? 0, dueAt: Date.now() + 1000 * seconds });
  }

  /** Delivers each message that is due, oldest first. */
  async deliver(worker: Worker): Promise<void> {
    for await (const { key } of this.#store.list(WAITING)) {
      const { deliveries = 0, dueAt = 0 } = this.#tried.get(key) ?? {};
      const message = dueAt <= Date.now() && (await this.#store.get(key));
      if (!message) continue;
      if (deliveries < MOST_DELIVERIES) {
        this.#tried.set(key, { deliveries: deliveries + 1, dueAt: Date.now() + 1000 * VISIBILITY_SECONDS });
        const body = new TextDecoder().decode(message.bytes);
        const attributes = { ApproximateReceiveCount: `${deliveries + 1}` };
        const { batchItemFailures } = await worker({
          Records: [{ messageId: key, receiptHandle: key, body, attributes }],
        });
        if (batchItemFailures.length > 0) continue;
      } else await this.#store.put(key.replace(WAITING, DEAD_LETTERS), message.bytes);
      await this.#store.delete(key);
      this.#tried.delete(key);
    }
  }
}
