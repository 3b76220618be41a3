import { acceptHealthLakeEvent, answerHook } from "../lib/service/ingest/hook.ts";
import { type HttpResult, isHttpEvent } from "../lib/service/stack/http-event.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

/** Queues the notes that a rest-hook or a HealthLake event names. */
export function createHandler(services: Services): Handler<unknown, HttpResult | undefined> {
  return lambdaHandler(services, async (event: unknown) =>
    isHttpEvent(event) ? answerHook(event, services) : acceptHealthLakeEvent(event, services),
  );
}

export const handler: Handler<unknown, HttpResult | undefined> = createHandler(createServices(process.env));
