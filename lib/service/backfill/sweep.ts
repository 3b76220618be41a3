import { isOwnResource } from "../../documents/fhir/companion.ts";
import { unchangedSince } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import { SearchRefused } from "../server/search-page.ts";
import { noteMessage } from "../stack/jobs.ts";
import { sweepKey } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { type Cursor, cursorAt, nextPage, timeOfKey, versionKey } from "./search.ts";
import { needsLook } from "./selection.ts";

/** For all types together. It is under the function's time-out, and under the default time between sweeps. */
const SWEEP_MS = 150_000;

/** How far the sweep of one type has come. */
export interface Checkpoint {
  server: string;
  /** The next sweep starts here. It trails the clock, as a change can become visible well after its time stamp. */
  from: number;
  /** The versions since `from` that are in the queue already. */
  queued: string[];
  /** Set when a sweep ran out of time or failed: where it stood, and what `from` becomes when it ends. */
  unfinished?: { cursor: Cursor; horizon: number };
  /** Why the server refused the last sweep. */
  refusal?: string;
}

async function sweepType(type: string, services: Services, deadline: number): Promise<number> {
  const { clock, config } = services;
  const [server, store, queue] = await Promise.all([services.server(), services.notes(), services.queue()]);
  const overlapMs = config.sweep.overlapMinutes * 60_000;
  const startedAt = clock.now();
  const stored = await readRecord<Checkpoint>(store, sweepKey(type));
  // Older notes are the backfill's.
  const first: Checkpoint = { server: server.base.href, from: startedAt - overlapMs, queued: [] };
  const checkpoint = stored?.value.server === first.server ? stored.value : first;
  const queued = new Set(checkpoint.queued);
  let cursor: Cursor | undefined = checkpoint.unfinished?.cursor ?? cursorAt(checkpoint.from);
  let horizon = checkpoint.unfinished?.horizon ?? startedAt - overlapMs;
  let count = 0;
  let { refusal } = checkpoint;
  try {
    do {
      const page = await nextPage(server, { type }, cursor);
      if (page.next === undefined || page.resources.length > 0) refusal = undefined;
      // If the server's clock is behind, so are its time stamps.
      horizon = Math.min(horizon, page.answeredAt - overlapMs);
      const changed = page.resources.filter((resource) => !queued.has(versionKey(resource)));
      const notes = changed.filter(
        (resource) => type === "Bundle" || (needsLook(resource) && !isOwnResource(resource)),
      );
      await queue.send(notes.map(({ id }) => noteMessage({ reference: `${type}/${id}` })));
      for (const note of notes) queued.add(versionKey(note));
      count += notes.length;
      // What changed since this sweep began is the next one's, or on a busy server this one might never end.
      cursor = page.next && page.next.from <= horizon + overlapMs ? page.next : undefined;
    } while (cursor && clock.now() < deadline);
  } catch (error) {
    if (!(error instanceof SearchRefused)) throw error;
    // It is told once. Later sweeps still ask, and catch up if the server relents.
    if (refusal === undefined) services.report("SweepRefused", { type, cause: error.message });
    refusal = error.message;
  } finally {
    const from = cursor ? checkpoint.from : horizon;
    const next: Checkpoint = {
      server: checkpoint.server,
      from,
      queued: [...queued].filter((key) => timeOfKey(key) >= cursorAt(horizon).from),
      unfinished: cursor && refusal === undefined ? { cursor, horizon } : undefined,
      refusal,
    };
    await store.put(sweepKey(type), recordText(next), unchangedSince(stored));
  }
  return count;
}

/** Queues each note that changed since the last sweep, for the worker. Returns how many there were of each type. */
export async function sweep(services: Services): Promise<Record<string, number>> {
  const { clock, config, report } = services;
  // The checkpoint keeps for as long as a pause lasts, and messages do not.
  if (config.writeBack.mode === "paused") return {};
  const deadline = clock.now() + SWEEP_MS;
  const queued: Record<string, number> = {};
  const sweeps = config.sweep.types.map(async (type) => {
    queued[type] = await sweepType(type, services, deadline);
  });
  // One type that fails must not cut the others short.
  await Promise.allSettled(sweeps);
  await Promise.all(sweeps);
  report("Sweeps", queued);
  return queued;
}
