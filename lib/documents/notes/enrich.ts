import type { Extension } from "@medplum/fhirtypes";
import isEqual from "fast-deep-equal";
import { deriveCopy, joinPatches } from "../fhir/bundle.ts";
import { emptyCounts, type Problem } from "../fhir/counts.ts";
import { type FhirObject, isObject, listOf, stringOf } from "../fhir/elements.ts";
import {
  abbreviationExtension,
  enrichmentExtension,
  isOwnExtension,
  MentionGroup,
  type NarrativeOutcome,
} from "../fhir/extensions.ts";
import { findAllNotes, isNote } from "../fhir/notes.ts";
import { applyPatch, editList, isEmptyPatch, type Patch } from "../fhir/patch.ts";
import { printAbbreviation, printEnrichment } from "../fhir/print-extensions.ts";
import type { Plan } from "../fhir/rewrite.ts";
import { assertResource } from "../fhir/source.ts";
import { isCorrection, storedEntries, storedModel } from "../fhir/stored.ts";
import { indexesWhere, stripResource } from "../fhir/strip.ts";
import { conceptsDigest, retag } from "../fhir/tags.ts";
import { FAULTS } from "../narrative/outcome.ts";
import { Allowance } from "./allowance.ts";
import { type Annotations, annotateNote, type EnrichOptions } from "./annotate-note.ts";
import { whyNotRead } from "./narratives.ts";

export type { EnrichOptions, NoteFinding } from "./annotate-note.ts";

/** What became of one note. It holds no note text. */
interface NoteOutcome {
  /** FHIRPath from the root: `Bundle.entry[2].resource`, or the type when the note is the root. */
  place: string;
  resourceType: string;
  id?: string;
  changed: boolean;
  /** False when nothing changed but the model's version in the marker. */
  annotationsChanged: boolean;
  narratives: NarrativeOutcome[];
}

interface EnrichPlan extends Plan {
  notes: NoteOutcome[];
}

export interface EnrichResult<T> extends EnrichPlan {
  /** The enriched copy, or the argument itself when nothing changed. */
  resource: T;
  changed: boolean;
}

function ownExtensions(note: FhirObject): FhirObject[] {
  return listOf(note.extension).filter(isOwnExtension);
}

/** Empty when the note already says the same, which is what keeps a write from setting off another. */
function patchNote(note: FhirObject, annotations: Annotations, isForJson = false): Patch {
  const meta = retag(note, annotations.concepts);
  const patch: Patch = meta ? { meta } : {};
  const { extension } = note;
  const own = indexesWhere(extension, isOwnExtension);
  const fresh = isForJson && own.length === 0 ? printedExtensionsOf(annotations) : extensionsOf(annotations);
  if (own.length === 0 || !isEqual(fresh, ownExtensions(note))) patch.extension = editList(extension, own, fresh);
  return patch;
}

/** Names the element that nothing could be added to without replacing what it holds. */
function obstacleIn({ meta = {}, extension = [] }: FhirObject): string | undefined {
  if (!Array.isArray(extension)) return "extension is not a list";
  if (!isObject(meta)) return "meta is not an object";
  return meta.tag === undefined || Array.isArray(meta.tag) ? undefined : "meta.tag is not a list";
}

const asExtension = (item: MentionGroup | Extension): Extension =>
  item instanceof MentionGroup ? abbreviationExtension(item) : item;

function extensionsOf({ model, abbreviations, entries, concepts }: Annotations): Extension[] {
  return [...abbreviations.map(asExtension), enrichmentExtension(model, entries, conceptsDigest(concepts))];
}

function printedExtensionsOf({ model, abbreviations, entries, concepts }: Annotations): unknown[] {
  const printed = abbreviations.map((item) => (item instanceof MentionGroup ? printAbbreviation(item) : item));
  printed.push(printEnrichment(model, entries, conceptsDigest(concepts)));
  return printed;
}

function withinWriteLimit(note: FhirObject, annotations: Annotations, { maxBytes }: EnrichOptions): Annotations {
  if (maxBytes === undefined) return annotations;
  const { entries, narratives } = annotations;
  const abbreviations = annotations.abbreviations.map(asExtension);
  const whole = { ...annotations, abbreviations };
  if (abbreviations.every(isCorrection)) return whole;
  if (Buffer.byteLength(JSON.stringify(applyPatch(note, patchNote(note, whole)))) <= maxBytes) return whole;
  const limited = <T extends NarrativeOutcome>(item: T): T =>
    item.outcome === "read" ? { ...item, outcome: "write-limit" } : item;
  return {
    ...annotations,
    abbreviations: abbreviations.filter(isCorrection),
    entries: entries.map(limited),
    narratives: narratives.map(limited),
  };
}

/** An attachment's address does not count either: a server that gives a new one with each read would never be done with. */
function differsBeyondModel(note: FhirObject, annotations: Annotations): boolean {
  const model = storedModel(note);
  const sources = storedEntries(note).map(({ source }) => source);
  const entries = annotations.entries.map((entry, index) => ({ ...entry, source: sources[index] }));
  return model === undefined || !isEqual(extensionsOf({ ...annotations, model, entries }), ownExtensions(note));
}

/**
 * Works out what `enrichResource` would change, for callers who splice that into the source text. With `isForJson`,
 * the patch may hold values that are already printed, and serves for nothing but splicing into JSON.
 */
export async function planEnrichment(resource: object, options: EnrichOptions, isForJson = false): Promise<EnrichPlan> {
  assertResource(resource as unknown, "input");
  const counts = emptyCounts();
  const problems: Problem[] = [];
  const notes: NoteOutcome[] = [];
  const patches = new Map<object, Patch>();
  const found = findAllNotes(resource);
  const left = new Allowance(found);
  for (const note of found) {
    const { place, resource: target } = note;
    if (!isNote(target)) {
      // A report that lost its narrative must not keep words from it.
      patches.set(target, stripResource(target).patch);
      continue;
    }
    const obstacle = obstacleIn(target);
    if (obstacle) {
      problems.push({ severity: "error", message: `${place}: not enriched: ${obstacle}` });
      continue;
    }
    const annotations = withinWriteLimit(target, await annotateNote(note, options, counts, left), options);
    const { narratives } = annotations;
    const patch = patchNote(target, annotations, isForJson);
    patches.set(target, patch);
    const changed = !isEmptyPatch(patch);
    const annotationsChanged = changed && (patch.meta !== undefined || differsBeyondModel(target, annotations));
    notes.push({
      place,
      resourceType: String(target.resourceType),
      id: stringOf(target.id),
      changed,
      annotationsChanged,
      narratives,
    });
    counts.notes++;
    if (changed) counts.changed++;
    for (const narrative of narratives) {
      const { outcome } = narrative;
      counts.outcomes[outcome] = (counts.outcomes[outcome] ?? 0) + 1;
      if (FAULTS.has(outcome)) problems.push({ severity: "warning", message: whyNotRead(place, narrative) });
    }
  }
  const joined = joinPatches(resource as FhirObject, patches, deriveCopy);
  return { patch: joined.patch, notes, counts, problems: problems.concat(joined.problems) };
}

/** Annotates every note in a resource or Bundle. The argument is not modified. */
export async function enrichResource<T extends object>(resource: T, options: EnrichOptions): Promise<EnrichResult<T>> {
  const { patch, notes, counts, problems } = await planEnrichment(resource, options);
  const changed = !isEmptyPatch(patch);
  return { resource: changed ? applyPatch(resource, patch) : resource, changed, patch, notes, counts, problems };
}
