import { type FhirObject, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { ABBREVIATION_URL, ENRICHMENT_URL } from "../../documents/fhir/extensions.ts";
import { findNotes, isNote, NOTE_TYPES, typeNamesOf } from "../../documents/fhir/notes.ts";
import { partOf, partsOf } from "../../documents/fhir/stored.ts";
import { type EnrichOptions, enrichResource } from "../../documents/notes/enrich.ts";
import { shortFormKey, singularOf } from "../../language/lexicon/short-form.ts";
import type { Search } from "./search.ts";

const SEARCHED_TYPES = [...NOTE_TYPES, "Bundle"];

/** Which notes a run takes. A note must meet every condition that is set, and any one item of a list. */
export interface Selection {
  /** The first and last day of the note's own date, as written: `2020-01-31`. */
  since?: string;
  until?: string;
  /** The earliest `meta.lastUpdated`, as an instant. */
  changedSince?: string;
  /** Resource types, or codes of the note's type as `code` or `system|code`. */
  types?: string[];
  /** Short forms, in the stored annotations or in those that the note would get now. */
  abbreviations?: string[];
  /** Versions of the model that wrote the stored annotations. */
  writtenBy?: string[];
}

export function isNarrowed(selection: Selection): boolean {
  return Object.values(selection).some((condition) => condition !== undefined);
}

/** Where a run's files go, below outbox/files/. A narrowed run enriches only some notes, so it replaces no result. */
export function resultsFolder(run: string, selection: Selection): string {
  return isNarrowed(selection) ? `${run}/` : "";
}

function splitTypes({ types = [] }: Selection): { resourceTypes: string[]; codes: string[] } {
  const names = types.map((type) => type.toLowerCase());
  const named = SEARCHED_TYPES.filter((type) => names.includes(type.toLowerCase()));
  const codes = names.filter((name) => !named.some((type) => type.toLowerCase() === name));
  return { resourceTypes: named.length > 0 ? named : SEARCHED_TYPES, codes };
}

/** Searches that find at least the selected notes. The days are widened, as the server's time zone is its own. */
export function searchesFor(selection: Selection): Search[] {
  const bound = (prefix: string, day: string | undefined, days: number): [string, string][] =>
    day ? [["date", prefix + Temporal.PlainDate.from(day).add({ days }).toString()]] : [];
  const filters = [...bound("ge", selection.since, -1), ...bound("le", selection.until, 1)];
  return splitTypes(selection).resourceTypes.map((type) => (type === "Bundle" ? { type } : { type, filters }));
}

function isWithinDays(note: FhirObject, { since, until }: Selection): boolean {
  if (since === undefined && until === undefined) return true;
  const day = stringOf(note.date ?? note.effectiveDateTime ?? objectOf(note.effectivePeriod).start)?.slice(0, 10);
  // A date may be only a year or a month.
  return day !== undefined && day >= (since ?? day).slice(0, day.length) && day <= (until ?? day);
}

function notesIn(resource: object): FhirObject[] {
  return findNotes(resource).map((note) => note.resource);
}

/** Most reports have no narrative. One that has lost it still has extensions to lose. */
export function needsLook(note: FhirObject): boolean {
  return isNote(note) || partsOf(note, ENRICHMENT_URL).length > 0;
}

function hasValue(resource: object, url: string, part: string, test: (value: string) => boolean): boolean {
  return notesIn(resource).some((note) =>
    partsOf(note, url).some((extension) => test(stringOf(partOf(extension, part).valueString) ?? "")),
  );
}

/** How many notes a resource holds if any of them is selected, or else 0. `copy` gives a result that is kept apart. */
export async function countSelected(
  resource: FhirObject,
  selection: Selection,
  reading: () => Promise<EnrichOptions>,
  copy?: () => Promise<object | undefined>,
): Promise<number> {
  const { changedSince, abbreviations, writtenBy } = selection;
  const { resourceTypes, codes } = splitTypes(selection);
  const notes = notesIn(resource).filter(needsLook);
  const fits = (note: FhirObject): boolean =>
    [note, resource].some(({ resourceType }) => resourceTypes.includes(String(resourceType))) &&
    (codes.length === 0 || typeNamesOf(note).some((name) => codes.includes(name))) &&
    isWithinDays(note, selection);
  if (!notes.some(fits)) return 0;
  if (changedSince && !(Date.parse(`${objectOf(resource.meta).lastUpdated}`) >= Date.parse(changedSince))) return 0;
  if (!abbreviations && !writtenBy) return notes.length;

  const stored = [resource, (await copy?.()) ?? {}];
  const isByModel = (one: object): boolean =>
    hasValue(one, ENRICHMENT_URL, "model", (version) => writtenBy?.includes(version) === true);
  if (writtenBy && !stored.some(isByModel)) return 0;
  if (!abbreviations) return notes.length;
  const keys = abbreviations.map(shortFormKey);
  const isNamed = (written: string): boolean =>
    [written, singularOf(written)].some((form) => keys.includes(shortFormKey(form)));
  const hasForm = (one: object): boolean => hasValue(one, ABBREVIATION_URL, "text", isNamed);
  return stored.some(hasForm) || hasForm((await enrichResource(resource, await reading())).resource) ? notes.length : 0;
}
