import { answerInvoke, answerOperation } from "../lib/service/ingest/enrich-request.ts";
import { isHttpEvent } from "../lib/service/stack/http-event.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

/** Answers `POST /$enrich`, or a direct invoke with a resource or Bundle. */
export function createHandler(services: Services): Handler<unknown, object> {
  return lambdaHandler(services, (event: unknown) =>
    isHttpEvent(event) ? answerOperation(event, services) : answerInvoke(event, services),
  );
}

export const handler: Handler<unknown, object> = createHandler(createServices(process.env));
