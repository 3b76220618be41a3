import { type FhirObject, listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { parseJsonResource, type ResourceSource } from "../../documents/fhir/source.ts";
import { digestOf } from "../../io/digest.ts";
import { InputError } from "../../io/input-error.ts";
import { inMegabytes, LIMITS } from "../../io/limits.ts";
import { decodeUtf8 } from "../../io/text.ts";
import { type Authorizer, createAuthorizer } from "./auth.ts";
import { exchange, type HttpLimits, type HttpReply, type HttpRequest, refusal, succeeded } from "./http.ts";
import type { Operation } from "./json-patch.ts";
import { type SecretReader, type ServerConfig, secureUrl } from "./server-config.ts";
import { asServerError, ServerError } from "./server-error.ts";

export const FHIR_JSON = "application/fhir+json";

/** A resource as the server holds it now. */
export interface StoredResource extends ResourceSource {
  /** `DocumentReference/123` */
  reference: string;
  /** Absent on a server that keeps no versions. */
  version?: string;
}

interface RequestOptions extends Partial<HttpLimits> {
  headers?: Record<string, string>;
  body?: string;
}

export function versionOf(resource: object): string | undefined {
  return stringOf(objectOf((resource as FhirObject).meta).versionId);
}

/** The same for the same text, in the shape of a version 4 UUID. */
function uuidOf(text: string): string {
  return digestOf(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

/** One FHIR server. Every failure is a ServerError, and retrying is left to the caller's queue. */
export class FhirClient {
  /** Ends in a slash. */
  readonly base: URL;
  readonly #authorize: Authorizer;
  readonly #timeoutMs: number;
  readonly #isHealthLake: boolean;

  constructor(config: ServerConfig, readSecret: SecretReader) {
    this.base = secureUrl(config.baseUrl.replace(/\/*$/, "/"), "FhirBaseUrl");
    this.#authorize = createAuthorizer(config, readSecret);
    this.#timeoutMs = config.timeoutMs;
    this.#isHealthLake = config.auth === "sigv4";
  }

  /** Sends one signed-in request and returns any answer. `what` names it in errors; `path` is relative to the base. */
  async request(what: string, method: string, path: string, options: RequestOptions = {}): Promise<HttpReply> {
    const url = new URL(path, this.base);
    if (url.origin !== this.base.origin) throw new ServerError(`${what}: the URL is not on the FHIR server's origin`);
    const { body, signal = AbortSignal.timeout(this.#timeoutMs), maxBytes = LIMITS.documentBytes } = options;
    const request: HttpRequest = { method, url, body, headers: { accept: FHIR_JSON, ...options.headers } };
    const send = async (renew: boolean): Promise<HttpReply> => {
      const proof = await this.#authorize(request, renew).catch(asServerError);
      return exchange(what, { ...request, headers: { ...request.headers, ...proof } }, { signal, maxBytes });
    };
    const reply = await send(false);
    return reply.status === 401 ? send(true) : reply;
  }

  async read(reference: string): Promise<StoredResource | "deleted" | "not-found"> {
    const what = `Read of ${reference}`;
    const reply = await this.request(what, "GET", reference, { headers: { "cache-control": "no-cache" } });
    if (reply.status === 410) return "deleted";
    if (reply.status === 404) return "not-found";
    const source = resourceIn(what, reply);
    const { resourceType, id } = source.resource;
    if (`${resourceType}/${id}` !== reference) throw new ServerError(`${what}: the server sent another resource`);
    const version = versionOf(source.resource) ?? /"(.+)"/.exec(reply.headers.get("etag") ?? "")?.[1];
    return { ...source, reference, version };
  }

  /** Patches the version that was read and no other. Returns the new version, or undefined if the reply omits it. */
  async patch({ reference, version, resource }: StoredResource, changes: Operation[]): Promise<FhirObject | undefined> {
    const what = `Patch of ${reference}`;
    // Medplum 4 ignores If-Match on PATCH, and obeys a test.
    const test = versionOf(resource) ? [{ op: "test", path: "/meta/versionId", value: version }] : [];
    const reply = await this.request(what, "PATCH", reference, {
      headers: {
        "content-type": "application/json-patch+json",
        "if-match": `W/"${version}"`,
        prefer: "return=representation",
      },
      body: JSON.stringify([...test, ...changes]),
    });
    if (!succeeded(reply)) throw refusal(what, reply);
    const written = reply.body?.length ? resourceIn(what, reply).resource : undefined;
    return written?.resourceType === resource.resourceType ? objectOf(written) : undefined;
  }

  /** The last hundred versions, newest first. Empty when the server keeps none. */
  async history(reference: string): Promise<FhirObject[]> {
    const what = `History of ${reference}`;
    const reply = await this.request(what, "GET", `${reference}/_history?_count=100`);
    if ([400, 404, 405, 410, 501].includes(reply.status)) return [];
    return listOf(objectOf(resourceIn(what, reply).resource).entry).map((entry) => objectOf(entry.resource));
  }

  /** The version that replaced the given one. Undefined when the server's history does not show it. */
  async successor(reference: string, version: string): Promise<FhirObject | undefined> {
    const newestFirst = await this.history(reference);
    return newestFirst[newestFirst.findIndex((resource) => versionOf(resource) === version) - 1];
  }

  /** A conditional create: https://hl7.org/fhir/R4/http.html#ccreate */
  async createUnlessFound(resource: { resourceType: string }, search: URLSearchParams): Promise<void> {
    const what = `Create of a ${resource.resourceType}`;
    const headers: Record<string, string> = { "content-type": FHIR_JSON, "if-none-exist": `${search}` };
    // HealthLake's search lags behind its writes, so it is given a key too, and answers 409 to one that it has seen.
    if (this.#isHealthLake) headers["x-amz-fhir-idempotency-key"] = uuidOf(`${search}`);
    const reply = await this.request(what, "POST", resource.resourceType, { headers, body: JSON.stringify(resource) });
    // 412 says that several exist already.
    const exists = reply.status === 412 || (this.#isHealthLake && reply.status === 409);
    if (!succeeded(reply) && !exists) throw refusal(what, reply);
  }
}

/** The resource in a successful reply. Anything else, such as a proxy's sign-in page, is a ServerError. */
export function resourceIn(what: string, reply: HttpReply): ResourceSource {
  if (!succeeded(reply)) throw refusal(what, reply);
  try {
    if (!reply.body) throw new InputError(`${what}: larger than ${inMegabytes(LIMITS.documentBytes)}`);
    return parseJsonResource(decodeUtf8(reply.body, what).replace(/^\ufeff/, ""), what);
  } catch (error) {
    return asServerError(error);
  }
}
