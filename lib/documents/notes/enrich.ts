import type { Extension } from "@medplum/fhirtypes";
import isEqual from "fast-deep-equal";
import { digestOf } from "../../io/digest.ts";
import { LIMITS } from "../../io/limits.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import type { NarrativeOptions } from "../fhir/attachment.ts";
import { deriveCopy, joinPatches } from "../fhir/bundle.ts";
import { type Counts, emptyCounts, type Problem } from "../fhir/counts.ts";
import { type FhirObject, isObject, listOf, objectOf, stringOf } from "../fhir/elements.ts";
import {
  abbreviationExtensions,
  ENRICHED_TAG,
  enrichmentExtension,
  isOwnExtension,
  isOwnTag,
  type NarrativeOutcome,
} from "../fhir/extensions.ts";
import { documentTypeOf, type FhirNote, findAllNotes, isNote, referenceTo } from "../fhir/notes.ts";
import { applyPatch, editList, isEmptyPatch, type Patch } from "../fhir/patch.ts";
import type { Plan } from "../fhir/rewrite.ts";
import { assertResource } from "../fhir/source.ts";
import { indexesWhere, stripResource } from "../fhir/strip.ts";
import { type AnnotatedPassage, annotatePassages, placeMentions } from "../narrative/narrative.ts";
import { FAULTS } from "../narrative/outcome.ts";
import { Allowance } from "./allowance.ts";
import { whyNotRead } from "./narratives.ts";

export interface EnrichOptions extends NarrativeOptions {
  annotator: Annotator;
  /** A server's write limit. A note that would pass it, as compact JSON, gets the marker alone. */
  maxBytes?: number;
  /** Shown each note's text and all its mentions, the unknown ones too. */
  onNote?(finding: NoteFinding): void;
}

/** A note as it was read, for showing to a person. */
export interface NoteFinding {
  /** `Type/id`, or its place when it has no id. */
  label: string;
  title?: string;
  narratives: (NarrativeOutcome & { passages: AnnotatedPassage[] })[];
}

/** What became of one note. It holds no note text. */
export interface NoteOutcome {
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

interface Annotations {
  abbreviations: Extension[];
  narratives: NarrativeOutcome[];
}

async function annotateNote(
  note: FhirNote,
  options: EnrichOptions,
  counts: Counts,
  left: Allowance,
): Promise<Annotations> {
  const abbreviations: Extension[] = [];
  const narratives: NarrativeOutcome[] = [];
  const read = new Map<string, AnnotatedPassage[]>();
  const documentType = documentTypeOf(note.resource);
  for await (const narrative of left.narrativesOf(note, options)) {
    if (narrative.outcome !== "read") {
      narratives.push(narrative);
      continue;
    }
    const { path } = narrative;
    const digest = digestOf(narrative.text);
    const passages = annotatePassages(narrative, options.annotator, { alternatives: "uncertain", documentType });
    if (passages === "too-large") {
      left.mentions -= LIMITS.mentions;
      narratives.push({ path, outcome: passages });
      continue;
    }
    let mentions = placeMentions(narrative, passages);
    if (options.annotator.correct) mentions = await options.annotator.correct(digest, mentions);
    left.mentions -= mentions.length;
    for (const { status } of mentions) counts[status]++;
    for (const extension of abbreviationExtensions(path, narrative.text, mentions)) abbreviations.push(extension);
    narratives.push({ path, outcome: "read", digest });
    if (options.onNote) read.set(path, passages);
  }
  options.onNote?.({
    label: referenceTo(note) ?? note.place,
    title: documentType,
    narratives: narratives.map((item) => ({ ...item, passages: read.get(item.path) ?? [] })),
  });
  return { abbreviations, narratives };
}

function ownExtensions(note: FhirObject): FhirObject[] {
  return listOf(note.extension).filter(isOwnExtension);
}

/** Empty when the note already says the same, which is what keeps a write from setting off another. */
function patchNote(note: FhirObject, fresh: Extension[]): Patch {
  const patch: Patch = {};
  const { meta, extension } = note;
  const { tag } = objectOf(meta);
  if (meta === undefined) patch.meta = { set: { tag: [{ ...ENRICHED_TAG }] } };
  else if (!listOf(tag).some(isOwnTag)) patch.meta = { within: { tag: editList(tag, [], [{ ...ENRICHED_TAG }]) } };
  if (extension === undefined || !isEqual(fresh, ownExtensions(note))) {
    patch.extension = editList(extension, indexesWhere(extension, isOwnExtension), fresh);
  }
  return patch;
}

/** Names the element that nothing could be added to without replacing what it holds. */
function obstacleIn({ meta = {}, extension = [] }: FhirObject): string | undefined {
  if (!Array.isArray(extension)) return "extension is not a list";
  if (!isObject(meta)) return "meta is not an object";
  return meta.tag === undefined || Array.isArray(meta.tag) ? undefined : "meta.tag is not a list";
}

function withinWriteLimit(note: FhirObject, annotations: Annotations, options: EnrichOptions): Annotations {
  const { abbreviations, narratives } = annotations;
  if (options.maxBytes === undefined || abbreviations.length === 0) return annotations;
  const fresh = [...abbreviations, enrichmentExtension(options.annotator.modelVersion, narratives)];
  if (Buffer.byteLength(JSON.stringify(applyPatch(note, patchNote(note, fresh)))) <= options.maxBytes)
    return annotations;
  return {
    abbreviations: [],
    narratives: narratives.map((item) => (item.outcome === "read" ? { ...item, outcome: "write-limit" } : item)),
  };
}

function differsBeyondModel(note: FhirObject, { abbreviations, narratives }: Annotations): boolean {
  const stored = ownExtensions(note);
  const model = stringOf(listOf(stored.at(-1)?.extension).find(({ url }) => url === "model")?.valueString);
  return model === undefined || !isEqual([...abbreviations, enrichmentExtension(model, narratives)], stored);
}

/** Works out what `enrichResource` would change, for callers who splice that into the source text. */
export async function planEnrichment(resource: object, options: EnrichOptions): Promise<EnrichPlan> {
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
    const { abbreviations, narratives } = annotations;
    const patch = patchNote(target, [
      ...abbreviations,
      enrichmentExtension(options.annotator.modelVersion, narratives),
    ]);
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
    for (const { path, outcome } of narratives) {
      counts.outcomes[outcome] = (counts.outcomes[outcome] ?? 0) + 1;
      if (FAULTS.has(outcome)) problems.push({ severity: "warning", message: whyNotRead(place, { path, outcome }) });
    }
  }
  return { patch: joinPatches(resource as FhirObject, patches, deriveCopy), notes, counts, problems };
}

/** Annotates every note in a resource or Bundle. The argument is not modified. */
export async function enrichResource<T extends object>(resource: T, options: EnrichOptions): Promise<EnrichResult<T>> {
  const { patch, notes, counts, problems } = await planEnrichment(resource, options);
  const changed = !isEmptyPatch(patch);
  return { resource: changed ? applyPatch(resource, patch) : resource, changed, patch, notes, counts, problems };
}
