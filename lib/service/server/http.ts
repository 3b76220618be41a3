import { listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { secondsUntilReset } from "./quota.ts";
import { ServerError } from "./server-error.ts";

const LONGEST_EXPLANATION = 600;

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  /** Undefined when the body passed the limit and was abandoned. */
  body: Buffer | undefined;
}

export interface HttpLimits {
  /** Covers the whole body, not only the first byte. */
  signal: AbortSignal;
  /** Counted after any content encoding is undone. */
  maxBytes: number;
}

/** One request, with redirects left to the caller. `what` names it in errors, since a URL can hold a signature. */
export async function exchange(what: string, request: HttpRequest, limits: HttpLimits): Promise<HttpReply> {
  try {
    const { url, ...init } = request;
    const response = await fetch(url, { ...init, redirect: "manual", signal: limits.signal });
    return { status: response.status, headers: response.headers, body: await readUpTo(response, limits.maxBytes) };
  } catch (error) {
    const code = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code;
    throw new ServerError(`${what}: ${limits.signal.aborted ? "timed out" : `no answer (${code ?? "network error"})`}`);
  }
}

async function readUpTo(response: Response, maxBytes: number): Promise<Buffer | undefined> {
  if (Number(response.headers.get("content-length")) > maxBytes) {
    await response.body?.cancel();
    return undefined;
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

export function succeeded({ status }: HttpReply): boolean {
  return status >= 200 && status < 300;
}

export function refusal(what: string, reply: HttpReply): ServerError {
  return new ServerError(`${what}: HTTP ${reply.status}`, reply.status, retryAfterSeconds(reply), explanationIn(reply));
}

/** What an OperationOutcome says. */
function explanationIn({ body }: HttpReply): string | undefined {
  try {
    const issues = listOf(JSON.parse(String(body)).issue);
    const words = issues.flatMap(({ details, diagnostics }) => [objectOf(details).text, diagnostics].filter(stringOf));
    return stringOf([...new Set(words)].join("; ").slice(0, LONGEST_EXPLANATION));
  } catch {
    return undefined;
  }
}

/** Retry-After is a number of seconds or a date: RFC 9110, 10.2.3. */
function retryAfterSeconds({ headers, status }: HttpReply): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const seconds = /^\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  if (Number.isNaN(seconds)) return status === 429 ? secondsUntilReset(headers) : undefined;
  return Math.max(0, Math.ceil(seconds));
}
