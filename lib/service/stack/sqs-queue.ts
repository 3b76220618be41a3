import {
  ChangeMessageVisibilityCommand,
  GetQueueAttributesCommand,
  SendMessageBatchCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import { AWS_TIMEOUTS } from "../../io/stores/aws-timeouts.ts";
import { ServerError } from "../server/server-error.ts";
import type { Queue } from "./jobs.ts";

/** The most that SendMessageBatch takes. */
const BATCH_SIZE = 10;

export function sqsQueue(QueueUrl: string): Queue {
  const client = new SQSClient({ useQueueUrlAsEndpoint: false, requestHandler: AWS_TIMEOUTS });
  return {
    async send(bodies: string[]): Promise<void> {
      for (let start = 0; start < bodies.length; start += BATCH_SIZE) {
        const Entries = bodies
          .slice(start, start + BATCH_SIZE)
          .map((MessageBody, id) => ({ Id: `${id}`, MessageBody }));
        // A batch can fail in part and still answer 200.
        const { Failed } = await client.send(new SendMessageBatchCommand({ QueueUrl, Entries }));
        if (Failed?.length) throw new ServerError(`SQS refused a message: ${Failed[0].Code}`);
      }
    },
    async postpone(ReceiptHandle: string, VisibilityTimeout: number): Promise<void> {
      await client.send(new ChangeMessageVisibilityCommand({ QueueUrl, ReceiptHandle, VisibilityTimeout }));
    },
    async waiting(): Promise<number> {
      const name = "ApproximateNumberOfMessages";
      const { Attributes } = await client.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: [name] }));
      return Number(Attributes?.[name]);
    },
  };
}
