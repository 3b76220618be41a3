import { accompaniedBy, isOwnResource } from "../../documents/fhir/companion.ts";
import { type FhirObject, objectOf } from "../../documents/fhir/elements.ts";
import { isEnteredInError } from "../../documents/fhir/notes.ts";
import { stripResource } from "../../documents/fhir/strip.ts";
import { ownTagsOf } from "../../documents/fhir/tags.ts";
import { InputError } from "../../io/input-error.ts";
import { discard } from "../ingest/companions.ts";
import type { FhirClient, StoredResource } from "../server/client.ts";
import { noteReference } from "../server/notifications.ts";
import { ServerError } from "../server/server-error.ts";
import { companionKey } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";

const MOST_READS = 6;

type Stripped = "stripped" | "unchanged" | "gone";

export function needsStrip(resource: FhirObject): boolean {
  return isOwnResource(resource) ? !isEnteredInError(resource) : stripResource(resource).changed;
}

/** Removes a resource that Longhand created, or its annotations from any other. */
export async function stripNote(reference: string, services: Services): Promise<Stripped> {
  const server = await services.server();
  const stored = await server.read(reference);
  if (typeof stored === "string") return "gone";
  if (!isOwnResource(objectOf(stored.resource))) return removeAnnotations(server, stored, services.writeGuard);
  await discard(server, stored);
  const note = noteReference(accompaniedBy(objectOf(stored.resource)));
  if (note) await (await services.notes()).delete(companionKey(note));
  return "stripped";
}

/** Removes Longhand's extensions and tags from a note on the server, and reads it again to see that they are gone. */
export async function removeAnnotations(
  server: FhirClient,
  first: StoredResource,
  writeGuard: Services["writeGuard"],
): Promise<Stripped> {
  const { reference } = first;
  let wasPatched = false;
  let rejected: { version: string; error: ServerError } | undefined;
  for (let reads = 0; reads < MOST_READS; reads++) {
    const stored = reads === 0 ? first : await server.read(reference);
    if (typeof stored === "string") return "gone";
    const { changed, patch } = stripResource(stored.resource);
    if (!changed) return wasPatched ? "stripped" : "unchanged";
    if (stored.version === undefined)
      throw new InputError("The server keeps no versions, so a write could undo an edit");
    // Servers refuse a stale patch with one status or another. Only the version tells whether it was that.
    if (stored.version === rejected?.version) throw rejected.error;
    if (wasPatched && patch.extension === undefined) {
      await server.deleteTags(reference, ownTagsOf(objectOf(stored.resource)));
      continue;
    }
    const guard = await writeGuard(stored);
    if (!guard.method) throw new InputError(guard.cause);
    try {
      await server.write(stored, patch, guard.method);
      wasPatched = true;
    } catch (error) {
      if (!(error instanceof ServerError && [400, 404, 409, 410, 412, 422].includes(error.status ?? 0))) throw error;
      rejected = { version: stored.version, error };
    }
  }
  throw new InputError(`The annotations of ${reference} keep coming back. Is write-back still on somewhere?`);
}
