import type { SQSBatchResponse } from "aws-lambda";
import { ServerError } from "../server/server-error.ts";
import { readMessage } from "../stack/jobs.ts";
import type { Invocation } from "../stack/lambda.ts";
import type { Services } from "../stack/services.ts";
import { describeError } from "../stack/telemetry.ts";
import { syncFile } from "./file-job.ts";
import { syncNote } from "./note-job.ts";

/** What the worker reads of an SQS record. */
export interface Delivery {
  messageId: string;
  receiptHandle: string;
  body: string;
  attributes: { ApproximateReceiveCount: string };
}

const FIRST_DELAY_SECONDS = 2;
const LONGEST_DELAY_SECONDS = 3600;
/** SQS refuses to hide a message for over 12 hours from its receipt. */
const LONGEST_RETRY_AFTER_SECONDS = 11 * 3600;
/** Waiting in the function keeps Lambda from bringing the next batch to a server that asked for a pause. */
const LONGEST_WAIT_SECONDS = 30;
/** For this many deliveries, a missing note or Binary is taken to be on its way. */
const EARLY_DELIVERIES = 3;
/** No message is begun, and no file goes on, with less of the function's time left. */
const RESERVE_MS = 60_000;

/** Doubles with each delivery. The jitter spreads out messages that failed together. */
function backOffSeconds(deliveries: number): number {
  const ceiling = Math.min(LONGEST_DELAY_SECONDS, FIRST_DELAY_SECONDS * 2 ** (deliveries - 1));
  return Math.ceil(ceiling * (0.5 + Math.random() / 2));
}

async function workOn(body: string, deliveries: number, services: Services, hasTime: () => boolean): Promise<void> {
  for (const job of readMessage(body)) {
    if ("file" in job) await syncFile(job.file, services, hasTime);
    else {
      const { result, cause } = await syncNote(job.note, services, { mayBeEarly: deliveries <= EARLY_DELIVERIES });
      services.report(result, { reference: job.note.reference, cause });
    }
  }
}

/** Works through a batch one message at a time, so the number of workers is the number of requests to the server. */
export async function workThrough(
  batch: Delivery[],
  services: Services,
  context: Invocation,
): Promise<SQSBatchResponse> {
  const { clock, config, report } = services;
  const hasTime = (): boolean => (context.getRemainingTimeInMillis?.() ?? Number.POSITIVE_INFINITY) > RESERVE_MS;
  const batchItemFailures: SQSBatchResponse["batchItemFailures"] = [];
  const giveBack = async ({ messageId, receiptHandle }: Delivery, seconds: number): Promise<void> => {
    batchItemFailures.push({ itemIdentifier: messageId });
    // If this fails, the message still comes back, after the queue's own time-out.
    await services
      .queue()
      .then((queue) => queue.postpone(receiptHandle, seconds))
      .catch(() => undefined);
  };

  // A pause also disables the trigger, so only batches that were under way get here.
  let quietSeconds = config.writeBack.mode === "paused" ? LONGEST_DELAY_SECONDS : 0;
  for (const delivery of batch) {
    if (quietSeconds > 0 || !hasTime()) {
      await giveBack(delivery, quietSeconds);
      continue;
    }
    const deliveries = Number(delivery.attributes.ApproximateReceiveCount);
    try {
      await workOn(delivery.body, deliveries, services, hasTime);
    } catch (error) {
      const asked = Math.min(
        LONGEST_RETRY_AFTER_SECONDS,
        (error instanceof ServerError && error.retryAfterSeconds) || 0,
      );
      const seconds = Math.max(asked, backOffSeconds(deliveries));
      report("Retries", { messageId: delivery.messageId, deliveries, seconds, cause: describeError(error) });
      await giveBack(delivery, seconds);
      if (asked > LONGEST_WAIT_SECONDS) quietSeconds = asked;
      if (asked > 0 && hasTime()) await clock.sleep(1000 * Math.min(asked, LONGEST_WAIT_SECONDS));
    }
  }
  return { batchItemFailures };
}
