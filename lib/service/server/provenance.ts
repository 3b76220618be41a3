import type { Provenance } from "@medplum/fhirtypes";
import { type FhirObject, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { ENRICHED_TAG } from "../../documents/fhir/extensions.ts";
import { type FhirClient, versionOf } from "./client.ts";
import { isRefusal } from "./server-error.ts";

export const PROVENANCE_TAG = { system: ENRICHED_TAG.system, code: "provenance" };
const MODEL_SYSTEM = "https://fhir.longhand.dev/model";

/** Servers that have refused a versioned target and taken a plain one. */
const takesNoVersion = new WeakSet<FhirClient>();

/** Records which model wrote a version of a note, once however often it is called. Returns it, if it is new. */
export async function recordProvenance(
  server: FhirClient,
  written: FhirObject,
  model: string,
  sentAt: string,
): Promise<string | undefined> {
  const reference = `${written.resourceType}/${written.id}`;
  const version = versionOf(written);
  // The server's own time of the write is the same for everyone who looks, so it tells one write from the next.
  const recorded = stringOf(objectOf(written.meta).lastUpdated) ?? sentAt;
  const provenance: Provenance = {
    resourceType: "Provenance",
    meta: { tag: [PROVENANCE_TAG] },
    target: [{ reference }],
    recorded,
    activity: { coding: [{ system: "http://terminology.hl7.org/CodeSystem/v3-DataOperation", code: "UPDATE" }] },
    agent: [
      {
        type: {
          coding: [{ system: "http://terminology.hl7.org/CodeSystem/provenance-participant-type", code: "assembler" }],
        },
        who: { identifier: { system: MODEL_SYSTEM, value: model }, display: `Longhand, model ${model}` },
      },
    ],
  };
  const search = new URLSearchParams([
    ["target", reference],
    // As a range, because not every server matches an instant by equality.
    ["recorded", `ge${recorded}`],
    ["recorded", `le${recorded}`],
    ["_tag", `${PROVENANCE_TAG.system}|${PROVENANCE_TAG.code}`],
  ]);
  if (!version || takesNoVersion.has(server)) return server.create({ ...provenance }, search);
  // Servers differ on whether a search finds a versioned reference, so the plain one stands beside it.
  const target = [{ reference }, { reference: `${reference}/_history/${version}` }];
  try {
    return await server.create({ ...provenance, target }, search);
  } catch (error) {
    if (!isRefusal(error) || ![400, 422].includes(error.status)) throw error;
    const created = await server.create({ ...provenance }, search);
    takesNoVersion.add(server);
    return created;
  }
}
