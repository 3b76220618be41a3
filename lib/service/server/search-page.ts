import { type FhirObject, listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { InputError } from "../../io/input-error.ts";
import { type FhirClient, resourceIn } from "./client.ts";
import { ServerError } from "./server-error.ts";

const REFUSALS = new Set([400, 403, 404, 405, 422, 501]);

/** The server will not answer this search, however often it is asked. */
export class SearchRefused extends InputError {
  /** Absent when the server answered, and its answer cannot be used. */
  readonly status?: number;

  constructor(type: string, cause: string | number) {
    super(`Search of ${type}: ${typeof cause === "number" ? `HTTP ${cause}` : cause}`);
    if (typeof cause === "number") this.status = cause;
  }
}

export interface Matches {
  resources: FhirObject[];
  /** To the next page. */
  link?: string;
  /** When the server answered, by its own clock if it tells. */
  answeredAt: number;
}

/** A server behind a proxy links to its inner address. The token must not go there, so only the query is taken. */
function onOwnOrigin(link: string, { base }: FhirClient, type: string): string {
  if (!URL.canParse(link, base.href)) throw new SearchRefused(type, "a paging link is not a URL");
  const url = new URL(link, base);
  if (url.origin === base.origin) return url.href;
  if (url.search === "") throw new SearchRefused(type, "a paging link leads to another origin");
  const path = url.pathname.replace(/\/$/, "").endsWith(`/${type}`) ? base.href + type : base.href.slice(0, -1);
  return path + url.search;
}

/** One page of a search: the matches, without what the server adds. Undefined if the reply is too large to hold. */
export async function readMatches(server: FhirClient, type: string, path: string): Promise<Matches | undefined> {
  const what = `Search of ${type}`;
  // Otherwise a server may ignore parameters that it lacks, and HAPI repeats its last answer for a minute.
  const headers = { prefer: "handling=strict", "cache-control": "no-cache" };
  const reply = await server.request(what, "GET", path, { headers });
  if (REFUSALS.has(reply.status)) throw new SearchRefused(type, reply.status);
  if (!reply.body) return undefined;
  const bundle = objectOf(resourceIn(what, reply).resource);
  if (bundle.resourceType !== "Bundle") throw new ServerError(`${what}: the reply is not a Bundle`);
  const resources = listOf(bundle.entry).map(({ resource }) => objectOf(resource));
  const link = stringOf(listOf(bundle.link).find(({ relation }) => relation === "next")?.url);
  return {
    resources: resources.filter(({ resourceType }) => resourceType === type),
    link: link && onOwnOrigin(link, server, type),
    answeredAt: Date.parse(reply.headers.get("date") ?? "") || Date.now(),
  };
}
