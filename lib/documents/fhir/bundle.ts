import { digestOf, uuidOf } from "../../io/digest.ts";
import type { Problem } from "./counts.ts";
import { type FhirObject, isObject, listOf, objectOf, stringOf } from "./elements.ts";
import { DOCUMENT_SYSTEM, ORIGINAL_SYSTEM } from "./extensions.ts";
import { containedIn, entriesOf } from "./notes.ts";
import { type Change, editList, isEmptyPatch, type Patch } from "./patch.ts";

/** What changes about a document's identity: its Bundle, the Composition's `relatesTo`, and the entry that holds it. */
interface IdentityChange {
  bundle: Patch;
  link?: Change;
  entry: Patch;
}

export type IdentityRule = (
  document: FhirObject,
  composition: FhirObject,
  changed: boolean,
  /** Empty unless the document stands in another Bundle. */
  entry: FhirObject,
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

export const SIGNATURE_DROPPED = "the signature was dropped, since it does not hold for the changed Bundle";
const SEARCH_FOR_COPY = `identifier=${DOCUMENT_SYSTEM}|`;

/** The copy has no id, so its entry may neither bear the original's address nor write to it. */
function entryOfCopy({ fullUrl, request }: FhirObject, value: string): Patch {
  const patch: Patch = {};
  if (typeof fullUrl === "string" && !fullUrl.startsWith("urn:"))
    patch.fullUrl = { set: `urn:uuid:${uuidOf(`${fullUrl} ${value}`)}` };
  // The condition keeps the transaction as safe to repeat as it was.
  if (isObject(request) && (request.method !== "POST" || "ifNoneExist" in request))
    patch.request = { set: { method: "POST", url: "Bundle", ifNoneExist: SEARCH_FOR_COPY + value } };
  return patch;
}

/** A document is immutable (https://hl7.org/fhir/R4/documents.html), so one that changes becomes a derived copy. */
export const deriveCopy: IdentityRule = (document, composition, changed, holder) => {
  if (!changed) return undefined;
  const bundle: Patch = "id" in document ? { id: { set: undefined } } : {};
  const identifier = objectOf(document.identifier);
  if (identifier.system === DOCUMENT_SYSTEM) return { bundle, entry: entryOfCopy(holder, String(identifier.value)) };
  // An id means something on one server only, so with no identifier only the content tells documents apart.
  const isIdentified = stringOf(identifier.value) !== undefined;
  const value = isIdentified ? hashOf(identifier) : digestOf(JSON.stringify(document));
  bundle.identifier = { set: { system: DOCUMENT_SYSTEM, value } };
  const entry = entryOfCopy(holder, value);
  // R4 lets the link refer to a Composition only, so a Bundle's id is given as an identifier too.
  const byId = stringOf(document.id) && { system: ORIGINAL_SYSTEM, value: `Bundle/${document.id}` };
  const original = isIdentified ? identifier : byId;
  const { resourceType, relatesTo = [] } = composition;
  if (!original || resourceType !== "Composition" || !Array.isArray(relatesTo)) return { bundle, entry };
  const link = isR5(composition)
    ? { type: "transforms", resourceReference: { identifier: original } }
    : { code: "transforms", targetIdentifier: original };
  return { bundle, entry, link: editList(composition.relatesTo, [], [link]) };
};

/** The reverse: the link gives back the identifier or the id that it names. The signature is gone for good. */
export const restoreOriginal: IdentityRule = (document, composition, _, { request }) => {
  const { system, value } = objectOf(document.identifier);
  if (system !== DOCUMENT_SYSTEM) return undefined;
  const looksForCopy = objectOf(request).ifNoneExist === SEARCH_FOR_COPY + value;
  const entry: Patch = looksForCopy ? { request: { within: { ifNoneExist: { set: undefined } } } } : {};
  const targets = listOf(composition.relatesTo).map((link) =>
    objectOf(link.targetIdentifier ?? objectOf(link.resourceReference).identifier),
  );
  const index = targets.findLastIndex((target) => target.system === ORIGINAL_SYSTEM || hashOf(target) === value);
  const bundle: Patch = { identifier: { set: undefined } };
  if (index < 0 || !Array.isArray(composition.relatesTo)) return { bundle, entry };
  const original = targets[index];
  if (original.system !== ORIGINAL_SYSTEM) bundle.identifier = { set: original };
  else if (!("id" in document)) bundle.id = { set: String(original.value).replace("Bundle/", "") };
  return { bundle, entry, link: editList(composition.relatesTo, [index], []) };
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
export function joinPatches(
  root: FhirObject,
  notePatches: Map<object, Patch>,
  identityRule: IdentityRule,
): { patch: Patch; problems: Problem[] } {
  const problems: Problem[] = [];
  /** The patch of an entry's resource, and that of the entry's other members. */
  const join = (holder: FhirObject, place: string): { patch: Patch; entry?: Patch } => {
    const resource = objectOf(holder.resource);
    if (resource.resourceType !== "Bundle") return { patch: withContained(resource, notePatches) };
    const held = entriesOf(resource);
    const joined = held.map((entry, index) => join(entry, `${place}.entry[${index}].resource`));
    const changed = joined.some(({ patch }) => !isEmptyPatch(patch));
    const composition = objectOf(held[0]?.resource);
    const identity = resource.type === "document" ? identityRule(resource, composition, changed, holder) : undefined;
    if (!changed && !identity) return { patch: {} };
    if (identity?.link) joined[0].patch = { ...joined[0].patch, relatesTo: identity.link };

    const entries: Patch = {};
    joined.forEach(({ patch, entry }, index) => {
      if (!isEmptyPatch(patch)) entries[index] = { within: { ...entry, resource: { within: patch } } };
    });
    const patch: Patch = { ...identity?.bundle };
    if (!isEmptyPatch(entries)) patch.entry = { within: entries };
    if ("signature" in resource) {
      patch.signature = { set: undefined };
      problems.push({ severity: "warning", message: `${place}: ${SIGNATURE_DROPPED}` });
    }
    return { patch, entry: identity?.entry };
  };
  return { patch: join({ resource: root }, String(root.resourceType)).patch, problems };
}
