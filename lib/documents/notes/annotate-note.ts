import type { Extension } from "@medplum/fhirtypes";
import { digestOf } from "../../io/digest.ts";
import { LIMITS } from "../../io/limits.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import type { Concept } from "../../language/concepts/term.ts";
import { type NarrativeOptions, sourceDigest } from "../fhir/attachment.ts";
import type { Counts } from "../fhir/counts.ts";
import { objectOf } from "../fhir/elements.ts";
import { abbreviationExtensions, type MarkerEntry, type NarrativeOutcome, storedSpan } from "../fhir/extensions.ts";
import { documentTypeOf, type FhirNote, narrativeElements, referenceTo } from "../fhir/notes.ts";
import { type StoredEntry, storedEntries, storedModel } from "../fhir/stored.ts";
import { taggedConcepts } from "../fhir/tags.ts";
import { type AnnotatedPassage, annotatePassages } from "../narrative/narrative.ts";
import { codePointCounter } from "../narrative/offsets.ts";
import { OUT_OF_REACH } from "../narrative/outcome.ts";
import type { Allowance } from "./allowance.ts";
import { withCorrections } from "./corrections.ts";
import { conceptsOfPassages, conceptsToTag } from "./note-concepts.ts";

export interface EnrichOptions extends NarrativeOptions {
  annotator: Annotator;
  /** Tags each note that is not restricted with the conditions, drugs, procedures and tests that it names. */
  tags?: boolean;
  /** A server's write limit. A note that would pass it, as compact JSON, gets only the marker and corrections. */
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

/** What a note's extensions are to say. */
export interface Annotations {
  model: string;
  abbreviations: Extension[];
  entries: MarkerEntry[];
  concepts: Concept[];
  /** What this run made of each narrative. One that it could not fetch may keep an earlier run's entry. */
  narratives: NarrativeOutcome[];
}

function sourcesOf({ resource }: FhirNote): Map<string, string | undefined> {
  const attachments = narrativeElements(resource).filter((element) => element.kind === "attachment");
  return new Map(attachments.map(({ path, attachment }) => [path, sourceDigest(objectOf(attachment))]));
}

/** What an earlier run read there, unless the attachment has since come to point at something else. */
function entryToKeep(stored: readonly StoredEntry[], path: string, source?: string): StoredEntry | undefined {
  return stored.find((entry) => entry.path === path && entry.digest && (entry.source ?? source) === source);
}

export async function annotateNote(
  note: FhirNote,
  options: EnrichOptions,
  counts: Counts,
  left: Allowance,
): Promise<Annotations> {
  const { annotator } = options;
  const abbreviations: Extension[][] = [];
  const entries: MarkerEntry[] = [];
  const narratives: NarrativeOutcome[] = [];
  const named: Concept[][] = [];
  const read = new Map<string, AnnotatedPassage[]>();
  const documentType = documentTypeOf(note.resource);
  const [stored, sources] = [storedEntries(note.resource), sourcesOf(note)];
  let keptModel: string | undefined;
  const passOver = (narrative: NarrativeOutcome): void => {
    const { path, outcome } = narrative;
    const kept = OUT_OF_REACH.has(outcome) ? entryToKeep(stored, path, sources.get(path)) : undefined;
    narratives.push(narrative);
    entries.push(kept ?? narrative);
    if (!kept) return;
    abbreviations.push(kept.extensions as unknown as Extension[]);
    // Nothing says which narrative a tag came from, so all stay until this one can be read again.
    if (options.tags) named.push(taggedConcepts(note.resource));
    keptModel = storedModel(note.resource);
  };
  for await (const narrative of left.narrativesOf(note, options)) {
    if (narrative.outcome !== "read") {
      passOver(narrative);
      continue;
    }
    const { path, text } = narrative;
    const digest = digestOf(text);
    const annotated = annotatePassages(narrative, annotator, { alternatives: "uncertain", documentType });
    if (annotated === "too-large") {
      left.mentions -= LIMITS.mentions;
      passOver({ path, outcome: annotated });
      continue;
    }
    const { corrections, mentions, passages } = await withCorrections(
      { ...narrative, digest },
      annotated,
      annotator,
      stored,
    );
    left.mentions -= mentions.length;
    for (const { status } of mentions) counts[status]++;
    abbreviations.push(abbreviationExtensions(path, text, mentions));
    const words = corrections.filter(({ expansion }) => expansion === undefined).sort((a, b) => a.start - b.start);
    const codePointsBefore = codePointCounter(words.length > 0 ? text : "");
    const plainWords = words.map((word) => storedSpan(word, codePointsBefore));
    narratives.push({ path, outcome: "read", digest });
    entries.push({ path, outcome: "read", digest, source: sources.get(path), plainWords });
    if (options.tags) named.push(conceptsOfPassages(passages, annotator));
    if (options.onNote) read.set(path, passages);
  }
  options.onNote?.({
    label: referenceTo(note) ?? note.place,
    title: documentType,
    narratives: narratives.map((item) => ({ ...item, passages: read.get(item.path) ?? [] })),
  });
  // A model that has read nothing of the note does not put its name to another's work.
  const isAnyRead = narratives.some(({ outcome }) => outcome === "read");
  const model = (isAnyRead ? undefined : keptModel) ?? annotator.modelVersion;
  const concepts = await conceptsToTag(note, named.flat(), narratives, options);
  return { model, abbreviations: abbreviations.flat(), entries, concepts, narratives };
}
