import { ENRICHED_TAG } from "../../documents/fhir/extensions.ts";
import { stripResource } from "../../documents/fhir/strip.ts";
import { InputError } from "../../io/input-error.ts";
import { FHIR_JSON, type FhirClient } from "../server/client.ts";
import { refusal, succeeded } from "../server/http.ts";
import { toJsonPatch } from "../server/json-patch.ts";
import { ServerError } from "../server/server-error.ts";

const MOST_READS = 6;

/** HAPI keeps a tag that an update leaves out: https://hl7.org/fhir/R4/resource-operation-meta-delete.html */
async function deleteTag(server: FhirClient, reference: string): Promise<void> {
  const what = `$meta-delete of ${reference}`;
  const parameter = [{ name: "meta", valueMeta: { tag: [ENRICHED_TAG] } }];
  const reply = await server.request(what, "POST", `${reference}/$meta-delete`, {
    headers: { "content-type": FHIR_JSON },
    body: JSON.stringify({ resourceType: "Parameters", parameter }),
  });
  if (!succeeded(reply)) throw refusal(what, reply);
}

/** Removes Longhand's extensions and tag from a note on the server, and reads it again to see that they are gone. */
export async function stripNote(server: FhirClient, reference: string): Promise<"stripped" | "unchanged" | "gone"> {
  let wasPatched = false;
  let rejected: { version: string; error: ServerError } | undefined;
  for (let reads = 0; reads < MOST_READS; reads++) {
    const stored = await server.read(reference);
    if (typeof stored === "string") return "gone";
    const { changed, patch } = stripResource(stored.resource);
    if (!changed) return wasPatched ? "stripped" : "unchanged";
    if (stored.version === undefined)
      throw new InputError("The server keeps no versions, so a write could undo an edit");
    // Servers refuse a stale patch with one status or another. Only the version tells whether it was that.
    if (stored.version === rejected?.version) throw rejected.error;
    if (wasPatched && patch.extension === undefined) {
      await deleteTag(server, reference);
      continue;
    }
    try {
      await server.patch(stored, toJsonPatch(patch));
      wasPatched = true;
    } catch (error) {
      if (!(error instanceof ServerError && [400, 404, 409, 410, 412, 422].includes(error.status ?? 0))) throw error;
      rejected = { version: stored.version, error };
    }
  }
  throw new InputError(`The annotations of ${reference} keep coming back. Is write-back still on somewhere?`);
}
