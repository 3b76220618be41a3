import type { FetchAttachment } from "../../documents/fhir/attachment.ts";
import { type FhirObject, objectOf } from "../../documents/fhir/elements.ts";
import { findNotes, isEnteredInError, typeNamesOf } from "../../documents/fhir/notes.ts";
import { type EnrichOptions, type EnrichResult, enrichResource } from "../../documents/notes/enrich.ts";
import { InputError } from "../../io/input-error.ts";
import type { StoredResource } from "../server/client.ts";
import type { NoteEvent } from "../server/notifications.ts";
import { ServerError } from "../server/server-error.ts";
import type { WriteBackConfig } from "../stack/config.ts";
import { REMOVED_NOTES } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import type { Metric } from "../stack/telemetry.ts";
import { isSameContent, keepCopies, trainingCopy } from "./note-copies.ts";
import { removeNote } from "./note-removal.ts";
import { readingOptions } from "./reading.ts";
import { NoteWriter, type WriteResult } from "./write-back.ts";

/** How often a note that keeps changing is read before it goes back to the queue. */
const MOST_READS = 6;

/** What became of a note, as the metric that counts it. */
export type NoteResult = Extract<
  Metric,
  "NotesWritten" | "NotesToOutbox" | "NotesUnchanged" | "NotesRemoved" | "NotesNotFound" | "WritesNotKept"
>;

interface NoteJobOptions {
  /** The event may have outrun the note or its Binary, so what is missing is thrown, to be tried again. */
  mayBeEarly?: boolean;
}

function isRetracted(resource: object): boolean {
  const [note] = findNotes(resource);
  return note !== undefined && isEnteredInError(note.resource);
}

function isWrittenBack(note: FhirObject, { mode, types, statuses }: WriteBackConfig): boolean {
  if (mode !== "on" || note.resourceType === "Bundle") return false;
  const admits = (allowed: string[], own: unknown[]): boolean =>
    allowed.length === 0 || own.some((value) => allowed.includes(String(value).toLowerCase()));
  return admits(types, typeNamesOf(note)) && admits(statuses, [note.status, note.docStatus]);
}

/** A new model's name alone is not worth a new version. Nor is the tag: a server that ignores it would be written to for ever. */
function needsWrite({ patch, notes }: EnrichResult<object>): boolean {
  const own = notes.filter(({ place }) => !place.includes(".contained"));
  return patch.extension !== undefined && own.every(({ annotationsChanged }) => annotationsChanged);
}

/** One version of a note is enriched and copied from one fetch of each attachment. */
function fetchingOnce(fetchAttachment: FetchAttachment, { mayBeEarly }: NoteJobOptions): FetchAttachment {
  const fetched = new Map<string, Awaited<ReturnType<FetchAttachment>>>();
  return async (url: string, contentType: string | undefined) => {
    const content = fetched.get(url) ?? (await fetchAttachment(url, contentType));
    if (mayBeEarly && (content === "not-found" || content === "access-denied")) {
      throw new ServerError(`Fetch of an attachment: ${content}`);
    }
    fetched.set(url, content);
    return content;
  };
}

async function enrichWhole(resource: object, options: EnrichOptions): Promise<EnrichResult<object>> {
  const result = await enrichResource(resource, options);
  const error = result.problems.find(({ severity }) => severity === "error");
  if (error) throw new InputError(error.message);
  return result;
}

/** Writes the annotations, or the marker alone when the server finds them too large. */
async function writeBack(
  stored: StoredResource,
  options: EnrichOptions,
  writer: NoteWriter,
): Promise<Exclude<WriteResult, "too-large"> | "unchanged"> {
  for (const maxBytes of [options.maxBytes, 0]) {
    const result = await enrichWhole(stored.resource, { ...options, maxBytes });
    if (!needsWrite(result)) return "unchanged";
    const written = await writer.write(stored, result.patch, options.annotator.modelVersion);
    if (written !== "too-large") return written;
  }
  return "not-kept";
}

/** Deals with one version of a note. `copied` says that the bucket now holds something of it, or has let it back in. */
async function enrichVersion(
  stored: StoredResource,
  services: Services,
  options: NoteJobOptions,
): Promise<{ result: NoteResult; copied: boolean } | "stale"> {
  const { config, clock } = services;
  const { reference, resource } = stored;
  const [server, store] = await Promise.all([services.server(), services.notes()]);
  const writer = new NoteWriter(reference, server, store, clock);
  const retracted = isRetracted(resource);
  // Before the journal, so that a server which refuses a Provenance cannot keep a retracted note in the bucket.
  if (retracted) await removeNote(reference, services, resource);
  if (config.writeBack.mode === "on") await writer.settle(stored);
  if (retracted) return { result: "NotesRemoved", copied: false };
  if (config.filesFromServer) await store.delete(REMOVED_NOTES + reference);

  const reading = await readingOptions("server", services);
  reading.fetchAttachment = fetchingOnce(reading.fetchAttachment, options);
  const written = isWrittenBack(objectOf(resource), config.writeBack)
    ? await writeBack(stored, { ...reading, maxBytes: config.writeBack.maxBytes }, writer)
    : undefined;
  if (written === "stale") return written;
  const enriched = written === undefined || written === "not-kept" ? await enrichWhole(resource, reading) : undefined;
  const outbox = enriched?.notes.length ? stored.print(enriched.patch) : undefined;
  const training = config.learnFromNotes ? await trainingCopy(resource, reading) : undefined;
  const isNew = await keepCopies(store, reference, { outbox, training });
  const copied = outbox !== undefined || training !== undefined || config.filesFromServer;
  if (written === "written") return { result: "NotesWritten", copied };
  if (!isNew) return { result: "NotesUnchanged", copied };
  return { result: written === "not-kept" ? "WritesNotKept" : "NotesToOutbox", copied };
}

/**
 * Brings the server's annotations and the bucket's copies in line with the note as it is now. The event says only
 * which note to look at, so events may come twice, late or at the same time.
 */
export async function syncNote(
  event: NoteEvent,
  services: Services,
  options: NoteJobOptions = {},
): Promise<NoteResult> {
  const { reference } = event;
  const server = await services.server();
  let last: { print: string; result: NoteResult } | undefined;
  for (let reads = 0; reads < MOST_READS; reads++) {
    const stored = await server.read(reference);
    if (typeof stored === "string") {
      const isUnexplained = stored === "not-found" && !event.deleted;
      if (isUnexplained && options.mayBeEarly) throw new ServerError(`Read of ${reference}: HTTP 404`, 404);
      // A wrong setting can cause a 404, so it costs only the copies that can be made again.
      await (isUnexplained ? keepCopies(await services.notes(), reference, {}) : removeNote(reference, services));
      return isUnexplained ? "NotesNotFound" : "NotesRemoved";
    }
    if (stored.resource.resourceType === "Bundle" && stored.resource.type !== "document") {
      await keepCopies(await services.notes(), reference, {});
      return "NotesUnchanged";
    }
    const print = stored.print({});
    if (last && isSameContent(last.print, print)) return last.result;
    const done = await enrichVersion(stored, services, options);
    if (done === "stale") continue;
    const result = done.result === "NotesUnchanged" ? (last?.result ?? done.result) : done.result;
    // Another worker may have dealt with a later version, or a delete, before these copies landed. So look again.
    if (!done.copied) return result;
    last = { print, result };
  }
  throw new ServerError(`${reference} kept changing while it was enriched`);
}
