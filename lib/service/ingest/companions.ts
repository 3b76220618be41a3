import type { Attachment } from "@medplum/fhirtypes";
import {
  accompaniedBy,
  COMPANION_SYSTEM,
  companionOf,
  withdrawn,
  withResultOf,
} from "../../documents/fhir/companion.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { isOwnExtension } from "../../documents/fhir/extensions.ts";
import { isEnteredInError } from "../../documents/fhir/notes.ts";
import { OUT_OF_REACH } from "../../documents/narrative/outcome.ts";
import type { EnrichOptions, NoteFinding } from "../../documents/notes/enrich.ts";
import { copyOfPassages } from "../../documents/notes/note-copy.ts";
import { digestOf } from "../../io/digest.ts";
import { type ObjectStore, unchangedSince, WriteConflict } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import type { FhirClient, StoredResource } from "../server/client.ts";
import { readMatches, SearchRefused } from "../server/search-page.ts";
import { isRefusal } from "../server/server-error.ts";
import { readBack } from "../server/synthetic-note.ts";
import { companionKey, JOURNAL } from "../stack/layout.ts";
import { openPartOf } from "./note-removal.ts";
import { dropTags } from "./old-tags.ts";
import { enrichWhole } from "./reading.ts";
import type { NotKept, WriteResult } from "./write-back.ts";

/** Set when a server has dropped a companion's identifier. Such a one could be given a companion in its turn, without end. */
const UNMARKED = `${JOURNAL}companions-not-kept`;
const DROPS_MARKS: NotKept = { cause: "The server drops a companion's identifier" };

/** A server may add to these. */
const OPEN_MEMBERS = new Set(["meta", "identifier"]);

const EXTENTS = ["whole", "annotations", "marker"] as const;
type Extent = (typeof EXTENTS)[number];

interface Pointer {
  reference: string;
  /** A digest of the note's `meta.security` when the companion was made. */
  labels: string;
}

const labelsOf = ({ meta }: FhirObject): string => digestOf(JSON.stringify(listOf(objectOf(meta).security)));

/** AllowRestricted lets such text be annotated. It is not copied, as the label of a section or a Binary would not follow it. */
async function holdsRestrictedText(note: FhirObject, options: EnrichOptions): Promise<boolean> {
  return (
    options.allowRestricted === true && (await openPartOf(note, { ...options, allowRestricted: false })) !== undefined
  );
}

/** Of what could be read. While an attachment cannot be fetched, an `earlier` copy of the same texts stays. */
function readingCopies(finding: NoteFinding | undefined, earlier: FhirObject[]): Attachment[] {
  if (earlier.length > 0 && finding?.narratives.some(({ outcome }) => OUT_OF_REACH.has(outcome))) {
    return earlier.map(({ attachment }) => objectOf(attachment));
  }
  const copy = copyOfPassages(finding?.narratives.flatMap(({ passages }) => passages) ?? [], "text");
  if (copy.trim() === "") return [];
  return [
    { contentType: "text/plain; charset=utf-8", data: Buffer.from(copy).toString("base64"), title: "Reading copy" },
  ];
}

/** Whether `held` has all that `wanted` has. */
function holds(held: unknown, wanted: unknown, mayHaveMore: boolean = false): boolean {
  if (typeof wanted !== "object" || wanted === null) return held === wanted || (mayHaveMore && wanted === undefined);
  if (!Array.isArray(wanted)) {
    const members = Object.entries(wanted);
    return members.every(([key, value]) => holds(objectOf(held)[key], value, mayHaveMore || OPEN_MEMBERS.has(key)));
  }
  if (!Array.isArray(held)) return false;
  if (mayHaveMore) return wanted.every((item) => held.some((one) => holds(one, item)));
  return held.length === wanted.length && wanted.every((item, index) => holds(held[index], item));
}

/** Deletes a resource that Longhand created, or empties it where the server refuses that. */
export async function discard(server: FhirClient, own: StoredResource): Promise<void> {
  try {
    await server.delete(own.reference);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (isEnteredInError(own.resource)) return;
    const empty = withdrawn(objectOf(own.resource));
    await server.update("PUT", own.reference, own.version, JSON.stringify(empty));
    await dropTags(server, await readBack(server, own.reference), empty);
  }
}

/** Keeps the one companion of one note. */
export class Companion {
  readonly #note: string;
  readonly #server: FhirClient;
  /** Remembers which resource it is, since a search may lag, or need a patient that a deleted note no longer names. */
  readonly #store: ObjectStore;
  #pointer: { value: Pointer; etag: string } | undefined;

  constructor(note: string, server: FhirClient, store: ObjectStore) {
    this.#note = note;
    this.#server = server;
    this.#store = store;
  }

  /** Writes the result. Where the server finds that too large, the reading copy goes first, and then the annotations. */
  async keepCurrent(
    note: StoredResource,
    options: EnrichOptions,
  ): Promise<Exclude<WriteResult, "too-large"> | "unchanged"> {
    for (const extent of EXTENTS) {
      const written = await this.#write(note, options, extent);
      if (written !== "too-large") return written;
    }
    return { cause: "The companion is past the server's limit for a write, even without annotations" };
  }

  async #write(note: StoredResource, options: EnrichOptions, extent: Extent): Promise<WriteResult | "unchanged"> {
    const resource = objectOf(note.resource);
    let held = await this.find(resource);
    const before = held ? withResultOf(resource, objectOf(held.resource)) : resource;
    const earlier = listOf(objectOf(held?.resource).content).slice(1);
    // An update cannot take a label away on every server, so other labels mean a new companion.
    if (held && this.#pointer?.value.labels !== labelsOf(resource)) {
      await this.remove(resource);
      held = await this.find(resource);
    }
    const findings: NoteFinding[] = [];
    const result = await enrichWhole(before, {
      ...options,
      // The note's own size does not count against its companion's.
      maxBytes: extent === "marker" ? 0 : undefined,
      onNote: (finding) => void findings.push(finding),
    });
    // A new model's name alone is not worth a new version.
    const isSame = !result.notes.some(({ annotationsChanged }) => annotationsChanged);
    const enriched = isSame ? before : result.resource;
    const hasCopy = extent === "whole" && !(await holdsRestrictedText(resource, options));
    const copies = hasCopy ? readingCopies(findings[0], isSame ? earlier : []) : [];
    const wanted = this.#server.withRequiredMeta(companionOf(enriched, copies));
    if (held && holds(held.resource, wanted)) {
      await dropTags(this.#server, held, wanted);
      return "unchanged";
    }
    const body = JSON.stringify({ ...wanted, id: held?.resource.id });
    if (extent !== "marker" && options.maxBytes && Buffer.byteLength(body) > options.maxBytes) return "too-large";
    try {
      if (held) await this.#server.update("PUT", held.reference, held.version, body);
      const written = held ? await readBack(this.#server, held.reference) : await this.#create(wanted, note);
      if (typeof written === "string" || "cause" in written) return written;
      await dropTags(this.#server, written, wanted);
      if (holds(written.resource, { extension: wanted.extension })) return "written";
      // Other annotations than were sent are another worker's.
      const hasAny = listOf(objectOf(written.resource).extension).some(isOwnExtension);
      return hasAny ? "stale" : { cause: "The server drops a companion's extensions" };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (error.isTooLarge) return "too-large";
      return held && [404, 409, 410, 412].includes(error.status) ? "stale" : { cause: error.message };
    }
  }

  /** `note` is its last version, if that can still be read. */
  async remove(note: FhirObject = {}): Promise<void> {
    const held = await this.find(note);
    if (held) await discard(this.#server, held);
    if (this.#pointer) await this.#store.delete(companionKey(this.#note));
  }

  async #read(reference: string): Promise<StoredResource | undefined> {
    const stored = await this.#server.read(reference);
    return typeof stored === "object" && accompaniedBy(objectOf(stored.resource)) === this.#note ? stored : undefined;
  }

  #query({ subject }: FhirObject): URLSearchParams {
    const query = new URLSearchParams({ identifier: `${COMPANION_SYSTEM}|${this.#note}` });
    // Some servers search only within one patient.
    const patient = /^Patient\/[\w.-]+$/.exec(stringOf(listOf(subject)[0]?.reference) ?? "")?.[0];
    if (patient) query.set("patient", patient);
    return query;
  }

  /** `note` is the note itself, whose patient a search may need. */
  async find(note: FhirObject): Promise<StoredResource | undefined> {
    this.#pointer = await readRecord(this.#store, companionKey(this.#note));
    const known = this.#pointer && (await this.#read(this.#pointer.value.reference));
    if (known) return known;
    const path = `DocumentReference?${this.#query(note)}`;
    const page = await readMatches(this.#server, "DocumentReference", path).catch((error: unknown) => {
      if (!(error instanceof SearchRefused)) throw error;
    });
    // A server that ignores the parameter gives other notes.
    const match = page?.resources.find((resource) => accompaniedBy(resource) === this.#note);
    const found = match && (await this.#read(`DocumentReference/${match.id}`));
    if (found) await this.#remember({ reference: found.reference, labels: labelsOf(note) });
    return found;
  }

  /** False when another worker has meanwhile settled on another resource. */
  async #remember(value: Pointer): Promise<boolean> {
    const key = companionKey(this.#note);
    try {
      const etag = await this.#store.put(key, recordText(value), unchangedSince(this.#pointer));
      this.#pointer = { value, etag };
    } catch (error) {
      if (!(error instanceof WriteConflict)) throw error;
      this.#pointer = await readRecord(this.#store, key);
    }
    return this.#pointer?.value.reference === value.reference;
  }

  async #create(wanted: FhirObject, note: StoredResource): Promise<StoredResource | "stale" | NotKept> {
    if (await this.#store.get(UNMARKED)) return DROPS_MARKS;
    // Within an hour, and for one version of the note, a second create is a repeat of the first.
    const occasion = `${note.version} ${this.#pointer?.etag} ${new Date().toISOString().slice(0, 13)}`;
    const created = await this.#server.create(wanted, this.#query(wanted), occasion);
    if (created === undefined) {
      return (await this.find(objectOf(note.resource)))
        ? "stale"
        : { cause: "The server does not search by identifier" };
    }
    const written = await readBack(this.#server, created);
    const labels = labelsOf(objectOf(note.resource));
    const isMarked = accompaniedBy(objectOf(written.resource)) === this.#note;
    if (isMarked && (await this.#remember({ reference: created, labels }))) return written;
    if (!isMarked) await this.#store.put(UNMARKED, "");
    await discard(this.#server, written);
    return isMarked ? "stale" : DROPS_MARKS;
  }
}
