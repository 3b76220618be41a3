/** Real resources come in several FHIR releases and are often invalid, so each element is checked as it is read. */

export type FhirObject = Record<string, unknown>;

const NO_MEMBERS: FhirObject = Object.freeze({});

export function isObject(value: unknown): value is FhirObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, or else an empty one. */
export function objectOf(value: unknown): FhirObject {
  return isObject(value) ? value : NO_MEMBERS;
}

/** An element's occurrences, whether or not it repeats in this release. Indexes are kept. */
export function listOf(value: unknown): FhirObject[] {
  if (Array.isArray(value)) return value.map(objectOf);
  return isObject(value) ? [value] : [];
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A CodeableConcept in words. */
export function displayOf(concept: unknown): string | undefined {
  const { text, coding } = objectOf(concept);
  return stringOf(text) ?? stringOf(listOf(coding).find(({ display }) => stringOf(display))?.display);
}
