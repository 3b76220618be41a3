import { type FhirObject, listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { InputError } from "../../io/input-error.ts";
import { type FhirClient, resourceIn } from "../server/client.ts";
import { ServerError } from "../server/server-error.ts";

/** The most that HealthLake gives. */
const PAGE_SIZE = 100;
/** A change this recent may have come after the server chose the page's order, so it says nothing of position. */
const SETTLING_MS = 60_000;
/** How often a run of linked pages is read in search of notes that an edit pushed from one page to the one before. */
const MOST_PASSES = 3;
/** A server may compare `_lastUpdated` more coarsely than it shows it, but not by days. */
const COARSEST_MS = 86_400_000;
const REFUSALS = new Set([400, 403, 404, 405, 422, 501]);

/**
 * A place among one type's resources in the order of their last change. Each page is a new search from a time, as page
 * numbers shift when notes are edited. Links are followed only while the time cannot move on, as in a large tie.
 */
export interface Cursor {
  /** A whole second, in milliseconds. All that changed earlier has been given. */
  from: number;
  /** What has been given since `from`: `id@lastUpdated`. */
  seen: string[];
  /** Set while links are followed. */
  chain?: { link?: string; settledBefore: number; pass: number; foundMore: boolean };
  pageSize?: number;
}

export interface Search {
  type: string;
  /** Further search parameters. */
  filters?: [name: string, value: string][];
}

interface Page {
  /** Each version is given once. */
  resources: FhirObject[];
  /** Absent after the last page. */
  next?: Cursor;
  /** When the server answered, by its own clock if it tells. */
  answeredAt: number;
}

/** The server will not search this type in the order of change, however often it is asked. */
export class SearchRefused extends InputError {}

export function cursorAt(time: number): Cursor {
  return { from: time - (time % 1000), seen: [] };
}

export function lastUpdatedOf(resource: FhirObject): number {
  return Date.parse(stringOf(objectOf(resource.meta).lastUpdated) ?? "");
}

/** Names one version of a resource within its type. */
export function versionKey(resource: FhirObject): string {
  return `${resource.id}@${lastUpdatedOf(resource)}`;
}

export function timeOfKey(key: string): number {
  return Number(key.slice(key.lastIndexOf("@") + 1));
}

export function searchPath({ type, filters = [] }: Search, more: Record<string, string>): string {
  const documentsOnly = type === "Bundle" ? [["type", "document"] as [string, string]] : [];
  return `${type}?${new URLSearchParams([...documentsOnly, ...filters, ...Object.entries(more)])}`;
}

/** A server behind a proxy links to its inner address. The token must not go there, so only the query is taken. */
function onOwnOrigin(link: string, { base }: FhirClient, type: string): string {
  if (!URL.canParse(link, base.href)) throw new SearchRefused(`Search of ${type}: a paging link is not a URL`);
  const url = new URL(link, base);
  if (url.origin === base.origin) return url.href;
  if (url.search === "") throw new SearchRefused(`Search of ${type}: a paging link leads to another origin`);
  const path = url.pathname.replace(/\/$/, "").endsWith(`/${type}`) ? base.href + type : base.href.slice(0, -1);
  return path + url.search;
}

/** One page of a search: the matches, without what the server adds. Undefined if the reply is too large to hold. */
export async function readMatches(
  server: FhirClient,
  type: string,
  path: string,
): Promise<(Omit<Page, "next"> & { link?: string }) | undefined> {
  const what = `Search of ${type}`;
  // Otherwise a server may ignore parameters that it lacks, and HAPI repeats its last answer for a minute.
  const headers = { prefer: "handling=strict", "cache-control": "no-cache" };
  const reply = await server.request(what, "GET", path, { headers });
  if (REFUSALS.has(reply.status)) throw new SearchRefused(`${what}: HTTP ${reply.status}`);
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

/** The latest second that the page proves the search to have reached. */
function reachedBy(resources: FhirObject[], type: string, from: number, settledBefore: number): number {
  let reached = Number.NEGATIVE_INFINITY;
  for (const resource of resources) {
    const time = cursorAt(lastUpdatedOf(resource)).from;
    if (Number.isNaN(time)) throw new SearchRefused(`Search of ${type}: a match has no meta.lastUpdated`);
    if (time < from - COARSEST_MS) throw new SearchRefused(`Search of ${type}: the server ignores _lastUpdated`);
    if (time >= settledBefore) continue;
    if (time < reached) throw new SearchRefused(`Search of ${type}: the server ignores _sort=_lastUpdated`);
    reached = time;
  }
  return Math.max(from, reached);
}

/** The next resources in the order of change. A page may be empty and not be the last. */
export async function nextPage(server: FhirClient, search: Search, cursor: Cursor): Promise<Page> {
  const { type } = search;
  const { chain, pageSize = PAGE_SIZE } = cursor;
  const again = (changes: Partial<Cursor>): Page => ({
    resources: [],
    next: { ...cursor, ...changes },
    answeredAt: Date.now(),
  });
  const order = { _lastUpdated: `ge${new Date(cursor.from).toISOString()}`, _sort: "_lastUpdated" };
  const path = chain?.link ?? searchPath(search, { ...order, _count: `${pageSize}` });
  let page: Awaited<ReturnType<typeof readMatches>>;
  try {
    page = await readMatches(server, type, path);
  } catch (error) {
    // Links expire, as when a run is resumed.
    const isDead = error instanceof SearchRefused || (error instanceof ServerError && error.status === 410);
    if (!chain?.link || !isDead || chain.pass > MOST_PASSES) throw error;
    return again({ chain: { ...chain, link: undefined, pass: chain.pass + 1 } });
  }
  if (!page && pageSize === 1) throw new SearchRefused(`Search of ${type}: one match is too large to read`);
  if (!page) return again({ pageSize: Math.ceil(pageSize / 10), chain: undefined });

  const { link, answeredAt } = page;
  if (link !== undefined && link === chain?.link) throw new SearchRefused(`Search of ${type}: a page links to itself`);
  const settledBefore = chain?.link ? chain.settledBefore : answeredAt - SETTLING_MS;
  const reached = reachedBy(page.resources, type, cursor.from, settledBefore);
  const seen = new Set(cursor.seen);
  const resources = page.resources.filter((resource) => {
    const key = versionKey(resource);
    return timeOfKey(key) >= cursor.from && !seen.has(key) && seen.add(key);
  });
  const pass = chain?.pass ?? 1;
  const foundMore = resources.length > 0 || chain?.foundMore === true;
  const kept = { from: cursor.from, seen: [...seen], pageSize: cursor.pageSize };
  let next: Cursor | undefined;
  if (link !== undefined && reached === cursor.from)
    next = { ...kept, chain: { link, settledBefore, pass, foundMore } };
  else if (chain?.link && foundMore && pass < MOST_PASSES) {
    next = { ...kept, chain: { settledBefore, pass: pass + 1, foundMore: false } };
  } else if (link !== undefined) next = { from: reached, seen: kept.seen.filter((key) => timeOfKey(key) >= reached) };
  return { resources, next, answeredAt };
}
