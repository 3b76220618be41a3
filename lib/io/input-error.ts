/**
 * A fault in what the user supplied. The message names the file, the place and the cause.
 * It is shown and logged as it is, so it never quotes a note.
 */
export class InputError extends Error {
  override readonly name: string = "InputError";
}
