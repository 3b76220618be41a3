import type { SQSBatchResponse } from "aws-lambda";
import { type Delivery, workThrough } from "../lib/service/ingest/worker.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

type Worker = Handler<{ Records: Delivery[] }, SQSBatchResponse>;

/** Enriches the notes and files of an SQS batch, and names the messages that must come again. */
export function createHandler(services: Services): Worker {
  return lambdaHandler(services, ({ Records }, context) => workThrough(Records, services, context));
}

export const handler: Worker = createHandler(createServices(process.env));
