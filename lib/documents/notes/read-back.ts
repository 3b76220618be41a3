import { digestOf } from "../../io/digest.ts";
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import type { NarrativeOptions } from "../fhir/attachment.ts";
import { findAllNotes } from "../fhir/notes.ts";
import { mentionsOf, storedEntries, storedModel } from "../fhir/stored.ts";
import { unitCounter } from "../narrative/offsets.ts";
import { OUT_OF_REACH, type Outcome } from "../narrative/outcome.ts";
import { narrativesOf } from "./narratives.ts";

/** What Longhand's extensions say of one narrative. */
export interface StoredNarrative {
  /** FHIRPath of the note from the root: `Bundle.entry[2].resource`, or the type when the note is the root. */
  place: string;
  path: string;
  modelVersion: string;
  outcome: Outcome;
  /** The text that was annotated. Absent when it cannot be had, or has changed since. */
  text?: string;
  /** The narrative was changed or removed after it was annotated, so its abbreviations no longer hold. */
  isStale: boolean;
  /** In order. Offsets are UTF-16 units of `text`; without `text` they are the stored code points. */
  abbreviations: Abbreviation[];
}

/** Reads Longhand's extensions back from a resource or Bundle, with the text that they describe. */
export async function readEnrichment(resource: object, options: NarrativeOptions = {}): Promise<StoredNarrative[]> {
  const stored: StoredNarrative[] = [];
  for (const note of findAllNotes(resource)) {
    const modelVersion = storedModel(note.resource) ?? "";
    const entries = storedEntries(note.resource);
    const annotated = new Set(entries.filter(({ digest }) => digest).map(({ path }) => path));
    const narratives = narrativesOf(note, { ...options, anyLanguage: true }, (path) =>
      annotated.has(path) ? undefined : "no-content",
    );
    const current = new Map(await Array.fromAsync(narratives, (narrative) => [narrative.path, narrative] as const));
    for (const { path, outcome, digest, extensions } of entries) {
      const now = current.get(path);
      const text = now?.outcome === "read" && digestOf(now.text) === digest ? now.text : undefined;
      const isOutOfReach = OUT_OF_REACH.has(now?.outcome) || now?.outcome === "restricted";
      const unitsBefore = unitCounter(text ?? "");
      const abbreviations = extensions.flatMap((extension) => mentionsOf(extension, unitsBefore));
      stored.push({
        place: note.place,
        path,
        modelVersion,
        outcome,
        ...(text !== undefined && { text }),
        isStale: digest !== undefined && text === undefined && !isOutOfReach,
        abbreviations: abbreviations.sort((a, b) => a.start - b.start),
      });
    }
  }
  return stored;
}
