import type { DocumentReference } from "@medplum/fhirtypes";
import type { NarrativeOptions } from "../../documents/fhir/attachment.ts";
import { documentTypeOf, findNotes } from "../../documents/fhir/notes.ts";
import { whoIsMeant } from "../../documents/fhir/subject.ts";
import { narrativesOf, passagesOf } from "../../documents/notes/narratives.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { noteOutboxKey, noteTrainingKey } from "../stack/layout.ts";

/** What the bucket should hold of one note of the server. A copy that is left out is removed. */
interface NoteCopies {
  outbox?: string;
  training?: string;
}

/** Compares two prints of a resource, apart from the signatures of presigned links, which change with each read. */
export function isSameContent(a: string, b: string): boolean {
  const unsigned = (json: string): string => json.replace(/("url"\s*:\s*"[^"?]*)\?[^"]*/g, "$1");
  return unsigned(a) === unsigned(b);
}

async function keep(store: ObjectStore, key: string, copy: string | undefined): Promise<boolean> {
  if (copy === undefined) {
    await store.delete(key);
    return false;
  }
  const existing = await store.get(key);
  if (existing && isSameContent(new TextDecoder().decode(existing.bytes), copy)) return false;
  await store.put(key, copy);
  return true;
}

/** Makes the bucket hold these copies. Says whether the outbox got a new one. */
export async function keepCopies(store: ObjectStore, reference: string, copies: NoteCopies): Promise<boolean> {
  const [isNew] = await Promise.all([
    keep(store, noteOutboxKey(reference), copies.outbox),
    keep(store, noteTrainingKey(reference), copies.training),
  ]);
  return isNew;
}

/** The note as retraining needs it: readable text inline, its kind, and whose it is. Undefined if no text is readable. */
export async function trainingCopy(resource: object, options: NarrativeOptions): Promise<string | undefined> {
  let copy: DocumentReference | undefined;
  for (const note of findNotes(resource)) {
    const [documentType, patient] = [documentTypeOf(note.resource), whoIsMeant(note)];
    for (const { text, section } of passagesOf(await Array.fromAsync(narrativesOf(note, options)))) {
      copy ??= {
        resourceType: "DocumentReference",
        status: "current",
        type: documentType === undefined ? undefined : { text: documentType },
        subject: patient === undefined ? undefined : { reference: patient },
        content: [],
      };
      const data = Buffer.from(section ? `${section}:\n${text}` : text).toString("base64");
      copy.content.push({ attachment: { contentType: "text/plain", data } });
    }
  }
  return copy && JSON.stringify(copy);
}
