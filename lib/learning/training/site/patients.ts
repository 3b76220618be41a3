import { hash } from "node:crypto";

/** A word is learned from a site's text only if it occurs for this many distinct patients. */
export const LEAST_PATIENTS = 5;

/** 48 bits of a digest, which a number holds exactly. */
export const numberFor = (text: string): number => Number.parseInt(hash("sha1", text).slice(0, 12), 16);

/** `17`, `Patient/17` and `https://host/fhir/Patient/17/_history/2` are one patient. */
const bareId = (patient: string): string => /(?:^|\/)Patient\/([^/]+)/.exec(patient)?.[1] ?? patient;

/**
 * Stands for a patient or, as a negative number, for a document that names none. Copies that differ in line ends are
 * one document.
 */
export function patientDigest(patient: string | undefined, document: string): number {
  const name = patient?.trim();
  return name ? numberFor(`patient ${bareId(name).toLowerCase()}`) : -numberFor(document.replaceAll("\r", "").trim());
}

/** Any number of documents that name no patient may be about one person, so they bring no new word into a model. */
export const isNamed = (patient: number): boolean => patient > 0;

export function areEnoughPatients(patients: Iterable<number>): boolean {
  return new Set(Iterator.from(patients).filter(isNamed)).size >= LEAST_PATIENTS;
}

/** Counts distinct patients for each key, and forgets who they were once there are enough. */
export class PatientTally<Key> {
  /** `null` once the threshold is reached. */
  readonly #patients = new Map<Key, number[] | null>();

  /** Returns whether the key has now reached the threshold. */
  count(key: Key, patient: number): boolean {
    const patients = this.#patients.get(key);
    if (patients === null) return true;
    if (!patients) this.#patients.set(key, [patient]);
    else if (!patients.includes(patient) && patients.push(patient) === LEAST_PATIENTS) {
      this.#patients.set(key, null);
      return true;
    }
    return false;
  }

  add(entries: Iterable<[Key, number[] | null]>): void {
    for (const [key, patients] of entries) {
      if (patients) for (const patient of patients) this.count(key, patient);
      else this.#patients.set(key, null);
    }
  }

  contents(): [Key, number[] | null][] {
    return [...this.#patients];
  }

  common(): Key[] {
    return this.contents().flatMap(([key, patients]) => (patients ? [] : [key]));
  }
}
