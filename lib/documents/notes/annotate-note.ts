import type { Extension } from "@medplum/fhirtypes";
import { digestOf } from "../../io/digest.ts";
import { LIMITS } from "../../io/limits.ts";
import type { Annotator, CorrectedSpan } from "../../language/annotate/abbreviation.ts";
import type { Concept } from "../../language/concepts/term.ts";
import { type NarrativeOptions, sourceDigest } from "../fhir/attachment.ts";
import type { Counts } from "../fhir/counts.ts";
import { objectOf } from "../fhir/elements.ts";
import {
  groupMentions,
  type MarkerEntry,
  type MentionGroup,
  type NarrativeOutcome,
  type StoredSpan,
  storedSpan,
} from "../fhir/extensions.ts";
import { documentTypeOf, elementsOf, type FhirNote, referenceTo } from "../fhir/notes.ts";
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
  /** An `Extension` is one that an earlier run made. */
  abbreviations: (MentionGroup | Extension)[];
  entries: MarkerEntry[];
  concepts: Concept[];
  /** What this run made of each narrative. One that it could not fetch may keep an earlier run's entry. */
  narratives: NarrativeOutcome[];
}

/** What an earlier run read there, unless the attachment has since come to point at something else. */
function entryToKeep(stored: readonly StoredEntry[], path: string, source?: string): StoredEntry | undefined {
  return stored.find((entry) => entry.path === path && entry.digest && (entry.source ?? source) === source);
}

function plainWordsOf(text: string, corrections: CorrectedSpan[]): StoredSpan[] {
  const words = corrections.filter(({ expansion }) => expansion === undefined).sort((a, b) => a.start - b.start);
  const codePointsBefore = codePointCounter(text);
  return words.map((word) => storedSpan(word, codePointsBefore));
}

export async function annotateNote(
  note: FhirNote,
  options: EnrichOptions,
  counts: Counts,
  left: Allowance,
): Promise<Annotations> {
  const { annotator } = options;
  const abbreviations: Annotations["abbreviations"] = [];
  const entries: MarkerEntry[] = [];
  const narratives: NarrativeOutcome[] = [];
  const named: Concept[][] = [];
  const read = options.onNote && new Map<string, AnnotatedPassage[]>();
  const documentType = documentTypeOf(note.resource);
  const stored = storedEntries(note.resource);
  let keptModel: string | undefined;
  const passOver = (narrative: NarrativeOutcome, source?: string): void => {
    const { path, outcome } = narrative;
    const kept = OUT_OF_REACH.has(outcome) ? entryToKeep(stored, path, source) : undefined;
    narratives.push(narrative);
    entries.push(kept ?? narrative);
    if (!kept) return;
    for (const extension of kept.extensions) abbreviations.push(extension as unknown as Extension);
    // Nothing says which narrative a tag came from, so all stay until this one can be read again.
    if (options.tags) named.push(taggedConcepts(note.resource));
    keptModel = storedModel(note.resource);
  };
  for (const element of elementsOf(note)) {
    const narrative = await left.narrativeAt(element, note, options);
    const source = element.kind === "attachment" ? sourceDigest(objectOf(element.attachment)) : undefined;
    if (narrative.outcome !== "read") {
      passOver(narrative, source);
      continue;
    }
    const { path, text } = narrative;
    const digest = digestOf(text);
    const annotated = annotatePassages(narrative, annotator, { alternatives: "uncertain", documentType });
    if (annotated === "too-large") {
      left.mentions -= LIMITS.mentions;
      passOver({ path, outcome: annotated, limit: "mentions" });
      continue;
    }
    const { corrections, mentions, passages } = await withCorrections(
      { path, text, passages: narrative.passages, digest },
      annotated,
      annotator,
      stored,
    );
    left.mentions -= mentions.length;
    for (const { status } of mentions) counts[status]++;
    for (const group of groupMentions(path, text, mentions)) abbreviations.push(group);
    const plainWords = corrections.length > 0 ? plainWordsOf(text, corrections) : [];
    narratives.push({ path, outcome: "read", digest });
    entries.push({ path, outcome: "read", digest, source, plainWords });
    if (options.tags) named.push(conceptsOfPassages(passages, annotator));
    read?.set(path, passages);
  }
  options.onNote?.({
    label: referenceTo(note) ?? note.place,
    title: documentType,
    narratives: narratives.map((item) => ({ ...item, passages: read?.get(item.path) ?? [] })),
  });
  // A model that has read nothing of the note does not put its name to another's work.
  const isAnyRead = narratives.some(({ outcome }) => outcome === "read");
  const model = (isAnyRead ? undefined : keptModel) ?? annotator.modelVersion;
  const concepts = named.some(({ length }) => length > 0)
    ? await conceptsToTag(note, named.flat(), narratives, options)
    : [];
  return { model, abbreviations, entries, concepts, narratives };
}
