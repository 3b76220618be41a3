import type { Extension } from "@medplum/fhirtypes";
import { ABBREVIATION_URL, ENRICHMENT_URL } from "../../lib/documents/fhir/extensions.ts";

export const base64 = (text: string) => Buffer.from(text).toString("base64");

export const ON_ROOM_AIR = "Oxygen saturation is 98% on RA.";

export function textNote(id: string, text = ON_ROOM_AIR, members: object = {}) {
  const content = [{ attachment: { contentType: "text/plain", data: base64(text) } }];
  return { resourceType: "DocumentReference", id, status: "current", content, ...members };
}

export function linkedNote(id: string, url: string, contentType = "text/plain") {
  return textNote(id, "", { content: [{ attachment: { contentType, url } }] });
}

type Extended = { extension?: Extension[] };

const partsNamed = (extension: Extended | undefined, name: string) =>
  (extension?.extension ?? []).filter(({ url }) => url === name);

export function expansionsOf(note: Extended): (string | undefined)[] {
  return partsNamed(note, ABBREVIATION_URL).flatMap((found) =>
    partsNamed(found, "expansion").map(({ valueString }) => valueString),
  );
}

/** The `outcome` and `digest` of each narrative, from the note's marker. */
export function narrativesOf(note: Extended): { outcome?: string; digest?: string }[] {
  return partsNamed(partsNamed(note, ENRICHMENT_URL)[0], "narrative").map((narrative) => ({
    outcome: partsNamed(narrative, "outcome")[0].valueCode,
    digest: partsNamed(narrative, "digest")[0]?.valueString,
  }));
}
