import type { Problem } from "../../documents/fhir/counts.ts";
import { fileError } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";

export const EXIT = {
  done: 0,
  /** Some of the input was bad. */
  badInput: 1,
  /** The command line itself was wrong. */
  usage: 2,
  /** The command ran, and its answer is no: a gate or a check failed. */
  refused: 3,
  /** Something other than the input stopped it: a server, the network, or a fault in Longhand. */
  failed: 4,
} as const;

export function printMessage(message: string): void {
  process.stderr.write(`longhand: ${message}\n`);
}

export function reportProblem({ severity, message }: Problem): void {
  printMessage(message);
  if (severity === "error") process.exitCode = EXIT.badInput;
}

/** Tells the user and sets the exit status. The command may go on with the rest of its input. */
export function reportError(thrown: unknown, name: string | undefined = (thrown as NodeJS.ErrnoException).path): void {
  const error = (name ? fileError(thrown, name) : thrown) as Error;
  const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  printMessage((isBug && error.stack) || error.message || String(error));
  process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
