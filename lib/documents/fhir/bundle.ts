import { digestOf } from "../../io/digest.ts";
import { type FhirObject, isObject, listOf, objectOf, stringOf } from "./elements.ts";
import { DOCUMENT_SYSTEM } from "./extensions.ts";
import { containedIn, entriesOf } from "./notes.ts";
import { type Change, editList, isEmptyPatch, type Patch } from "./patch.ts";

/** What changes about a document Bundle's identity: members of the Bundle, and the Composition's `relatesTo`. */
export interface IdentityChange {
  bundle: Patch;
  link?: Change;
}

export type IdentityRule = (
  document: FhirObject,
  composition: FhirObject,
  changed: boolean,
) => IdentityChange | undefined;

/** Members that a Composition has only from R5 on. */
const R5_MEMBERS = ["url", "version", "name", "note", "useContext"];

/** A resource does not state its release, so R5 is known by the shapes that it changed. */
function isR5(composition: FhirObject): boolean {
  return (
    Array.isArray(composition.subject) ||
    Array.isArray(composition.identifier) ||
    R5_MEMBERS.some((name) => name in composition) ||
    listOf(composition.relatesTo).some((link) => "type" in link) ||
    listOf(composition.attester).some(({ mode }) => isObject(mode)) ||
    listOf(composition.event).some(({ detail }) =>
      listOf(detail).some((item) => "concept" in item || isObject(item.reference)),
    )
  );
}

function hashOf(identifier: FhirObject): string {
  return digestOf(`${stringOf(identifier.system) ?? ""}|${stringOf(identifier.value) ?? ""}`);
}

/** A document is immutable (https://hl7.org/fhir/R4/documents.html), so one that changes becomes a derived copy. */
export const deriveCopy: IdentityRule = (document, composition, changed) => {
  if (!changed) return undefined;
  const bundle: Patch = "id" in document ? { id: { set: undefined } } : {};
  const original = objectOf(document.identifier);
  if (original.system === DOCUMENT_SYSTEM) return { bundle };
  // With no identifier there is nothing to link to, and only the content tells documents apart.
  const isIdentified = stringOf(original.value) !== undefined;
  const value = isIdentified ? hashOf(original) : digestOf(JSON.stringify(document));
  bundle.identifier = { set: { system: DOCUMENT_SYSTEM, value } };
  const { resourceType, relatesTo = [] } = composition;
  if (!isIdentified || resourceType !== "Composition" || !Array.isArray(relatesTo)) return { bundle };
  const link = isR5(composition)
    ? { type: "transforms", resourceReference: { identifier: original } }
    : { code: "transforms", targetIdentifier: original };
  return { bundle, link: editList(composition.relatesTo, [], [link]) };
};

/** The reverse: the link gives the original's identifier back. Its `id` and signature are gone for good. */
export const restoreOriginal: IdentityRule = (document, composition) => {
  const { system, value } = objectOf(document.identifier);
  if (system !== DOCUMENT_SYSTEM) return undefined;
  const targets = listOf(composition.relatesTo).map(
    (link) => link.targetIdentifier ?? objectOf(link.resourceReference).identifier,
  );
  const index = targets.findLastIndex((target) => isObject(target) && hashOf(target) === value);
  if (index < 0 || !Array.isArray(composition.relatesTo)) return { bundle: { identifier: { set: undefined } } };
  return { bundle: { identifier: { set: targets[index] } }, link: editList(composition.relatesTo, [index], []) };
};

function withContained(resource: FhirObject, notePatches: Map<object, Patch>): Patch {
  const own = notePatches.get(resource) ?? {};
  const contained: Patch = {};
  containedIn(resource).forEach((inner, index) => {
    const patch = notePatches.get(inner);
    if (patch && !isEmptyPatch(patch)) contained[index] = { within: patch };
  });
  return isEmptyPatch(contained) ? own : { ...own, contained: { within: contained } };
}

/** Joins the patches of the notes in a resource into one for the whole, with what follows for each Bundle around them. */
export function joinPatches(resource: FhirObject, notePatches: Map<object, Patch>, identityRule: IdentityRule): Patch {
  if (resource.resourceType !== "Bundle") return withContained(resource, notePatches);
  const resources = entriesOf(resource).map((entry) => objectOf(entry.resource));
  const patches = resources.map((inner) => joinPatches(inner, notePatches, identityRule));
  const changed = !patches.every(isEmptyPatch);
  const identity = resource.type === "document" ? identityRule(resource, objectOf(resources[0]), changed) : undefined;
  if (!changed && !identity) return {};
  if (identity?.link) patches[0] = { ...patches[0], relatesTo: identity.link };

  const entries: Patch = {};
  patches.forEach((patch, index) => {
    if (!isEmptyPatch(patch)) entries[index] = { within: { resource: { within: patch } } };
  });
  const patch: Patch = { ...identity?.bundle };
  if (!isEmptyPatch(entries)) patch.entry = { within: entries };
  if ("signature" in resource) patch.signature = { set: undefined };
  return patch;
}
