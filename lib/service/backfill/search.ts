import { type FhirObject, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import type { FhirClient } from "../server/client.ts";
import { type Matches, readMatches, SearchRefused } from "../server/search-page.ts";
import { ServerError } from "../server/server-error.ts";

/** The most that HealthLake gives. */
const PAGE_SIZE = 100;
/** A change this recent may have come after the server chose the page's order, so it says nothing of position. */
const SETTLING_MS = 60_000;
/** How often a run of linked pages is read in search of notes that an edit pushed from one page to the one before. */
const MOST_PASSES = 3;
/** A server may compare `_lastUpdated` more coarsely than it shows it, but not by days. */
const COARSEST_MS = 86_400_000;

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
  /** Set once the server has shown that it sorts: where the search began. */
  sortedSince?: number;
  /** The server does not sort, so only its links lead on. `from` and `seen` then stay as they are. */
  isUnsorted?: true;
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

export function cursorAt(time: number): Cursor {
  return { from: time - (time % 1000), seen: [] };
}

function lastUpdatedOf(resource: FhirObject): number {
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

/** Throws unless the server has kept to `_lastUpdated`. */
function assertFiltered({ resources }: Matches, type: string, from: number): void {
  for (const time of resources.map(lastUpdatedOf)) {
    if (Number.isNaN(time)) throw new SearchRefused(type, "a match has no meta.lastUpdated");
    if (time < from - COARSEST_MS) throw new SearchRefused(type, "the server ignores _lastUpdated");
  }
}

/** The latest second that the page proves the search to have reached. Undefined if the page is out of order. */
function reachedBy({ resources }: Matches, from: number, settledBefore: number): number | undefined {
  let reached = Number.NEGATIVE_INFINITY;
  for (const resource of resources) {
    const time = cursorAt(lastUpdatedOf(resource)).from;
    if (time >= settledBefore) continue;
    if (!(time >= reached)) return undefined;
    reached = time;
  }
  return Math.max(from, reached);
}

const since = (from: number): Record<string, string> => ({ _lastUpdated: `ge${new Date(from).toISOString()}` });

/** Whether a server that refuses this might take a plainer search. */
function mayBeTheParameters(error: unknown): boolean {
  return error instanceof SearchRefused && [400, 422, 501].includes(error.status ?? 0);
}

/** A page can be in order by chance, and to move past it would then skip notes. So the order is asked for both ways. */
async function sorts(server: FhirClient, search: Search, from: number, reached: number): Promise<boolean> {
  const first = async (_sort: string): Promise<FhirObject> => {
    const page = await readMatches(server, search.type, searchPath(search, { ...since(from), _sort, _count: "1" }));
    return objectOf(page?.resources[0]);
  };
  try {
    const [oldest, newest] = [await first("_lastUpdated"), await first("-_lastUpdated")];
    return newest.id !== oldest.id && lastUpdatedOf(newest) >= Math.max(reached, lastUpdatedOf(oldest));
  } catch (error) {
    if (mayBeTheParameters(error)) return false;
    throw error;
  }
}

function pathOf(search: Search, { from, chain, isUnsorted, pageSize = PAGE_SIZE }: Cursor): string {
  const order = isUnsorted ? from > 0 && since(from) : { ...since(from), _sort: "_lastUpdated" };
  return chain?.link ?? searchPath(search, { ...order, _count: `${pageSize}` });
}

/** Reads the cursor's page, or gives the cursor with which to try again. */
async function readPage(server: FhirClient, search: Search, cursor: Cursor): Promise<Matches | Cursor> {
  const { type } = search;
  const { chain, pageSize = PAGE_SIZE } = cursor;
  let page: Matches | undefined;
  try {
    page = await readMatches(server, type, pathOf(search, cursor));
  } catch (error) {
    if (!chain?.link && !cursor.isUnsorted && mayBeTheParameters(error)) return unsorted(cursor);
    // Links expire, as when a run is resumed.
    const isDead = error instanceof SearchRefused || (error instanceof ServerError && error.status === 410);
    if (!chain?.link || !isDead || chain.pass > MOST_PASSES) throw error;
    return { ...cursor, chain: { ...chain, link: undefined, pass: chain.pass + 1 } };
  }
  if (!page && pageSize === 1) throw new SearchRefused(type, "one match is too large to read");
  if (!page) return { ...cursor, pageSize: Math.ceil(pageSize / 10), chain: undefined };
  if (page.link !== undefined && page.link === chain?.link) throw new SearchRefused(type, "a page links to itself");
  if (cursor.from > 0) assertFiltered(page, type, cursor.from);
  return page;
}

/** Starts again along the server's own links. */
export function unsorted({ from, sortedSince = from, seen, pageSize }: Cursor): Cursor {
  return { from: sortedSince, seen, pageSize, isUnsorted: true };
}

/** The next resources, in the order of change if the server has one. A page may be empty and not be the last. */
export async function nextPage(server: FhirClient, search: Search, cursor: Cursor): Promise<Page> {
  const page = await readPage(server, search, cursor);
  if (!("resources" in page)) return { resources: [], next: page, answeredAt: Date.now() };
  const { link, answeredAt } = page;
  const { from, chain, pageSize } = cursor;
  const settledBefore = chain?.link ? chain.settledBefore : answeredAt - SETTLING_MS;
  const seen = new Set(cursor.seen);
  const resources = page.resources.filter((resource) => {
    const key = versionKey(resource);
    return !(timeOfKey(key) < from) && !seen.has(key) && seen.add(key);
  });
  const pass = chain?.pass ?? 1;
  const foundMore = resources.length > 0 || chain?.foundMore === true;
  const linked = { link, settledBefore, pass, foundMore };
  if (cursor.isUnsorted) return { resources, next: link ? { ...cursor, chain: linked } : undefined, answeredAt };

  const kept = { from, seen: [...seen], pageSize, sortedSince: cursor.sortedSince };
  const reached = reachedBy(page, from, settledBefore);
  let next: Cursor | undefined;
  if (link !== undefined && reached === undefined) next = unsorted(kept);
  else if (link !== undefined && reached === from) next = { ...kept, chain: linked };
  else if (chain?.link && foundMore && pass < MOST_PASSES) {
    next = { ...kept, chain: { settledBefore, pass: pass + 1, foundMore: false } };
  } else if (link !== undefined && reached !== undefined) {
    const sortedSince = kept.sortedSince ?? ((await sorts(server, search, from, reached)) ? from : undefined);
    const recent = kept.seen.filter((key) => timeOfKey(key) >= reached);
    next = sortedSince === undefined ? unsorted(kept) : { from: reached, seen: recent, sortedSince };
  }
  return { resources, next, answeredAt };
}
