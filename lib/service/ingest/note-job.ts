import type { FetchAttachment } from "../../documents/fhir/attachment.ts";
import { draftStatusOf, isOwnResource } from "../../documents/fhir/companion.ts";
import { type FhirObject, objectOf } from "../../documents/fhir/elements.ts";
import { findNotes, isEnteredInError, isNote, typeNamesOf } from "../../documents/fhir/notes.ts";
import { storedModel } from "../../documents/fhir/stored.ts";
import { stripResource } from "../../documents/fhir/strip.ts";
import type { EnrichOptions, EnrichResult } from "../../documents/notes/enrich.ts";
import type { FhirClient, StoredResource } from "../server/client.ts";
import type { NoteEvent } from "../server/notifications.ts";
import { ServerError } from "../server/server-error.ts";
import type { WriteBackConfig } from "../stack/config.ts";
import { REMOVED_NOTES } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { describeError, type Metric } from "../stack/telemetry.ts";
import { Companion } from "./companions.ts";
import { isSameContent, keepCopies, trainingCopy } from "./note-copies.ts";
import { forgetRestricted, openPartOf, removeNote } from "./note-removal.ts";
import { dropKeptTags } from "./old-tags.ts";
import { enrichWhole, readingOptions } from "./reading.ts";
import { NoteWriter, type NotKept } from "./write-back.ts";

/** How often a note that keeps changing is read before it goes back to the queue. */
const MOST_READS = 6;

/** What became of a note, as the metric that counts it. */
export type NoteResult = Extract<
  Metric,
  "NotesWritten" | "NotesToOutbox" | "NotesUnchanged" | "NotesRemoved" | "NotesNotFound" | "WritesNotKept"
>;

export interface Synced {
  result: NoteResult;
  /** Why the server did not keep it. */
  cause?: string;
}

type Written = "written" | "unchanged" | "stale" | NotKept;

const TOO_LARGE: NotKept = { cause: "The note is past the server's limit for a write, even without annotations" };

interface NoteJobOptions {
  /** An early delivery: a missing note or Binary may be on its way, so it is thrown, as is a Provenance that failed. */
  mayBeEarly?: boolean;
}

function isRetracted(resource: object): boolean {
  const [note] = findNotes(resource);
  return note !== undefined && isEnteredInError(note.resource);
}

function isWrittenBack(note: FhirObject, { types, statuses }: WriteBackConfig): boolean {
  if (note.resourceType === "Bundle") return false;
  const admits = (allowed: string[], own: unknown[]): boolean =>
    allowed.length === 0 || own.some((value) => allowed.includes(String(value).toLowerCase()));
  if (!admits(types, typeNamesOf(note))) return false;
  if (statuses.includes("all")) return true;
  // A write to a draft would make its editor's next save fail, so its status has to be named.
  const draft = draftStatusOf(note);
  return draft ? statuses.includes(draft) : admits(statuses, [note.status, note.docStatus]);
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

/** Writes the annotations, or the marker alone when the server finds them too large. */
async function writeToNote(
  stored: StoredResource,
  options: EnrichOptions,
  writer: NoteWriter,
  server: FhirClient,
): Promise<Written> {
  for (const maxBytes of [options.maxBytes, 0]) {
    const result = await enrichWhole(stored.resource, { ...options, maxBytes });
    const written = needsWrite(result)
      ? await writer.write(stored, result.patch, options.annotator.modelVersion)
      : "unchanged";
    if (written !== "too-large") return (await dropKeptTags(server, stored, objectOf(result.resource))) ?? written;
  }
  return TOO_LARGE;
}

/** Puts the result on the server, in the way that the site has chosen. Undefined for a note that is not written back. */
async function writeBack(
  stored: StoredResource,
  reading: EnrichOptions,
  services: Services,
  writer: NoteWriter,
  isRestricted: boolean,
): Promise<Written | undefined> {
  const { writeBack: config } = services.config;
  const note = objectOf(stored.resource);
  const options = { ...reading, maxBytes: config.maxBytes };
  const isAdmitted = isWrittenBack(note, config);
  // What was written before a restriction has to go, even from a note that is no longer written to.
  const mustLoseWords = isRestricted && storedModel(note) !== undefined;
  if (config.mode === "on" && (isAdmitted || mustLoseWords))
    return writeToNote(stored, options, writer, await services.server());
  if (config.mode !== "companion" || note.resourceType === "Bundle") return undefined;
  const companion = new Companion(stored.reference, await services.server(), await services.notes());
  const written = isAdmitted && isNote(note) ? await companion.keepCurrent(stored, options) : undefined;
  // One that cannot be brought up to date must not go on showing an earlier text, or having an earlier label.
  if (typeof written !== "string") await companion.remove(note);
  return written;
}

async function removeCompanion(reference: string, services: Services, note?: object): Promise<void> {
  if (services.config.writeBack.mode !== "companion") return;
  await new Companion(reference, await services.server(), await services.notes()).remove(objectOf(note));
}

/** Removes all that Longhand holds of a note that was deleted, or whose `retracted` version is given. */
async function removeResults(reference: string, services: Services, retracted?: object): Promise<void> {
  const removals = [removeNote(reference, services, retracted), removeCompanion(reference, services, retracted)];
  // One that fails must not cut the other short.
  await Promise.allSettled(removals);
  await Promise.all(removals);
}

/** The extensions quote a text that was retracted, and that may since have been replaced. */
async function stripRetracted(stored: StoredResource, writer: NoteWriter, server: FhirClient): Promise<Written> {
  const { patch, resource } = stripResource(objectOf(stored.resource));
  const isBare = patch.extension === undefined && patch.contained === undefined;
  const written = isBare
    ? "unchanged"
    : await writer.write(stored, patch, storedModel(objectOf(stored.resource)) ?? "unknown");
  return written === "too-large" ? TOO_LARGE : ((await dropKeptTags(server, stored, resource)) ?? written);
}

/** Deals with one version of a note. `copied` says that something of it is now held apart from it, or is let back in. */
async function enrichVersion(
  stored: StoredResource,
  services: Services,
  writer: NoteWriter,
  options: NoteJobOptions,
  attempt: (removal: Promise<void>) => Promise<void>,
): Promise<(Synced & { copied: boolean }) | "stale"> {
  const { config } = services;
  const { reference, resource } = stored;
  const store = await services.notes();
  const retracted = isRetracted(resource);
  if (retracted) await attempt(removeResults(reference, services, resource));
  if (config.writeBack.mode === "on") await writer.settle(stored);
  if (retracted) {
    const stripped =
      config.writeBack.mode === "on" ? await stripRetracted(stored, writer, await services.server()) : "unchanged";
    if (typeof stripped === "object") return { result: "WritesNotKept", cause: stripped.cause, copied: false };
    return stripped === "stale" ? stripped : { result: "NotesRemoved", copied: false };
  }
  if (config.filesFromServer) await store.delete(REMOVED_NOTES + reference);

  const reading = await readingOptions("server", services);
  reading.fetchAttachment = fetchingOnce(reading.fetchAttachment, options);
  const openPart = await openPartOf(resource, reading);
  if (openPart) await attempt(forgetRestricted(stored, openPart, services));
  const written = await writeBack(stored, reading, services, writer, openPart !== undefined);
  if (written === "stale") return written;
  const enriched = typeof written === "string" ? undefined : await enrichWhole(resource, reading);
  const outbox = enriched?.notes.length ? stored.print(enriched.patch) : undefined;
  const training = config.learnFromNotes ? await trainingCopy(resource, reading) : undefined;
  const isNew = await keepCopies(store, reference, { outbox, training });
  const hasNewCompanion = written === "written" && config.writeBack.mode === "companion";
  const copied = outbox !== undefined || training !== undefined || config.filesFromServer || hasNewCompanion;
  if (written === "written") return { result: "NotesWritten", copied };
  if (!isNew) return { result: "NotesUnchanged", copied };
  if (typeof written === "object") return { result: "WritesNotKept", cause: written.cause, copied };
  return { result: "NotesToOutbox", copied };
}

async function syncVersions(
  event: NoteEvent,
  services: Services,
  writer: NoteWriter,
  options: NoteJobOptions,
): Promise<Synced> {
  const { reference } = event;
  const server = await services.server();
  let last: { print: string; synced: Synced } | undefined;
  for (let reads = 0; reads < MOST_READS; reads++) {
    const stored = await server.read(reference);
    if (typeof stored === "string") {
      const isUnexplained = stored === "not-found" && !event.deleted;
      if (isUnexplained && options.mayBeEarly) throw new ServerError(`Read of ${reference}: HTTP 404`, 404);
      // A wrong setting can cause a 404, so it costs only the copies that can be made again.
      await (isUnexplained ? keepCopies(await services.notes(), reference, {}) : removeResults(reference, services));
      if (isUnexplained) await removeCompanion(reference, services);
      return { result: isUnexplained ? "NotesNotFound" : "NotesRemoved" };
    }
    if (isOwnResource(objectOf(stored.resource))) return { result: "NotesUnchanged" };
    if (stored.resource.resourceType === "Bundle" && stored.resource.type !== "document") {
      await keepCopies(await services.notes(), reference, {});
      return { result: "NotesUnchanged" };
    }
    const print = stored.print({});
    if (last && isSameContent(last.print, print)) return last.synced;
    // A removal that fails is thrown afterwards, so that it cannot keep the annotations on the server.
    const failures: unknown[] = [];
    const attempt = (removal: Promise<void>): Promise<void> => removal.catch((error) => void failures.push(error));
    const done = await enrichVersion(stored, services, writer, options, attempt);
    if (failures.length > 0) throw failures[0];
    if (done === "stale") continue;
    const synced = done.result === "NotesUnchanged" ? (last?.synced ?? done) : done;
    // Another worker may have dealt with a later version, or a delete, before these copies landed. So look again.
    if (!done.copied) return synced;
    last = { print, synced };
  }
  throw new ServerError(`${reference} kept changing while it was enriched`);
}

/**
 * Brings the server's annotations and the bucket's copies in line with the note as it is now. The event says only
 * which note to look at, so events may come twice, late or at the same time.
 */
export async function syncNote(event: NoteEvent, services: Services, options: NoteJobOptions = {}): Promise<Synced> {
  const writer = new NoteWriter(event.reference, services);
  const { result, cause } = await syncVersions(event, services, writer, options);
  const fault = writer.postponedBy;
  if (fault === undefined) return { result, cause };
  // The note is done by now, so coming back for its Provenance holds nothing up.
  if (options.mayBeEarly || (fault instanceof ServerError && fault.status === 429)) throw fault;
  services.report("ProvenanceMissed", { reference: event.reference, cause: describeError(fault) });
  return { result, cause };
}
