import { InputError } from "../../io/input-error.ts";
import { LIMITS } from "../../io/limits.ts";
import { type HeldBinary, indexBinaries } from "./binary.ts";
import { isCompanion } from "./companion.ts";
import { displayOf, type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";

/** A Bundle around a note, with its Binaries by `fullUrl` and by `Binary/id`. */
export interface EnclosingBundle {
  bundle: FhirObject;
  binaries: Map<string, HeldBinary>;
}

/** A DocumentReference, Composition or DiagnosticReport where it stands. */
export interface FhirNote {
  resource: FhirObject;
  /** FHIRPath from the root: `Bundle.entry[2].resource`, or the type when the note is the root. */
  place: string;
  fullUrl?: string;
  /** Innermost first. */
  bundles: EnclosingBundle[];
  /** The resource that this one is `contained` in. */
  container?: FhirNote;
  /** Worked out when first needed: its contained Binaries by id, and whether it is restricted. */
  contained?: Map<unknown, HeldBinary>;
  isRestricted?: boolean;
}

/** An element that holds narrative. */
export type NarrativeElement = { path: string; section?: string } & (
  | { kind: "attachment"; attachment: unknown }
  | { kind: "xhtml" | "string"; value: unknown }
  | { kind: "too-deep" }
);

export const NOTE_TYPES = ["DocumentReference", "Composition", "DiagnosticReport"] as const;

/** Whether Longhand marks this resource. A DiagnosticReport counts only if it has narrative to read. */
export function isNote(resource: object): boolean {
  const { resourceType } = resource as FhirObject;
  if (resourceType === "DiagnosticReport") return "presentedForm" in resource || "conclusion" in resource;
  return resourceType === "DocumentReference" || resourceType === "Composition";
}

export function isEnteredInError(note: object): boolean {
  const { status, docStatus } = note as FhirObject;
  return status === "entered-in-error" || docStatus === "entered-in-error";
}

export function entriesOf(resource: FhirObject): FhirObject[] {
  return resource.resourceType === "Bundle" && Array.isArray(resource.entry) ? listOf(resource.entry) : [];
}

export function containedIn({ contained }: FhirObject): FhirObject[] {
  return Array.isArray(contained) ? listOf(contained) : [];
}

/** The notes that have an identity of their own, by which a server knows them. */
export function findNotes(root: object): FhirNote[] {
  return findAllNotes(root).filter(({ container }) => !container);
}

/** Every resource of a note's type, whether it is the root, in Bundles at any depth, or contained in one of those. */
export function findAllNotes(root: object): FhirNote[] {
  const notes: FhirNote[] = [];
  const visit = (found: FhirNote): void => {
    const { resource, place } = found;
    if ((NOTE_TYPES as readonly unknown[]).includes(resource.resourceType) && !isCompanion(resource)) notes.push(found);
    if (found.container) return;
    containedIn(resource).forEach((inner, index) => {
      visit({ ...found, resource: inner, place: `${place}.contained[${index}]`, container: found });
    });
    const entries = entriesOf(resource);
    if (entries.length === 0) return;
    if (found.bundles.length >= LIMITS.resourceDepth) {
      throw new InputError(`Bundles are nested more than ${LIMITS.resourceDepth} deep`);
    }
    const bundles = [{ bundle: resource, binaries: indexBinaries(entries) }, ...found.bundles];
    entries.forEach((entry, index) => {
      const fullUrl = stringOf(entry.fullUrl);
      visit({ resource: objectOf(entry.resource), place: `${place}.entry[${index}].resource`, fullUrl, bundles });
    });
  };
  visit({ resource: root as FhirObject, place: String((root as FhirObject).resourceType), bundles: [] });
  return notes;
}

function addSections(
  parent: FhirObject,
  path: string,
  title: string | undefined,
  depth: number,
  to: NarrativeElement[],
): void {
  if (parent.text !== undefined)
    to.push({ kind: "xhtml", path: `${path}.text`, section: title, value: objectOf(parent.text).div });
  listOf(parent.section).forEach((section, index) => {
    const sectionPath = `${path}.section[${index}]`;
    if (depth >= LIMITS.resourceDepth) to.push({ kind: "too-deep", path: sectionPath });
    else addSections(section, sectionPath, stringOf(section.title) ?? displayOf(section.code) ?? title, depth + 1, to);
  });
}

/** The elements of a note that hold narrative, in document order. */
export function narrativeElements(note: FhirObject): NarrativeElement[] {
  if (note.resourceType === "DocumentReference") {
    return listOf(note.content).map(({ attachment }, index) => ({
      kind: "attachment",
      path: `DocumentReference.content[${index}].attachment`,
      attachment,
    }));
  }
  const elements: NarrativeElement[] = [];
  if (note.resourceType === "Composition") addSections(note, "Composition", undefined, 0, elements);
  else {
    if ("conclusion" in note)
      elements.push({ kind: "string", path: "DiagnosticReport.conclusion", value: note.conclusion });
    listOf(note.presentedForm).forEach((attachment, index) => {
      elements.push({ kind: "attachment", path: `DiagnosticReport.presentedForm[${index}]`, attachment });
    });
  }
  return elements;
}

/** `Type/id`, if the note has an id, or `Type/id#id` for a contained one. */
export function referenceTo({ resource: { resourceType, id }, container }: FhirNote): string | undefined {
  const outer = container && referenceTo(container);
  return stringOf(id) && (container ? outer && `${outer}#${id}` : `${resourceType}/${id}`);
}

/** The kind of note, in words. */
export function documentTypeOf(note: FhirObject): string | undefined {
  return displayOf(note.resourceType === "DiagnosticReport" ? note.code : note.type) ?? stringOf(note.title);
}

/** What a list of types may call the note, in lower case: its resource type, and each `code` and `system|code`. */
export function typeNamesOf(note: FhirObject): string[] {
  const codings = listOf(objectOf(note.type ?? note.code).coding);
  const codes = codings.flatMap(({ system, code }) => [code, `${system}|${code}`]);
  return [note.resourceType, ...codes].map((name) => String(name).toLowerCase());
}

/** Whom the note is about: a reference, or else `system|value` of an identifier. */
export function patientOf(note: FhirObject): string | undefined {
  const { reference, identifier } = objectOf(listOf(note.subject)[0]);
  const { system, value } = objectOf(identifier);
  return stringOf(reference) ?? (stringOf(value) && `${stringOf(system) ?? ""}|${value}`);
}

/** The Bundle that makes a document of this note, if any. Its labels and language hold for all that it contains. */
export function documentOf(note: FhirNote): FhirObject {
  return objectOf(note.bundles.find(({ bundle }) => bundle.type === "document")?.bundle);
}

/** A `urn:uuid` or contained reference is new in each document, so the Patient that it points to says who is meant. */
export function whoIsMeant({ resource, bundles, container }: FhirNote): string | undefined {
  if (container && !patientOf(resource)) return whoIsMeant(container);
  const reference = patientOf(resource) ?? stringOf(objectOf(listOf(resource.subject)[0]).display);
  if (!reference || !/^(?:urn:|#)/.test(reference)) return reference;
  const entry = bundles.flatMap(({ bundle }) => entriesOf(bundle)).find(({ fullUrl }) => fullUrl === reference);
  const patient: FhirObject =
    listOf((container?.resource ?? resource).contained).find(({ id }) => `#${id}` === reference) ??
    objectOf(entry?.resource);
  const identifier = listOf(patient.identifier).find(({ value }) => stringOf(value));
  if (identifier) return patientOf({ subject: { identifier } });
  return patient.name ? JSON.stringify([patient.name, patient.birthDate]) : reference;
}
