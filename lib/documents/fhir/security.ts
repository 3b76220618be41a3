import type { Guard } from "./binary.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { labelsOn, restricts } from "./labels.ts";
import { type EnclosingBundle, entriesOf, type FhirNote, sectionsOf } from "./notes.ts";
import { patientOf } from "./subject.ts";

/** https://terminology.hl7.org/CodeSystem-v3-Confidentiality.html, from unrestricted to very restricted. */
const CONFIDENTIALITY = ["U", "L", "M", "N", "R", "V"];
const NORMAL = CONFIDENTIALITY.indexOf("N");

/** The system's URI differs between releases, and is sometimes left out. Other labels rank -1. */
function confidentialityOf({ system, code }: { system?: unknown; code?: unknown }): number {
  const isConfidentiality = /^$|confidentiality|2\.16\.840\.1\.113883\.5\.25$/i.test(stringOf(system) ?? "");
  return isConfidentiality ? CONFIDENTIALITY.indexOf(stringOf(code)?.toUpperCase() ?? "") : -1;
}

/** `Type/id` of a relative or absolute reference, and any other reference as it is. */
const targetOf = (reference: string): string => withoutVersion(reference).split("/").slice(-2).join("/");

function restrictedEntriesOf(composition: FhirObject): string[] {
  const sections = sectionsOf(composition).filter(({ isRestricted }) => isRestricted);
  const references = sections.flatMap(({ element }) => listOf(element.entry));
  return references.flatMap(({ reference }) => (typeof reference === "string" ? targetOf(reference) : []));
}

/** A Bundle's labels hold for all its entries, and in a document so do the Composition's. */
function coverOf(enclosing: EnclosingBundle): NonNullable<EnclosingBundle["cover"]> {
  if (!enclosing.cover) {
    const { bundle } = enclosing;
    const resources = entriesOf(bundle).map(({ resource }) => objectOf(resource));
    const compositions = resources.filter(({ resourceType }) => resourceType === "Composition");
    const labels = [bundle, ...(bundle.type === "document" ? compositions.slice(0, 1) : [])].flatMap(labelsOn);
    const restrictedEntries = new Set(compositions.flatMap(restrictedEntriesOf));
    enclosing.cover = { labels, isRestricted: labels.some(restricts), restrictedEntries };
  }
  return enclosing.cover;
}

function labelsOf({ resource, container, bundles }: FhirNote): FhirObject[] {
  const around = bundles.flatMap((bundle) => coverOf(bundle).labels);
  return [...labelsOn(resource), ...labelsOn(container?.resource ?? {}), ...around];
}

function isCovered({ resource, container, fullUrl, bundles }: FhirNote): boolean {
  if (container) return isRestricted(container) || restrictedEntriesOf(container.resource).includes(`#${resource.id}`);
  if (bundles.length === 0) return false;
  const names = [`${resource.resourceType}/${resource.id}`, targetOf(fullUrl ?? "")];
  return bundles
    .map(coverOf)
    .some((cover) => cover.isRestricted || names.some((name) => cover.restrictedEntries.has(name)));
}

/** Whether a label on the note, or on what holds it, restricts the whole note. */
export function isRestricted(note: FhirNote): boolean {
  note.isRestricted ??= labelsOn(note.resource).some(restricts) || isCovered(note);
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
