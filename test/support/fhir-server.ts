import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { getStatus, indexSearchParameterBundle, indexStructureDefinitionBundle } from "@medplum/core";
import { readJson } from "@medplum/definitions";
import { FhirRouter, MemoryRepository } from "@medplum/fhir-router";
import { type Quirks, type Reply, type SeenRequest, withQuirks } from "./quirks.ts";

export type { Reply, SeenRequest };

/** A reply in the server's place; `hang` never answers; `lose-reply` does the work and then drops the connection. */
export type Fault = Reply | "hang" | "lose-reply" | undefined;

export async function listenOnLoopback(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

let indexed = false;

function indexFhirDefinitions() {
  if (indexed) return;
  indexed = true;
  indexStructureDefinitionBundle(readJson("fhir/r4/profiles-types.json"));
  indexStructureDefinitionBundle(readJson("fhir/r4/profiles-resources.json"));
  indexSearchParameterBundle(readJson("fhir/r4/search-parameters.json"));
}

/**
 * Medplum's router on loopback, with what it lacks: OAuth, paging links, 410 after a delete, and a Subscription.
 * It behaves well unless it is given quirks. Like Medplum, it applies a patch before it looks at If-Match, unless
 * `staleStatus` is set.
 */
export class FhirTestServer {
  readonly requests: SeenRequest[] = [];
  /** Sees every request first. It may also edit a note before the request is served. */
  fault: (request: SeenRequest) => Fault | Promise<Fault> = () => undefined;
  /** Called after each change, as a Subscription would be. */
  onChange: (reference: string, resource: unknown | undefined) => void = () => {};
  /** Called in the gap that a write which ignores If-Match leaves between reading a note and storing it. */
  midWrite: (reference: string) => unknown = () => {};
  /** 409 as on HAPI and HealthLake, or 412. */
  staleStatus: number | undefined;
  /** When set, requests need a token from `tokenUrl`, which is granted to those that this accepts. */
  admits: ((request: SeenRequest) => boolean | Promise<boolean>) | undefined;
  readonly tokens = new Set<string>();
  baseUrl = "";
  tokenUrl = "";
  close = () => {};

  readonly #router = new FhirRouter();
  readonly #repo = new MemoryRepository();
  /** Oldest first. The repository's own history changes order each time it is read. */
  readonly #versions = new Map<string, unknown[]>();
  readonly #deleted = new Set<string>();
  #answer = (request: SeenRequest) => this.#serve(request);
  #turn: Promise<unknown> = Promise.resolve();

  static async start(quirks: Quirks = {}) {
    indexFhirDefinitions();
    const server = new FhirTestServer();
    server.#answer = withQuirks(quirks, server, server.#answer);
    const { origin, close } = await listenOnLoopback(async (request, response) => {
      const body = await text(request).catch(() => undefined);
      if (body === undefined) return;
      const path = (request.url ?? "").replace(/^\/fhir\/?/, "");
      const seen = { method: request.method ?? "", path, headers: request.headers, body };
      server.requests.push(seen);
      const fault = await server.fault(seen);
      if (fault === "hang") return;
      const reply = typeof fault === "object" ? fault : await server.#authorize(seen);
      if (fault === "lose-reply") return void response.destroy();
      response.writeHead(reply.status, { "content-type": "application/fhir+json", ...reply.headers });
      response.end(
        typeof reply.body === "object" && !Buffer.isBuffer(reply.body) ? JSON.stringify(reply.body) : reply.body,
      );
    });
    return Object.assign(server, { baseUrl: `${origin}/fhir`, tokenUrl: `${origin}/token`, close });
  }

  /** What a clinician's system does: no token, no fault, and not counted in `requests`. */
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into any kind of resource
  async call(method: string, path: string, body?: unknown, headers = {}): Promise<any> {
    return (await this.#serve({ method, path, headers, body: JSON.stringify(body) ?? "" })).body;
  }

  save(resource: { resourceType: string; id: string }) {
    return this.call("PUT", `${resource.resourceType}/${resource.id}`, resource);
  }

  read(reference: string) {
    return this.call("GET", reference);
  }

  // biome-ignore lint/suspicious/noExplicitAny: as above
  versions(reference: string): any[] {
    return this.#versions.get(reference) ?? [];
  }

  async #authorize(request: SeenRequest): Promise<Reply> {
    if (request.path === "/token") {
      if (!(await this.admits?.(request))) return { status: 401, body: { error: "invalid_client" } };
      const token = crypto.randomUUID();
      this.tokens.add(token);
      return { status: 200, body: { access_token: token, token_type: "Bearer", expires_in: 3600 } };
    }
    const token = request.headers.authorization?.replace("Bearer ", "") ?? "";
    return this.admits && !this.tokens.has(token) ? { status: 401 } : this.#answer(request);
  }

  /** One request at a time, as a database's transactions would have it. */
  #serve(request: SeenRequest): Promise<Reply> {
    const reply = this.#turn.then(() => this.#route(request));
    this.#turn = reply;
    return reply;
  }

  async #route({ method, path, headers, body }: SeenRequest): Promise<Reply> {
    const url = new URL(`${this.baseUrl}/${path}`);
    const [type, id, part, version] = path.split("?")[0].split("/");
    const reference = `${type}/${id}`;
    const versions = this.versions(reference);
    if (method !== "PUT" && !part && this.#deleted.has(reference)) return { status: 410 };
    if (part === "_history" && !version) {
      const entry = versions.map((resource) => ({ resource })).reverse();
      return { status: 200, body: { resourceType: "Bundle", type: "history", entry } };
    }
    if (method === "PATCH" && this.staleStatus && headers["if-match"] !== `W/"${versions.at(-1)?.meta.versionId}"`) {
      return { status: this.staleStatus };
    }
    const isSearch = method === "GET" && !id;
    if (isSearch && !url.searchParams.has("_count")) url.searchParams.set("_count", "20");
    const [outcome, resource] = await this.#router.handleRequest(
      {
        method: method as "GET",
        url: isSearch ? type + url.search : path,
        pathname: "",
        params: {},
        query: {},
        headers,
        body: body ? JSON.parse(body) : undefined,
      },
      this.#repo,
    );
    const status = getStatus(outcome);
    if (isSearch && resource?.resourceType === "Bundle") {
      const next = Number(url.searchParams.get("_offset")) + Number(url.searchParams.get("_count"));
      url.searchParams.set("_offset", `${next}`);
      if (next < (resource.total ?? 0) && resource.entry) resource.link = [{ relation: "next", url: url.href }];
    } else if (method === "DELETE" && status < 300) {
      this.#deleted.add(reference);
      this.onChange(reference, undefined);
    } else if (resource?.id && (method === "PUT" || method === "PATCH" || status === 201)) {
      const changed = `${resource.resourceType}/${resource.id}`;
      this.#deleted.delete(changed);
      this.#versions.set(changed, [...this.versions(changed), structuredClone(resource)]);
      this.onChange(changed, resource);
    }
    const versionId = resource?.meta?.versionId;
    return { status, headers: versionId ? { etag: `W/"${versionId}"` } : {}, body: resource ?? outcome };
  }
}
