import { digestOf } from "../../io/digest.ts";
import type { Abbreviation, Reading } from "../../language/annotate/abbreviation.ts";
import type { NarrativeOptions } from "../fhir/attachment.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "../fhir/elements.ts";
import { ABBREVIATION_URL, ENRICHMENT_URL } from "../fhir/extensions.ts";
import { findAllNotes } from "../fhir/notes.ts";
import { unitCounter } from "../narrative/offsets.ts";
import type { Outcome } from "../narrative/outcome.ts";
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

/** The text may be as it was, and this reader cannot tell. */
const OUT_OF_REACH = new Set<Outcome | undefined>(["not-fetched", "restricted", "access-denied"]);

export function partsOf(parent: FhirObject, url: string): FhirObject[] {
  return listOf(parent.extension).filter((part) => part.url === url);
}

export function partOf(parent: FhirObject, url: string): FhirObject {
  return objectOf(partsOf(parent, url)[0]);
}

function readingOf(parent: FhirObject): Reading {
  const expansion = stringOf(partOf(parent, "expansion").valueString) ?? "";
  const cui = stringOf(objectOf(partOf(parent, "concept").valueCoding).code);
  return { expansion, ...(cui && { cui }), confidence: Number(partOf(parent, "confidence").valueDecimal) };
}

function mentionsOf(extension: FhirObject, unitsBefore: (codePoints: number) => number): Abbreviation[] {
  const isResolved = partOf(extension, "status").valueCode === "resolved";
  const [best, ...alternatives] = (isResolved ? [extension] : partsOf(extension, "candidate")).map(readingOf);
  const meaning = {
    text: stringOf(partOf(extension, "text").valueString) ?? "",
    status: isResolved ? ("resolved" as const) : ("uncertain" as const),
    ...best,
    ...(partOf(extension, "errorProne").valueBoolean === true && { errorProne: true as const }),
    ...(!isResolved && { alternatives }),
  };
  return partsOf(extension, "span").map((span) => {
    const offset = Number(partOf(span, "offset").valueInteger);
    const length = Number(partOf(span, "length").valueInteger);
    return { start: unitsBefore(offset), end: unitsBefore(offset + length), ...meaning };
  });
}

const pathOf = (parent: FhirObject): string => stringOf(partOf(parent, "path").valueString) ?? "";
const storedDigest = (entry: FhirObject): string | undefined => stringOf(partOf(entry, "digest").valueString);

/** Reads Longhand's extensions back from a resource or Bundle, with the text that they describe. */
export async function readEnrichment(resource: object, options: NarrativeOptions = {}): Promise<StoredNarrative[]> {
  const stored: StoredNarrative[] = [];
  for (const note of findAllNotes(resource)) {
    const marker = partOf(note.resource, ENRICHMENT_URL);
    const modelVersion = stringOf(partOf(marker, "model").valueString) ?? "";
    const entries = partsOf(marker, "narrative");
    const annotated = new Set(entries.filter(storedDigest).map(pathOf));
    const narratives = narrativesOf(note, { ...options, anyLanguage: true }, (path) =>
      annotated.has(path) ? undefined : "no-content",
    );
    const current = new Map(await Array.fromAsync(narratives, (narrative) => [narrative.path, narrative] as const));
    const extensions = Map.groupBy(partsOf(note.resource, ABBREVIATION_URL), pathOf);
    for (const entry of entries) {
      const path = pathOf(entry);
      const digest = storedDigest(entry);
      const now = current.get(path);
      const text = now?.outcome === "read" && digestOf(now.text) === digest ? now.text : undefined;
      const isOutOfReach = OUT_OF_REACH.has(now?.outcome);
      const unitsBefore = unitCounter(text ?? "");
      const abbreviations = (extensions.get(path) ?? []).flatMap((extension) => mentionsOf(extension, unitsBefore));
      stored.push({
        place: note.place,
        path,
        modelVersion,
        outcome: partOf(entry, "outcome").valueCode as Outcome,
        ...(text !== undefined && { text }),
        isStale: digest !== undefined && text === undefined && !isOutOfReach,
        abbreviations: abbreviations.sort((a, b) => a.start - b.start),
      });
    }
  }
  return stored;
}
