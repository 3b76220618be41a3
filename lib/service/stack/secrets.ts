import { readFile } from "node:fs/promises";
import { InputError } from "../../io/input-error.ts";
import type { SecretReader } from "../server/server-config.ts";
import type { Environment } from "./config.ts";

/** How long a rotated secret takes to reach a warm function. */
const CACHE_MS = 60_000;

/** Reads a Secrets Manager ARN, an SSM parameter's ARN or path, `env:NAME` or `file:PATH`. */
export function createSecretReader(environment: Environment): SecretReader {
  const cache = new Map<string, { value: string; readAt: number }>();
  return async (place: string, fresh: boolean = false): Promise<string> => {
    const cached = cache.get(place);
    if (cached && !fresh && Date.now() - cached.readAt < CACHE_MS) return cached.value;
    // Secrets are often stored with the line end of the command that made them.
    const value = (await fetchSecret(place, environment))?.trim();
    if (!value) throw new InputError(`The secret at ${place} is empty or is not text`);
    cache.set(place, { value, readAt: Date.now() });
    return value;
  };
}

async function fetchSecret(place: string, environment: Environment): Promise<string | undefined> {
  if (place.startsWith("env:")) return environment[place.slice("env:".length)];
  if (place.startsWith("file:")) return readFile(place.slice("file:".length), "utf8");
  const [scheme, , service, region] = place.split(":");
  if (scheme === "arn" && service === "secretsmanager") {
    return (await import("./aws-secrets.ts")).readManagedSecret(place, region);
  }
  if ((scheme === "arn" && service === "ssm") || place.startsWith("/")) {
    return (await import("./aws-secrets.ts")).readParameter(place, region);
  }
  // Not quoted: the likeliest mistake is the secret itself in place of its address.
  throw new InputError("A secret is named by its SSM or Secrets Manager ARN, or by env:NAME or file:PATH");
}
