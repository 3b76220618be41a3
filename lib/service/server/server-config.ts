import type { FhirObject } from "../../documents/fhir/elements.ts";
import { InputError } from "../../io/input-error.ts";

export interface ServerConfig {
  baseUrl: string;
  auth: "none" | "client-credentials" | "smart" | "sigv4";
  tokenUrl?: string;
  clientId?: string;
  /** Where the client secret or private key is kept, never the secret itself. */
  secret?: string;
  keyId?: string;
  scope?: string;
  timeoutMs: number;
  /** What the server demands in the `meta` of a resource that Longhand creates. */
  createdMeta?: FhirObject;
}

/** Gives the secret that is kept at a place. `fresh` passes over any cached value. */
export type SecretReader = (place: string, fresh?: boolean) => Promise<string>;

/** Parses a URL that notes or credentials will travel to. Plain HTTP may not leave this machine. */
export function secureUrl(text: string, setting: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const local = url?.protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (!url || !(local || url.protocol === "https:")) throw new InputError(`${setting} must be an https:// URL`);
  if (url.username || url.password) throw new InputError(`${setting} must not hold a user name or password`);
  return url;
}
