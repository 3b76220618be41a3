import type { FhirTestServer, Reply, SeenRequest } from "./fhir-server.ts";

/**
 * Answers a test server's searches by `_lastUpdated`, and its conditional creates, from an index: the router's own take
 * seconds among thousands of notes. It pages by offset, and a test may set when each note seems to have changed.
 */
export class SearchIndex {
  /** The time of the next change, when it is not now. */
  stamp: number | undefined;
  /** The clock that replies show. */
  now = () => Date.now();
  /** Notes whose change has its time stamp, but is not yet committed. */
  readonly uncommitted = new Set<string>();
  /** What paging links start with. */
  linkBase: string;
  /** Sees each request before the index does. */
  fault: FhirTestServer["fault"] = () => undefined;
  readonly provenances = new Map<string, { target: { reference: string }[] }>();
  readonly #server: FhirTestServer;
  readonly #resources = new Map();

  constructor(server: FhirTestServer) {
    this.#server = server;
    this.linkBase = server.baseUrl;
    server.onChange = (reference, resource) => {
      if (resource) this.#resources.set(reference, { reference, resource, time: this.stamp ?? this.now() });
      else this.#resources.delete(reference);
    };
    server.fault = async (request) => (await this.fault(request)) ?? this.#answer(request);
  }

  /** Saves notes as if each had last changed at the given time. */
  async save(notes: { resourceType: string; id: string }[], timeOf: (index: number) => number) {
    for (const [index, note] of notes.entries()) {
      this.stamp = timeOf(index);
      await this.#server.save(note);
    }
    this.stamp = undefined;
  }

  #answer({ method, path, headers, body }: SeenRequest): Reply | undefined {
    if (method === "POST" && path === "Provenance") {
      this.provenances.set(`${headers["if-none-exist"]}`, JSON.parse(body));
      return { status: 201 };
    }
    const [type, search] = path.split("?");
    const query = new URLSearchParams(search);
    if (!query.get("_sort")?.endsWith("_lastUpdated") || !query.has("_lastUpdated")) return undefined;
    const from = Date.parse(String(query.get("_lastUpdated")).slice("ge".length));
    const matches = [...this.#resources.values()]
      .filter(({ resource, time }) => resource.resourceType === type && time >= from)
      .filter(({ reference }) => !this.uncommitted.has(reference))
      .sort((a, b) => a.time - b.time);
    if (query.get("_sort")?.startsWith("-")) matches.reverse();
    const start = Number(query.get("_offset"));
    const end = start + Number(query.get("_count"));
    query.set("_offset", `${end}`);
    const entry = matches.slice(start, end).map(({ resource, time }) => ({
      resource: { ...resource, meta: { ...resource.meta, lastUpdated: new Date(time).toISOString() } },
    }));
    const link = end < matches.length ? [{ relation: "next", url: `${this.linkBase}/${type}?${query}` }] : [];
    const date = new Date(this.now()).toUTCString();
    return { status: 200, headers: { date }, body: { resourceType: "Bundle", type: "searchset", entry, link } };
  }
}
