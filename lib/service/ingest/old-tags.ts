// HAPI FHIR keeps a tag that an update omits, and lets it go only by `$meta-delete`.
import { resultTagsOf } from "../../documents/fhir/companion.ts";
import { type FhirObject, objectOf } from "../../documents/fhir/elements.ts";
import { storedConcepts } from "../../documents/fhir/stored.ts";
import { tagsMissingFrom } from "../../documents/fhir/tags.ts";
import type { FhirClient, StoredResource } from "../server/client.ts";
import { isRefusal } from "../server/server-error.ts";
import type { NotKept } from "./write-back.ts";

const oldTags = ({ resource }: StoredResource, wanted: FhirObject): FhirObject[] =>
  tagsMissingFrom(resultTagsOf(wanted), resultTagsOf(objectOf(resource)));

/** Deletes those of Longhand's tags that `wanted` lacks. */
export async function dropTags(server: FhirClient, held: StoredResource, wanted: FhirObject): Promise<void> {
  const old = oldTags(held, wanted).map(({ system, code }) => ({ system, code }));
  if (old.length > 0) await server.deleteTags(held.reference, old);
}

/** The same for a note that may have been written to since `before` was read. */
export async function dropKeptTags(
  server: FhirClient,
  before: StoredResource,
  wanted: FhirObject,
): Promise<NotKept | undefined> {
  if (oldTags(before, wanted).length === 0) return undefined;
  const now = await server.read(before.reference);
  // Other tags than were meant are another worker's, for a later text.
  if (typeof now === "string" || storedConcepts(objectOf(now.resource)) !== storedConcepts(wanted)) return undefined;
  try {
    await dropTags(server, now, wanted);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { cause: `The server keeps tags that no longer hold. ${error.message}` };
  }
}
