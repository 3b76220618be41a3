import type { NarrativeOptions } from "../../documents/fhir/attachment.ts";
import { findAllNotes } from "../../documents/fhir/notes.ts";
import { storedEntries } from "../../documents/fhir/stored.ts";
import { type NoteNarrative, narrativesOf } from "../../documents/notes/narratives.ts";
import { digestOf } from "../../io/digest.ts";
import { readJson } from "../../io/stores/object-store.ts";
import { createAttachmentFetcher } from "../server/attachments.ts";
import type { StoredResource } from "../server/client.ts";
import { noteOutboxKey, noteTrainingKey } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { isAnyAudited, removeFromAudits } from "./audit-removal.ts";
import { removeFromFiles } from "./file-removals.ts";
import { keepCopies } from "./note-copies.ts";

async function* narrativesIn(version: object, options: NarrativeOptions): AsyncGenerator<NoteNarrative> {
  for (const note of findAllNotes(version)) yield* narrativesOf(note, { ...options, anyLanguage: true });
}

/** Those that a version's marker recorded, since its Binary may be gone, and those that can still be read. */
async function textsOf(version: object, options: NarrativeOptions): Promise<Map<string, string[]>> {
  const entries = findAllNotes(version).flatMap(({ resource }) => storedEntries(resource));
  const texts = new Map(entries.flatMap(({ digest }): [string, string[]][] => (digest ? [[digest, []]] : [])));
  for await (const narrative of narrativesIn(version, { ...options, allowRestricted: true })) {
    if (narrative.outcome !== "read") continue;
    const passages = narrative.passages.map(({ text }) => text);
    texts.set(digestOf(narrative.text), passages);
  }
  return texts;
}

interface Forgetting {
  /** The note's last version, if the server still shows it. */
  last?: object;
  /** The digests of the texts that stay. */
  spared?: ReadonlySet<string>;
  /** Removes the note's copies, once they have led to what reviewers made of it. */
  removeCopies(): Promise<void>;
}

/** Deletes the corrections and audit samples of each of a note's texts, since they hold excerpts. */
async function forgetReviews(reference: string, services: Services, forgetting: Forgetting): Promise<void> {
  const { last = {}, spared, removeCopies } = forgetting;
  const [server, store, corrections] = await Promise.all([services.server(), services.notes(), services.corrections()]);
  if (!(await corrections.exist()) && !(await isAnyAudited(store))) return removeCopies();
  const forget = async (version: object, options: NarrativeOptions = {}): Promise<void> => {
    const texts = await textsOf(version, options);
    for (const digest of spared ?? []) texts.delete(digest);
    for (const digest of texts.keys()) await corrections.forget(digest);
    if (texts.size > 0) await removeFromAudits(store, texts);
  };
  // What needs nothing of the server comes first, so that a failing server cannot delay it.
  await forget((await readJson<object>(store, noteOutboxKey(reference))) ?? {});
  await forget(last);
  await removeCopies();
  const fetchAttachment = createAttachmentFetcher(services.config.attachments, server);
  for (const version of [last, ...(await server.history(reference))]) await forget(version, { fetchAttachment });
}

/** Removes all that the bucket holds of a note that was deleted, or whose `retracted` version is given. */
export async function removeNote(reference: string, services: Services, retracted?: object): Promise<void> {
  const store = await services.notes();
  const removeCopies = async (): Promise<void> => {
    await keepCopies(store, reference, {});
    if (services.config.filesFromServer) await removeFromFiles(store, reference);
  };
  await forgetReviews(reference, services, { last: retracted, removeCopies });
}

/** For a note with any restricted text, the digests of the texts that are still open. Undefined for any other note. */
export async function openPartOf(resource: object, reading: NarrativeOptions): Promise<Set<string> | undefined> {
  if (reading.allowRestricted) return undefined;
  const narratives = await Array.fromAsync(narrativesIn(resource, reading));
  if (!narratives.some(({ outcome }) => outcome === "restricted")) return undefined;
  return new Set(narratives.flatMap((narrative) => (narrative.outcome === "read" ? digestOf(narrative.text) : [])));
}

/** Removes what could be learned or shown of a restricted note, apart from the texts that are `spared`. */
export async function forgetRestricted(
  { reference, resource }: StoredResource,
  spared: ReadonlySet<string>,
  services: Services,
): Promise<void> {
  // The copy of a note that is open in part is replaced in the ordinary way.
  const removeCopies = async (): Promise<void> => {
    if (spared.size === 0) await (await services.notes()).delete(noteTrainingKey(reference));
  };
  await forgetReviews(reference, services, { last: resource, spared, removeCopies });
}
