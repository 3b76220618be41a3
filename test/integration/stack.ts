import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { SQS } from "@aws-sdk/client-sqs";
import { inject, onTestFailed, onTestFinished } from "vitest";
import { S3Store } from "../../lib/io/stores/s3-store.ts";

const { aws, outputs, functions, taskRoot } = inject("deployment");

export { outputs };
export const sqs = new SQS({ useQueueUrlAsEndpoint: false });
export const notesBucket = new S3Store(outputs.NotesBucket, "");
export const modelsBucket = new S3Store(outputs.ModelsBucket, "");

/** One container of a deployed function: the packaged handler in a process of its own, ended with the test. */
export class Container {
  /** All that the function has logged. */
  log = "";
  readonly #process: ChildProcess;
  readonly #ready: Promise<unknown>;
  readonly #timeoutMs: number;
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #invocations = 0;

  /** `variables` stand in for parameters that the template would refuse, such as a server on loopback. */
  constructor(name: string, variables: Record<string, string> = {}) {
    const { handler, timeoutSeconds, variables: deployed } = functions[name];
    this.#timeoutMs = timeoutSeconds * 1000;
    this.#process = fork(fileURLToPath(new URL("runtime.mjs", import.meta.url)), [handler], {
      cwd: taskRoot,
      env: { ...deployed, ...aws, AWS_LAMBDA_FUNCTION_NAME: name, ...variables },
      execArgv: [],
      silent: true,
    });
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      stream.on("data", (chunk) => {
        this.log += chunk;
      });
    }
    this.#ready = Promise.race([once(this.#process, "message"), once(this.#process, "close")]);
    this.#process.on("message", ({ id, result, error }) => {
      if (error === undefined) this.#waiting.get(id)?.resolve(result);
      else this.#waiting.get(id).reject(Object.assign(new Error(), error));
    });
    this.#process.on("close", () => {
      for (const { reject } of this.#waiting.values()) reject(new Error("The container died"));
    });
    onTestFinished(() => this.kill());
    onTestFailed(() => console.info(`The end of ${name}'s log:\n${this.log.slice(-2000)}`));
  }

  // biome-ignore lint/suspicious/noExplicitAny: each function has its own result
  async invoke(event: unknown): Promise<any> {
    await this.#ready;
    const id = ++this.#invocations;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#process.send({ id, event, deadline: Date.now() + this.#timeoutMs }, (error) => {
        if (error) reject(new Error(`The container is gone: ${this.log.slice(-2000)}`));
      });
    });
  }

  kill() {
    this.#process.kill("SIGKILL");
  }

  get isKilled() {
    return this.#process.killed;
  }
}

export async function messagesIn(QueueUrl: string) {
  const { Attributes } = await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ["All"] });
  return Number(Attributes.ApproximateNumberOfMessages) + Number(Attributes.ApproximateNumberOfMessagesNotVisible);
}

/** Does what the event source mapping does for one batch, and returns the bodies that it delivered. */
export async function deliverBatch(worker: Container): Promise<string[]> {
  const QueueUrl = outputs.WorkQueueUrl;
  const { Messages = [] } = await sqs.receiveMessage({
    QueueUrl,
    MaxNumberOfMessages: 10,
    MessageSystemAttributeNames: ["All"],
  });
  if (Messages.length === 0) return [];
  const Records = Messages.map(({ MessageId, ReceiptHandle, Body, Attributes }) => ({
    messageId: MessageId,
    receiptHandle: ReceiptHandle,
    body: Body,
    attributes: Attributes,
  }));
  const entries = Records.map(({ messageId, receiptHandle }) => ({ Id: messageId, ReceiptHandle: receiptHandle }));
  try {
    const { batchItemFailures } = await worker.invoke({ Records });
    const Entries = entries.filter(({ Id }) => !batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === Id));
    if (Entries.length > 0) await sqs.deleteMessageBatch({ QueueUrl, Entries });
  } catch (error) {
    if (!worker.isKilled) throw error;
    // The whole batch comes again, here without waiting out the queue's ten minutes.
    const Entries = entries.map((entry) => ({ ...entry, VisibilityTimeout: 1 }));
    await sqs.changeMessageVisibilityBatch({ QueueUrl, Entries });
  }
  return Records.map(({ body }) => body);
}

/** Delivers until the queue is empty, messages that are waiting to be retried included. */
export async function drain(worker: Container) {
  while ((await deliverBatch(worker)).length > 0 || (await messagesIn(outputs.WorkQueueUrl)) > 0);
}
