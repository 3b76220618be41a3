import { InputError } from "../../io/input-error.ts";

/** A request to another server failed. The message holds nothing that the server said, so it can be logged. */
export class ServerError extends Error {
  override readonly name: string = "ServerError";
  /** Absent when no answer came. */
  readonly status?: number;
  /** How long the server asked to be left alone. */
  readonly retryAfterSeconds?: number;

  constructor(message: string, status?: number, retryAfterSeconds?: number) {
    super(message);
    this.status = status;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** A bad setting or reply is no fault of the note at hand, which an InputError would mark as bad for good. */
export function asServerError(error: unknown): never {
  throw error instanceof InputError ? new ServerError(error.message) : error;
}
