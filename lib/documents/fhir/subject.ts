/** Whom a note is about, and when. */
import { digestOf } from "../../io/digest.ts";
import { encountersOf } from "./companion.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { entriesOf, type FhirNote, referenceTo } from "./notes.ts";

/** A reference that means something only inside its own document, and is new in the next. */
export const isLocalReference = (reference: string): boolean => /^(?:urn:(?:uuid|oid):[^|]*$|#)/i.test(reference);

function nameOf({ system, value }: FhirObject): string | undefined {
  return stringOf(value) && `${stringOf(system) ?? ""}|${value}`;
}

/** The subject as the note gives it: a reference, or else `system|value` of an identifier. */
export const patientOf = (note: FhirObject): string | undefined => asGiven(objectOf(listOf(note.subject)[0]));

const asGiven = ({ reference, identifier }: FhirObject): string | undefined =>
  stringOf(reference) ?? nameOf(objectOf(identifier));

function resourceAt(reference: string, { resource, bundles, container }: FhirNote): FhirObject {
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
  const patient = reference ? resourceAt(reference, note) : {};
  const identifier = [...listOf(patient.identifier), objectOf(subject.identifier)].find(
    ({ value }) => stringOf(value) && !isLocalReference(String(value)),
  );
  if (identifier) return nameOf(identifier);
  if (patient.name) return `name|${digestOf(JSON.stringify([patient.name, patient.birthDate]))}`;
  return stringOf(subject.display);
}

/** What a table says of a note, as the note gives it. */
export interface NoteContext {
  patient?: string;
  encounter?: string;
  date?: string;
}

/** A local reference is followed to something that also holds outside its document, if there is any. */
function lastingName(target: FhirObject | undefined, note: FhirNote): string | undefined {
  const given = target && asGiven(target);
  if (!given || !isLocalReference(given)) return given;
  const { resourceType, id, identifier } = resourceAt(given, note);
  const isContained = given.startsWith("#");
  if (!isContained && stringOf(id)) return `${resourceType}/${id}`;
  const lasting = [...listOf(identifier), objectOf(target.identifier)].map(nameOf).find(Boolean);
  // Many notes call their contained patient "#p", and are not about one person.
  const holder = referenceTo(note.container ?? note);
  return lasting ?? (isContained ? holder && holder + given : given);
}

/** A contained note takes what it lacks from its container. */
export function contextOf(note: FhirNote): NoteContext {
  const { resource, container } = note;
  const { subject, date, effectiveDateTime, effectivePeriod, issued, context } = resource;
  const outer = container && contextOf(container);
  const period = objectOf(effectivePeriod ?? objectOf(context).period);
  return {
    patient: lastingName(listOf(subject)[0], note) ?? outer?.patient,
    encounter: lastingName(encountersOf(resource)[0], note) ?? outer?.encounter,
    date: stringOf(date ?? effectiveDateTime ?? period.start ?? issued) ?? outer?.date,
  };
}
