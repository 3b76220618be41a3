import type { NarrativeOptions } from "../../documents/fhir/attachment.ts";
import { ENRICHMENT_URL } from "../../documents/fhir/extensions.ts";
import { findAllNotes } from "../../documents/fhir/notes.ts";
import { narrativesOf } from "../../documents/notes/narratives.ts";
import { partOf, partsOf } from "../../documents/notes/read-back.ts";
import { digestOf } from "../../io/digest.ts";
import { readJson } from "../../io/stores/object-store.ts";
import { createAttachmentFetcher } from "../server/attachments.ts";
import { noteOutboxKey } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { removeFromFiles } from "./file-removals.ts";
import { keepCopies } from "./note-copies.ts";

/** Those that a version's marker recorded, since its Binary may be gone, and those of the text that can still be read. */
async function* digestsOf(version: object, options: NarrativeOptions): AsyncGenerator<string> {
  for (const note of findAllNotes(version)) {
    for (const narrative of partsOf(partOf(note.resource, ENRICHMENT_URL), "narrative")) {
      yield String(partOf(narrative, "digest").valueString);
    }
    for await (const narrative of narrativesOf(note, { ...options, anyLanguage: true })) {
      if (narrative.outcome === "read") yield digestOf(narrative.text);
    }
  }
}

/** Removes all that the bucket holds of a note that was deleted, or whose `retracted` version is given. */
export async function removeNote(reference: string, services: Services, retracted?: object): Promise<void> {
  const { config } = services;
  const [server, store, corrections] = await Promise.all([services.server(), services.notes(), services.corrections()]);
  const isAnyCorrected = await corrections.exist();
  const forget = async (version: object, options: NarrativeOptions): Promise<void> => {
    for await (const digest of digestsOf(version, { ...options, allowRestricted: true })) {
      await corrections.forget(digest);
    }
  };
  // What needs nothing of the server comes first, so that a failing server cannot delay it.
  const copy = isAnyCorrected && (await readJson<object>(store, noteOutboxKey(reference)));
  if (copy) await forget(copy, {});
  await keepCopies(store, reference, {});
  if (config.filesFromServer) await removeFromFiles(store, reference);
  if (!isAnyCorrected) return;
  const fetchAttachment = createAttachmentFetcher(config.attachments, server);
  for (const version of [retracted ?? {}, ...(await server.history(reference))]) {
    await forget(version, { fetchAttachment });
  }
}
