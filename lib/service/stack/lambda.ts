import middy from "@middy/core";
import type { Context } from "aws-lambda";
import { InputError } from "../../io/input-error.ts";
import { failureReply, isHttpEvent } from "../ingest/http-event.ts";
import type { Services } from "./services.ts";
import { describeError } from "./telemetry.ts";

/** Lambda's context, of which a caller on one machine need give nothing. */
export type Invocation = Partial<Pick<Context, "getRemainingTimeInMillis">>;

export type Handler<Event, Result> = (event: Event, context?: Invocation) => Promise<Result>;

/** Wraps a function's work so that every failure is counted, and none is logged with words from a note. */
export function lambdaHandler<Event, Result>(
  { report }: Services,
  work: (event: Event, context: Invocation) => Promise<Result>,
): Handler<Event, Result> {
  const handler = middy<Event, unknown>(work).onError((request) => {
    const { event, error } = request;
    const cause = describeError(error);
    if (!(error instanceof InputError)) report("FunctionFailures", { cause });
    if (isHttpEvent(event)) return failureReply(event, error);
    // Lambda logs this with all its members. If it were thrown here, middy would add the original to them.
    request.error = error instanceof InputError ? error : new Error(cause);
  });
  return (event: Event, context: Invocation = {}) => handler(event, context as Context) as Promise<Result>;
}
