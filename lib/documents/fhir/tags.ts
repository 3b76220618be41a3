// The tags that enriching gives a note: one that says that it was enriched, and one for each concept that it names.
import { digestOf } from "../../io/digest.ts";
import type { Concept } from "../../language/concepts/term.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { ENRICHED_TAG } from "./extensions.ts";
import { type Change, editList } from "./patch.ts";

export const CONCEPT_SYSTEM = "https://fhir.longhand.dev/concept";

export function isOwnTag(tag: unknown): boolean {
  const { system, code } = objectOf(tag);
  return system === CONCEPT_SYSTEM || (system === ENRICHED_TAG.system && code === ENRICHED_TAG.code);
}

export const ownTagsOf = ({ meta }: FhirObject): FhirObject[] => listOf(objectOf(meta).tag).filter(isOwnTag);

export function taggedConcepts(note: FhirObject): Concept[] {
  const tags = ownTagsOf(note).filter(({ system, code }) => system === CONCEPT_SYSTEM && stringOf(code));
  return tags.map(({ code, display }) => ({ cui: String(code), name: stringOf(display) ?? String(code) }));
}

/** Servers reorder tags and change their displays, so only this is compared. */
const keyOf = ({ system, code }: FhirObject): string => `${system}|${code}`;

export function tagsMissingFrom(others: readonly FhirObject[], tags: readonly FhirObject[]): FhirObject[] {
  const keys = new Set(others.map(keyOf));
  return tags.filter((tag) => !keys.has(keyOf(tag)));
}

/** The change to `meta` that leaves just these concepts tagged. Undefined when there is none to make. */
export function retag(note: FhirObject, concepts: readonly Concept[]): Change | undefined {
  const wanted = [
    { ...ENRICHED_TAG },
    ...concepts.map(({ cui, name }) => ({ system: CONCEPT_SYSTEM, code: cui, display: name })),
  ];
  if (note.meta === undefined) return { set: { tag: wanted } };
  const { tag } = objectOf(note.meta);
  if (tag === undefined) return { within: { tag: { set: wanted } } };
  const held = ownTagsOf(note);
  const [old, added] = [new Set(tagsMissingFrom(wanted, held)), tagsMissingFrom(held, wanted)];
  if (old.size + added.length === 0) return undefined;
  const drop = listOf(tag).flatMap((one, index) => (old.has(one) ? index : []));
  return { within: { tag: editList(tag, drop, added) } };
}

/** The marker holds this, so that a change of tags alone is written once, also to a server that keeps no tags. */
export function conceptsDigest(concepts: readonly Concept[]): string | undefined {
  return concepts.length > 0 ? digestOf(concepts.map(({ cui }) => cui).join()).slice(0, 16) : undefined;
}
