import { type FhirObject, listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import type { Patch } from "../../documents/fhir/patch.ts";
import { parseJsonResource, type ResourceSource } from "../../documents/fhir/source.ts";
import { uuidOf } from "../../io/digest.ts";
import { InputError } from "../../io/input-error.ts";
import { inMegabytes, LIMITS } from "../../io/limits.ts";
import { decodeUtf8 } from "../../io/text.ts";
import { type Authorizer, createAuthorizer } from "./auth.ts";
import { exchange, type HttpLimits, type HttpReply, type HttpRequest, refusal, succeeded } from "./http.ts";
import { toJsonPatch } from "./json-patch.ts";
import { Quota } from "./quota.ts";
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

export type WriteMethod = "PATCH" | "PUT";

interface RequestOptions extends Partial<HttpLimits> {
  headers?: Record<string, string>;
  body?: string;
}

export function versionOf(resource: object): string | undefined {
  return stringOf(objectOf((resource as FhirObject).meta).versionId);
}

/** One FHIR server. Every failure is a ServerError, and retrying is left to the caller's queue. */
export class FhirClient {
  /** Ends in a slash. */
  readonly base: URL;
  readonly quota: Quota = new Quota();
  readonly #createdMeta: FhirObject;
  readonly #authorize: Authorizer;
  readonly #timeoutMs: number;
  readonly #isHealthLake: boolean;

  constructor(config: ServerConfig, readSecret: SecretReader) {
    this.base = secureUrl(config.baseUrl.replace(/\/*$/, "/"), "FhirBaseUrl");
    this.#authorize = createAuthorizer(config, readSecret);
    this.#createdMeta = config.createdMeta ?? {};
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
    const first = await send(false);
    const reply = first.status === 401 ? await send(true) : first;
    this.quota.observe(reply.headers);
    return reply;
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

  /** Sends a JSON Patch or a whole resource under If-Match. Returns the new version, unless the reply omits it. */
  async update(
    method: WriteMethod,
    reference: string,
    version: string | undefined,
    body: string,
  ): Promise<FhirObject | undefined> {
    const what = `${method === "PUT" ? "Update" : "Patch"} of ${reference}`;
    const headers = {
      "content-type": method === "PUT" ? FHIR_JSON : "application/json-patch+json",
      prefer: "return=representation",
      ...(version !== undefined && { "if-match": `W/"${version}"` }),
    };
    const reply = await this.request(what, method, reference, { headers, body });
    if (!succeeded(reply)) throw refusal(what, reply);
    const written = reply.body?.length ? resourceIn(what, reply).resource : undefined;
    return written && reference.startsWith(`${written.resourceType}/`) ? objectOf(written) : undefined;
  }

  /** Changes the version that was read and no other, by a method that write-guard.ts has found safe. */
  async write(stored: StoredResource, patch: Patch, method: WriteMethod): Promise<FhirObject | undefined> {
    const { reference, version, resource } = stored;
    if (method === "PUT") {
      if (isPartial(resource)) throw new ServerError(`Update of ${reference}: the server shows only a part of it`, 422);
      return this.update(method, reference, version, stored.print(patch));
    }
    // A second guard, should the server's handling of If-Match change after it was tested.
    const test = versionOf(resource) ? [{ op: "test", path: "/meta/versionId", value: version }] : [];
    return this.update(method, reference, version, JSON.stringify([...test, ...toJsonPatch(patch)]));
  }

  /** Succeeds when it is gone already. */
  async delete(reference: string): Promise<void> {
    const what = `Delete of ${reference}`;
    const reply = await this.request(what, "DELETE", reference);
    if (!succeeded(reply) && reply.status !== 404 && reply.status !== 410) throw refusal(what, reply);
  }

  /** HAPI keeps a tag that an update leaves out: https://hl7.org/fhir/R4/resource-operation-meta-delete.html */
  async deleteTags(reference: string, tag: object[]): Promise<void> {
    const what = `$meta-delete of ${reference}`;
    const reply = await this.request(what, "POST", `${reference}/$meta-delete`, {
      headers: { "content-type": FHIR_JSON },
      body: JSON.stringify({ resourceType: "Parameters", parameter: [{ name: "meta", valueMeta: { tag } }] }),
    });
    if (!succeeded(reply)) throw refusal(what, reply);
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

  /** Adds the `meta` that the site has set. A label that comes from the note stands in for the site's of its system. */
  withRequiredMeta(resource: FhirObject): FhirObject {
    const [own, required] = [objectOf(resource.meta), this.#createdMeta];
    const joined = (name: string): FhirObject[] | undefined => {
      const items = listOf(own[name]);
      const added = listOf(required[name]).filter(({ system }) => !items.some((item) => item.system === system));
      return items.length + added.length > 0 ? [...items, ...added] : undefined;
    };
    return { ...resource, meta: { ...required, ...own, security: joined("security"), tag: joined("tag") } };
  }

  /**
   * Returns the new resource's `Type/id`, if the server made one and names it. With `unlessFound`, it is a conditional
   * create (https://hl7.org/fhir/R4/http.html#ccreate), and `occasion` tells a new one from a repeat.
   */
  async create(
    resource: FhirObject,
    unlessFound?: URLSearchParams,
    occasion: string = "",
  ): Promise<string | undefined> {
    const type = String(resource.resourceType);
    const what = `Create of a ${type}`;
    const headers: Record<string, string> = { "content-type": FHIR_JSON, prefer: "return=representation" };
    if (unlessFound) headers["if-none-exist"] = `${unlessFound}`;
    // HealthLake's search lags behind its writes, so it is given a key too, and answers 409 to one that it has seen.
    if (unlessFound && this.#isHealthLake) headers["x-amz-fhir-idempotency-key"] = uuidOf(unlessFound + occasion);
    const body = JSON.stringify(this.withRequiredMeta(resource));
    const reply = await this.request(what, "POST", type, { headers, body });
    // 200 says that one exists already, and 412 that several do.
    if (unlessFound && [200, 412, this.#isHealthLake && 409].includes(reply.status)) return undefined;
    if (!succeeded(reply)) throw refusal(what, reply);
    const located = new RegExp(`(?:^|/)${type}/([\\w.-]+)`).exec(reply.headers.get("location") ?? "")?.[1];
    const id = located ?? (reply.body?.length ? resourceIn(what, reply).resource.id : undefined);
    return id && `${type}/${id}`;
  }
}

/** To put back a resource from which the server has left something out would delete that. */
function isPartial({ meta }: { meta?: unknown }): boolean {
  const marks = [...listOf(objectOf(meta).tag), ...listOf(objectOf(meta).security)];
  return marks.some(({ code }) => ["SUBSETTED", "REDACTED", "MASKED", "ABSTRED"].includes(String(code)));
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
