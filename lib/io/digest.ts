import { hash } from "node:crypto";

/** SHA-256 of the text's UTF-8, in hex. */
export function digestOf(text: string): string {
  return hash("sha256", text);
}
