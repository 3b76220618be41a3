import middy, { type MiddlewareObj } from "@middy/core";
import type { Context } from "aws-lambda";
import { failureReply, isHttpEvent } from "./http-event.ts";
import type { Services } from "./services.ts";
import { type Report, redacted } from "./telemetry.ts";

/** Lambda's context, of which a caller on one machine need give nothing. */
export type Invocation = Partial<Pick<Context, "getRemainingTimeInMillis">>;

export type Handler<Event, Result> = (event: Event, context?: Invocation) => Promise<Result>;

/** Counts each failure, and keeps the words of a note out of Lambda's log. */
function redactErrors(report: Report): MiddlewareObj {
  return {
    onError(request): void {
      // Lambda logs an error with all its members. If this one were thrown, middy would add the original to them.
      request.error = redacted(request.error, report);
    },
  };
}

/** Answers an HTTP request that failed with an OperationOutcome. Any other event's error goes on to Lambda. */
function operationOutcome(): MiddlewareObj {
  return {
    onError(request): void {
      if (isHttpEvent(request.event)) request.response = failureReply(request.event, request.error);
    },
  };
}

export function lambdaHandler<Event, Result>(
  { report }: Services,
  work: (event: Event, context: Invocation) => Promise<Result>,
): Handler<Event, Result> {
  // Middy runs the last middleware's `onError` first.
  const handler = middy<Event, unknown>(work).use(operationOutcome()).use(redactErrors(report));
  return (event: Event, context: Invocation = {}) => handler(event, context as Context) as Promise<Result>;
}
