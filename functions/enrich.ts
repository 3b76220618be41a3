import { answerInvoke, answerOperation } from "../lib/service/ingest/enrich-request.ts";
import { isHttpEvent } from "../lib/service/stack/http-event.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

/** Answers `POST /$enrich`, or a direct invoke with a resource or Bundle, or with its text. */
export function createHandler(services: Services): Handler<unknown, object | string> {
  return lambdaHandler(
    services,
    (event: unknown): Promise<object | string> =>
      isHttpEvent(event) ? answerOperation(event, services) : answerInvoke(event, services),
  );
}

export const handler: Handler<unknown, object | string> = createHandler(createServices(process.env));
