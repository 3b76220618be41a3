import type { Guard } from "./binary.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { documentOf, type FhirNote, patientOf } from "./notes.ts";

/** https://terminology.hl7.org/CodeSystem-v3-Confidentiality.html, from unrestricted to very restricted. */
const CONFIDENTIALITY = ["U", "L", "M", "N", "R", "V"];
const NORMAL = CONFIDENTIALITY.indexOf("N");

/** The system's URI differs between releases, and is sometimes left out. Other labels rank -1. */
function confidentialityOf({ system, code }: { system?: unknown; code?: unknown }): number {
  const isConfidentiality = /^$|confidentiality|2\.16\.840\.1\.113883\.5\.25$/i.test(stringOf(system) ?? "");
  return isConfidentiality ? CONFIDENTIALITY.indexOf(stringOf(code)?.toUpperCase() ?? "") : -1;
}

function labelsOf(note: FhirNote): FhirObject[] {
  const { meta, securityLabel, confidentiality } = note.resource;
  return [
    ...listOf(objectOf(meta).security),
    ...listOf(objectOf(documentOf(note).meta).security),
    ...listOf(securityLabel).flatMap(({ coding }) => listOf(coding)),
    { code: confidentiality },
  ];
}

export function isRestricted(note: FhirNote): boolean {
  note.isRestricted ??= labelsOf(note).some((label) => confidentialityOf(label) > NORMAL);
  return note.isRestricted;
}

export function withoutVersion(reference: string): string {
  return reference.replace(/\/_history\/[^/]*$/, "");
}

function isSameTarget(reference: string, other: string | undefined): boolean {
  if (other === undefined) return false;
  const [a, b] = [withoutVersion(reference), withoutVersion(other)];
  return a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}

/**
 * Whether someone who may read the note might be denied the Binary, so that extensions would show them its words:
 * it has a label that the note lacks, or takes its access rules from something other than the note or its patient.
 */
export function isGuardedMoreTightly({ securityLabels = [], securityContext }: Guard, note: FhirNote): boolean {
  const own = labelsOf(note);
  const ownLevel = Math.max(-1, ...new Set(own.map(confidentialityOf)));
  const tighter = securityLabels.some((label) => {
    const level = confidentialityOf(label);
    if (level >= 0) return level > (ownLevel < 0 ? NORMAL : ownLevel);
    // Labels of integrity (SUBSETTED) and of test data limit nobody's access.
    if (label.code === "HTEST" || stringOf(label.system)?.endsWith("ObservationValue")) return false;
    return !own.some(({ system, code }) => system === label.system && code === label.code);
  });
  if (tighter || securityContext === undefined) return tighter;
  const { resourceType, id } = note.resource;
  const equals = ["#", `${resourceType}/${stringOf(id)}`, note.fullUrl, patientOf(note.resource)];
  return !equals.some((other) => isSameTarget(securityContext, other));
}
