import { InputError } from "../../io/input-error.ts";
import { LIMITS } from "../../io/limits.ts";
import { type HeldBinary, indexBinaries } from "./binary.ts";
import { isCompanion } from "./companion.ts";
import { displayOf, type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { hasRestrictingInlineLabel } from "./labels.ts";

/** A Bundle around a note, with its Binaries by `fullUrl` and by `Binary/id`. */
export interface EnclosingBundle {
  bundle: FhirObject;
  binaries: Map<string, HeldBinary>;
  /** Worked out when first needed: the labels that cover all its entries, and what its restricted sections refer to. */
  cover?: { labels: FhirObject[]; isRestricted: boolean; restrictedEntries: Set<string> };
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
  /** Worked out when first needed: its narratives, its contained Binaries by id, and what holds for the whole of it. */
  elements?: NarrativeElement[];
  isForeign?: boolean;
  contained?: Map<unknown, HeldBinary>;
  isRestricted?: boolean;
}

/** An element that holds narrative. `isRestricted` says that it, or a section around it, bears such a label. */
export type NarrativeElement = { path: string; section?: string; isRestricted?: boolean } & (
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

/** The Composition itself, or one of its sections. It inherits a title and a restriction from those around it. */
interface Section {
  element: FhirObject;
  path: string;
  title?: string;
  isRestricted: boolean;
  isTooDeep?: boolean;
}

function addSections(parent: Section, depth: number, to: Section[]): Section[] {
  to.push(parent);
  if (parent.isTooDeep) return to;
  listOf(parent.element.section).forEach((element, index) => {
    const section = {
      element,
      path: `${parent.path}.section[${index}]`,
      title: stringOf(element.title) ?? displayOf(element.code) ?? parent.title,
      isRestricted: parent.isRestricted || hasRestrictingInlineLabel(element),
      isTooDeep: depth >= LIMITS.resourceDepth,
    };
    addSections(section, depth + 1, to);
  });
  return to;
}

export function sectionsOf(composition: FhirObject): Section[] {
  return addSections({ element: composition, path: "Composition", isRestricted: false }, 0, []);
}

function sectionElements({ element: { text }, path, title, isRestricted, isTooDeep }: Section): NarrativeElement[] {
  if (isTooDeep) return [{ kind: "too-deep", path }];
  if (text === undefined) return [];
  const { div, _div } = objectOf(text);
  isRestricted ||= hasRestrictingInlineLabel(text, _div);
  return [{ kind: "xhtml", path: `${path}.text`, section: title, value: div, isRestricted }];
}

function attachmentElement(path: string, attachment: unknown, around?: FhirObject): NarrativeElement {
  const { _data, _url } = objectOf(attachment);
  const isRestricted = hasRestrictingInlineLabel(around, attachment, _data, _url);
  return { kind: "attachment", path, attachment, isRestricted };
}

/** The elements of a note that hold narrative, in document order. */
export function narrativeElements(note: FhirObject): NarrativeElement[] {
  if (note.resourceType === "Composition") return sectionsOf(note).flatMap(sectionElements);
  if (note.resourceType === "DocumentReference") {
    return listOf(note.content).map((content, index) =>
      attachmentElement(`DocumentReference.content[${index}].attachment`, content.attachment, content),
    );
  }
  const forms = listOf(note.presentedForm).map((attachment, index) =>
    attachmentElement(`DiagnosticReport.presentedForm[${index}]`, attachment),
  );
  if (!("conclusion" in note)) return forms;
  const isRestricted = hasRestrictingInlineLabel(note._conclusion);
  return [{ kind: "string", path: "DiagnosticReport.conclusion", value: note.conclusion, isRestricted }, ...forms];
}

export function elementsOf(note: FhirNote): NarrativeElement[] {
  note.elements ??= narrativeElements(note.resource);
  return note.elements;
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

/** The Bundle that makes a document of this note, if any. Its language holds for all that it contains. */
export function documentOf(note: FhirNote): FhirObject {
  return objectOf(note.bundles.find(({ bundle }) => bundle.type === "document")?.bundle);
}
