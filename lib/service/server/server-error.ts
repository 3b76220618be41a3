import { InputError } from "../../io/input-error.ts";

/** A request to another server failed. The message holds nothing that the server said, so it can be logged. */
export class ServerError extends Error {
  override readonly name: string = "ServerError";
  /** Absent when no answer came. */
  readonly status?: number;
  /** How long the server asked to be left alone. */
  readonly retryAfterSeconds?: number;
  readonly #explanation?: string;

  constructor(message: string, status?: number, retryAfterSeconds?: number, explanation?: string) {
    super(message);
    this.status = status;
    this.retryAfterSeconds = retryAfterSeconds;
    this.#explanation = explanation;
  }

  /** The server's own words. They can quote the resource, so show them only for a synthetic one. */
  get explanation(): string | undefined {
    return this.#explanation;
  }

  /** Medplum answers 400, not 413, to a body past its `maxJsonSize`. */
  get isTooLarge(): boolean {
    return this.status === 413 || (this.status === 400 && /^File too large/i.test(this.#explanation ?? ""));
  }
}

/** Whether the server would give the same answer to the same request later. */
export function isRefusal(error: unknown): error is ServerError & { status: number } {
  const { status = 0 } = error instanceof ServerError ? error : {};
  return status === 501 || (status >= 400 && status < 500 && ![401, 408, 429].includes(status));
}

/** A bad setting or reply is no fault of the note at hand, which an InputError would mark as bad for good. */
export function asServerError(error: unknown): never {
  throw error instanceof InputError ? new ServerError(error.message) : error;
}
