import { SYNTHETIC_TAG } from "../../documents/fhir/companion.ts";
import type { FhirClient, StoredResource } from "./client.ts";
import { ServerError } from "./server-error.ts";

export const TEST_TEXT = "Synthetic note for a test. Oxygen saturation is 98% on RA.";

/** Creates a note to try writes on. It is about no patient, so that no chart shows it. */
export async function createSyntheticNote(server: FhirClient): Promise<string> {
  const reference = await server.create({
    resourceType: "DocumentReference",
    meta: { tag: [SYNTHETIC_TAG] },
    status: "current",
    description: "A synthetic note with which Longhand tests this server. It is about no patient and may be deleted.",
    content: [{ attachment: { contentType: "text/plain", data: btoa(TEST_TEXT) } }],
  });
  if (reference === undefined) throw new ServerError("Create of a DocumentReference: the reply does not name it");
  return reference;
}

/** Reads what Longhand has just written. */
export async function readBack(server: FhirClient, reference: string): Promise<StoredResource> {
  const stored = await server.read(reference);
  if (typeof stored === "string") throw new ServerError(`${reference} cannot be read back`);
  return stored;
}
