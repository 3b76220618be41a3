import { sweep } from "../lib/service/backfill/sweep.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

type Sweep = Handler<unknown, Record<string, number>>;

/** Queues the notes that changed since the last sweep. The scheduled event says nothing that it needs. */
export function createHandler(services: Services): Sweep {
  return lambdaHandler(services, () => sweep(services));
}

export const handler: Sweep = createHandler(createServices(process.env));
