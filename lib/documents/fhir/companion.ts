// A DocumentReference of Longhand's own, which holds a note's result so that the note need not be written to.
import type { Attachment } from "@medplum/fhirtypes";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { ENRICHED_TAG, isOwnExtension } from "./extensions.ts";

const OWN_SYSTEMS = "https://fhir.longhand.dev/";
/** Of the identifier, whose value is the note's `Type/id`. */
export const COMPANION_SYSTEM = `${OWN_SYSTEMS}companion`;
export const COMPANION_TAG = { system: ENRICHED_TAG.system, code: "companion" } as const;
/** Marks the note with which Longhand tests a server. */
export const SYNTHETIC_TAG = { system: ENRICHED_TAG.system, code: "synthetic" } as const;
const CONFIDENTIALITY_SYSTEM = "http://terminology.hl7.org/CodeSystem/v3-Confidentiality";

/** R4's `docStatus` has fewer codes than a report's `status`, or R5's. */
const DOC_STATUSES = new Map([
  ...["preliminary", "partial", "registered"].map((status) => [status, "preliminary"] as const),
  ...["amended", "corrected", "appended"].map((status) => [status, "amended"] as const),
  ["final", "final"],
]);

/** The status that says that the note's author has not finished it, if it has one. */
export function draftStatusOf({ docStatus, status }: FhirObject): string | undefined {
  return [docStatus, status].map(String).find((one) => DOC_STATUSES.get(one) === "preliminary");
}

function hasTag({ meta }: FhirObject, { system, code }: { system: string; code: string }): boolean {
  return listOf(objectOf(meta).tag).some((tag) => tag.system === system && tag.code === code);
}

/** The `Type/id` of the note whose companion this is. */
export function accompaniedBy({ identifier }: FhirObject): string | undefined {
  return stringOf(listOf(identifier).find(({ system }) => system === COMPANION_SYSTEM)?.value);
}

export function isCompanion(resource: FhirObject): boolean {
  if (resource.resourceType !== "DocumentReference") return false;
  return accompaniedBy(resource) !== undefined || hasTag(resource, COMPANION_TAG);
}

/** Whether Longhand created the resource. */
export function isOwnResource(resource: FhirObject): boolean {
  return isCompanion(resource) || hasTag(resource, SYNTHETIC_TAG);
}

/** The tags that enriching gave a note or its companion. */
export function resultTagsOf({ meta }: FhirObject): FhirObject[] {
  return listOf(objectOf(meta).tag).filter(
    ({ system, code }) => String(system).startsWith(OWN_SYSTEMS) && code !== COMPANION_TAG.code,
  );
}

/** The note as it would be if the companion's result had been written to it. */
export function withResultOf(note: FhirObject, companion: FhirObject): FhirObject {
  const extension = [
    ...listOf(note.extension).filter((one) => !isOwnExtension(one)),
    ...listOf(companion.extension).filter(isOwnExtension),
  ];
  const meta = objectOf(note.meta);
  const others = listOf(meta.tag).filter(({ system }) => !String(system).startsWith(OWN_SYSTEMS));
  return { ...note, meta: { ...meta, tag: [...others, ...resultTagsOf(companion)] }, extension };
}

/** FHIR forbids an empty list. */
const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

export function encountersOf({ encounter, context }: FhirObject): FhirObject[] {
  // R5's DocumentReference.context and STU3's DiagnosticReport.context are references themselves.
  const references = listOf(context).flatMap((one) => ("reference" in one ? [one] : listOf(one.encounter)));
  return [...listOf(encounter), ...references];
}

/** The R4 companion of an enriched note. `copies` follow the content entry that points to the note. */
export function companionOf(enriched: FhirObject, copies: Attachment[]): FhirObject {
  const { resourceType, id, status, docStatus, confidentiality } = enriched;
  const reference = `${resourceType}/${id}`;
  const [subject] = listOf(enriched.subject);
  const encounters = encountersOf(enriched);
  const named = [subject, ...encounters].map((one) => one?.reference);
  const labels = listOf(enriched.securityLabel);
  if (stringOf(confidentiality)) labels.push({ coding: [{ system: CONFIDENTIALITY_SYSTEM, code: confidentiality }] });
  const time = stringOf(enriched.date ?? enriched.issued);
  const pointer: Attachment = { contentType: "application/fhir+json", url: reference, title: "The note" };
  return {
    resourceType: "DocumentReference",
    meta: {
      security: unlessEmpty(listOf(objectOf(enriched.meta).security)),
      tag: [COMPANION_TAG, ...resultTagsOf(enriched)],
    },
    contained: unlessEmpty(listOf(enriched.contained).filter((inner) => named.includes(`#${inner.id}`))),
    extension: listOf(enriched.extension).filter(isOwnExtension),
    identifier: [{ system: COMPANION_SYSTEM, value: reference }],
    status: status === "superseded" ? status : "current",
    docStatus: DOC_STATUSES.get(String(docStatus ?? status)),
    // Not the note's own type, or a chart would list the note twice.
    type: { coding: [COMPANION_TAG], text: "Abbreviations of a note, expanded by Longhand" },
    subject,
    // An instant, which a Composition's date need not be.
    date: time?.includes("T") ? time : undefined,
    relatesTo: resourceType === "DocumentReference" ? [{ code: "transforms", target: { reference } }] : undefined,
    securityLabel: unlessEmpty(labels),
    content: [pointer, ...copies].map((attachment) => ({ attachment })),
    context: { encounter: unlessEmpty(encounters), related: [{ reference }] },
  };
}

/** What is left of one of Longhand's own resources on a server that will not delete it. It holds nothing of a note. */
export function withdrawn(own: FhirObject): FhirObject {
  const { resourceType, id, meta, contained, identifier, type, subject, securityLabel } = own;
  const tag = [isCompanion(own) ? COMPANION_TAG : SYNTHETIC_TAG];
  const kept = {
    resourceType,
    id,
    meta: { ...objectOf(meta), tag },
    contained,
    identifier,
    type,
    subject,
    securityLabel,
  };
  return { ...kept, status: "entered-in-error", content: [{ attachment: { title: "Withdrawn" } }] };
}
