/** Whom a note is about. */
import { digestOf } from "../../io/digest.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { entriesOf, type FhirNote } from "./notes.ts";

/** A reference that means something only inside its own document, and is new in the next. */
export const isLocalReference = (reference: string): boolean => /^(?:urn:(?:uuid|oid):[^|]*$|#)/i.test(reference);

function nameOf({ system, value }: FhirObject): string | undefined {
  return stringOf(value) && `${stringOf(system) ?? ""}|${value}`;
}

/** The subject as the note gives it: a reference, or else `system|value` of an identifier. */
export function patientOf(note: FhirObject): string | undefined {
  const { reference, identifier } = objectOf(listOf(note.subject)[0]);
  return stringOf(reference) ?? nameOf(objectOf(identifier));
}

function patientAt(reference: string, { resource, bundles, container }: FhirNote): FhirObject {
  const contained = listOf((container?.resource ?? resource).contained).find(({ id }) => `#${id}` === reference);
  const entries = contained ? [] : bundles.flatMap(({ bundle }) => entriesOf(bundle));
  return contained ?? objectOf(entries.find(({ fullUrl }) => fullUrl === reference)?.resource);
}

/** A name for the patient that is the same in each of their notes. Undefined where the note gives none. */
export function whoIsMeant(note: FhirNote): string | undefined {
  if (note.container && !patientOf(note.resource)) return whoIsMeant(note.container);
  const subject = objectOf(listOf(note.resource.subject)[0]);
  const reference = stringOf(subject.reference);
  if (reference && !isLocalReference(reference)) return reference;
  const patient = reference ? patientAt(reference, note) : {};
  const identifier = [...listOf(patient.identifier), objectOf(subject.identifier)].find(
    ({ value }) => stringOf(value) && !isLocalReference(String(value)),
  );
  if (identifier) return nameOf(identifier);
  if (patient.name) return `name|${digestOf(JSON.stringify([patient.name, patient.birthDate]))}`;
  return stringOf(subject.display);
}
