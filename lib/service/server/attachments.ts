import type { FetchAttachment } from "../../documents/fhir/attachment.ts";
import type { FetchedAttachment, Guard } from "../../documents/fhir/binary.ts";
import { binaryContent, guardOf } from "../../documents/fhir/binary.ts";
import { objectOf } from "../../documents/fhir/elements.ts";
import type { NotRead } from "../../documents/narrative/outcome.ts";
import { LIMITS } from "../../io/limits.ts";
import { FHIR_JSON, type FhirClient, resourceIn } from "./client.ts";
import { exchange, type HttpReply, refusal, succeeded } from "./http.ts";
import { secureUrl } from "./server-config.ts";

export interface AttachmentConfig {
  /** Where attachments may come from besides the FHIR base. They are asked without credentials. */
  origins: string[];
  /** For one attachment, redirects included. */
  timeoutMs: number;
}

const WHAT = "Fetch of an attachment";
const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** A Binary resource holds its content as base64. */
const MOST_REPLY_BYTES = Math.ceil(LIMITS.attachmentBytes * 1.4);
/** A note's author chooses its URLs, so Longhand's credentials open a Binary for them and nothing else. */
const BINARY_PATH = /^Binary\/[\w.-]+(?:\/_history\/[\w.-]+)?$/;

/** The answers that asking again will not change. Any other failure is thrown, to be retried. */
const LASTING_CAUSES = new Map<number, NotRead>([
  [403, "access-denied"],
  [404, "not-found"],
  [406, "unsupported-type"],
  [410, "not-found"],
]);

function isBinaryOf({ base }: FhirClient, url: URL): boolean {
  return url.href.startsWith(base.href) && BINARY_PATH.test(url.pathname.slice(base.pathname.length));
}

function holdsResource(reply: HttpReply): boolean {
  return /^application\/(?:fhir\+json|json\+fhir|json)\b/i.test(reply.headers.get("content-type") ?? "");
}

/** Fetches from the Binaries of `server`, when there is one, and from the listed origins. */
export function createAttachmentFetcher(config: AttachmentConfig, server?: FhirClient): FetchAttachment {
  const origins = new Set(config.origins.map((origin) => secureUrl(origin, "Each of AttachmentOrigins").origin));

  /** Each hop is judged as if the note itself had named it. */
  async function follow(start: URL, accept: string, signal: AbortSignal): Promise<HttpReply | NotRead> {
    const limits = { signal, maxBytes: MOST_REPLY_BYTES };
    for (let url = start, hops = 0; hops <= MOST_REDIRECTS; hops++) {
      const isSignedIn = server !== undefined && isBinaryOf(server, url);
      if (url.username || url.password || !(isSignedIn || origins.has(url.origin))) return "origin-not-allowed";
      const reply = isSignedIn
        ? await server.request(WHAT, "GET", url.href, { headers: { accept }, ...limits })
        : await exchange(WHAT, { method: "GET", url, headers: {} }, limits);
      if (succeeded(reply)) return reply;
      // A file store also answers 400 or 401 to a link that has expired.
      if (!isSignedIn && [400, 401].includes(reply.status)) return "access-denied";
      const cause = LASTING_CAUSES.get(reply.status);
      if (cause) return cause;
      const location = reply.headers.get("location") ?? "";
      if (!REDIRECTS.has(reply.status) || !URL.canParse(location, url.href)) throw refusal(WHAT, reply);
      url = new URL(location, url);
    }
    return "not-fetched";
  }

  return async (address: string, statedType: string | undefined): Promise<FetchedAttachment | NotRead> => {
    const relative = address.replace(/^\/(?=Binary\/)/, "");
    if (!URL.canParse(relative, server?.base.href)) return "not-fetched";
    const url = new URL(relative, server?.base);
    if (!/^https?:$/.test(url.protocol)) return "not-fetched";
    const signal = AbortSignal.timeout(config.timeoutMs);
    // The resource is asked for first, because only it shows how the Binary is guarded.
    let reply = await follow(url, FHIR_JSON, signal);
    let guard: Guard = {};
    if (server && isBinaryOf(server, url) && typeof reply !== "string" && reply.body && holdsResource(reply)) {
      const binary = objectOf(resourceIn(WHAT, reply).resource);
      const content = binary.resourceType === "Binary" ? binaryContent(binary) : "wrong-type";
      if (content !== "no-content") return content;
      // Medplum keeps a Binary's content outside the resource.
      guard = guardOf(binary);
      reply = await follow(url, /^[\w.+-]+\/[\w.+-]+/.exec(statedType ?? "")?.[0] ?? "*/*", signal);
    }
    if (typeof reply === "string") return reply;
    if (!reply.body) return "too-large";
    return {
      bytes: reply.body,
      contentType: reply.headers.get("content-type") ?? undefined,
      securityLabels: guard.securityLabels,
      // https://hl7.org/fhir/R4/binary.html#rest
      securityContext: guard.securityContext ?? reply.headers.get("x-security-context") ?? undefined,
    };
  };
}
