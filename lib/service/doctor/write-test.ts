import { objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { enrichResource } from "../../documents/notes/enrich.ts";
import { stripNote } from "../backfill/strip-note.ts";
import { FHIR_JSON, type FhirClient, resourceIn } from "../server/client.ts";
import { refusal, succeeded } from "../server/http.ts";
import { toJsonPatch } from "../server/json-patch.ts";
import { ServerError } from "../server/server-error.ts";
import type { Services } from "../stack/services.ts";
import { type CheckResult, type CheckVerdict, examine, failed, ok, warning } from "./finding.ts";

export const TEST_TEXT = "Synthetic note for a test. Oxygen saturation is 98% on RA.";
const FIX = "Let the client create, patch and delete DocumentReference (scope system/DocumentReference.cruds).";
const MOST_READS = 3;

/** It is about no patient, so that no chart shows it. */
async function createNote(server: FhirClient): Promise<string> {
  const what = "Create of a synthetic note";
  const note = {
    resourceType: "DocumentReference",
    status: "current",
    description: "A synthetic note from longhand doctor. It is about no patient and may be deleted.",
    content: [{ attachment: { contentType: "text/plain", data: btoa(TEST_TEXT) } }],
  };
  const reply = await server.request(what, "POST", "DocumentReference", {
    headers: { "content-type": FHIR_JSON, prefer: "return=representation" },
    body: JSON.stringify(note),
  });
  if (!succeeded(reply)) throw refusal(what, reply);
  const located = /DocumentReference\/([\w.-]+)/.exec(reply.headers.get("location") ?? "")?.[1];
  return `DocumentReference/${located ?? stringOf(objectOf(resourceIn(what, reply).resource).id)}`;
}

async function prove(server: FhirClient, reference: string, services: Services): Promise<CheckVerdict> {
  const annotator = await services.annotator();
  const outbox = "Leave WriteBack off, and take the results from the outbox.";
  for (let reads = 0, wasPatched = false; reads < MOST_READS; reads++) {
    const stored = await server.read(reference);
    if (typeof stored === "string") return failed(`${reference} cannot be read back`, FIX);
    if (stored.version === undefined) return failed("The server keeps no versions, which protect edits", outbox);
    const { changed, patch } = await enrichResource(stored.resource, { annotator });
    if (!changed) return ok("the extensions and the tag survive a write");
    if (wasPatched)
      return failed(`The server drops or alters ${patch.extension ? "the extensions" : "the tag"}`, outbox);
    try {
      await server.patch(stored, toJsonPatch(patch));
      wasPatched = true;
    } catch (error) {
      // With write-back on, the worker may have been quicker.
      const now = await server.read(reference);
      if (typeof now === "object" && now.version !== stored.version) continue;
      if (error instanceof ServerError && error.status !== 403) return failed(error.message, outbox);
      throw error;
    }
  }
  return failed(`${reference} kept changing`, "Find what else writes to new notes.");
}

/** Writes annotations to a note of its own and reads them back, tries `strip` on it, and deletes it. */
export async function checkWrite(services: Services): Promise<CheckResult[]> {
  let reference: string | undefined;
  const write = await examine("write", FIX, async () => {
    const server = await services.server();
    reference = await createNote(server);
    return prove(server, reference, services);
  });
  const created = reference;
  if (created === undefined) return [write];
  const server = await services.server();
  const findings = [write];
  // With write-back on, the worker would annotate the note again.
  if (write.status === "ok" && services.config.writeBack.mode === "off") {
    const strip = async (): Promise<CheckVerdict> =>
      stripNote(server, created).then(() => ok("they can be removed again"));
    findings.push(await examine("strip", "Let the client call $meta-delete.", strip));
  }
  const byHand = `Delete ${created} yourself.`;
  const cleanUp = await examine("clean-up", byHand, async () => {
    const reply = await server.request(`Delete of ${created}`, "DELETE", created);
    return succeeded(reply) ? ok(`deleted ${created}`) : warning(`Delete of ${created}: HTTP ${reply.status}`, byHand);
  });
  return [...findings, cleanUp];
}
