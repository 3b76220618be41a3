/** What Longhand's extensions on a note say, as they stand. */
import type { Abbreviation, Reading } from "../../language/annotate/abbreviation.ts";
import type { Code } from "../../language/concepts/term.ts";
import type { Outcome } from "../narrative/outcome.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";
import { ABBREVIATION_URL, ENRICHMENT_URL, type MarkerEntry, type StoredSpan } from "./extensions.ts";

/** The marker's entry on one narrative, with that narrative's `abbreviation` extensions. */
export interface StoredEntry extends MarkerEntry {
  extensions: FhirObject[];
}

export function partsOf(parent: FhirObject, url: string): FhirObject[] {
  return listOf(parent.extension).filter((part) => part.url === url);
}

export function partOf(parent: FhirObject, url: string): FhirObject {
  return objectOf(partsOf(parent, url)[0]);
}

const stringAt = (parent: FhirObject, url: string): string | undefined => stringOf(partOf(parent, url).valueString);

function spanOf(span: FhirObject): StoredSpan {
  return { offset: Number(partOf(span, "offset").valueInteger), length: Number(partOf(span, "length").valueInteger) };
}

export function storedModel(note: FhirObject): string | undefined {
  return stringAt(partOf(note, ENRICHMENT_URL), "model");
}

export function storedConcepts(note: FhirObject): string | undefined {
  return stringAt(partOf(note, ENRICHMENT_URL), "concepts");
}

export function storedEntries(note: FhirObject): StoredEntry[] {
  if (note.extension === undefined) return [];
  const extensions = Map.groupBy(partsOf(note, ABBREVIATION_URL), (extension) => stringAt(extension, "path"));
  return partsOf(partOf(note, ENRICHMENT_URL), "narrative").map((entry) => ({
    path: stringAt(entry, "path") ?? "",
    outcome: partOf(entry, "outcome").valueCode as Outcome,
    digest: stringAt(entry, "digest"),
    source: stringAt(entry, "source"),
    plainWords: partsOf(entry, "plainWord").map(spanOf),
    extensions: extensions.get(stringAt(entry, "path")) ?? [],
  }));
}

function readingOf(parent: FhirObject): Reading {
  const expansion = stringAt(parent, "expansion") ?? "";
  const cui = stringOf(objectOf(partOf(parent, "concept").valueCoding).code);
  return { expansion, ...(cui && { cui }), confidence: Number(partOf(parent, "confidence").valueDecimal) };
}

/** A confidence of 1 is a person's word. No model or rule gives it. */
export function isCorrection(extension: object): boolean {
  const value = (url: string): FhirObject => partOf(extension as FhirObject, url);
  return value("confidence").valueDecimal === 1 && value("status").valueCode === "resolved";
}

export function mentionsOf(extension: FhirObject, unitsBefore: (codePoints: number) => number): Abbreviation[] {
  const isResolved = partOf(extension, "status").valueCode === "resolved";
  const [best, ...alternatives] = (isResolved ? [extension] : partsOf(extension, "candidate")).map(readingOf);
  const codes = partsOf(extension, "code").map(({ valueCoding }) => valueCoding as Code);
  const meaning = {
    text: stringAt(extension, "text") ?? "",
    status: isResolved ? ("resolved" as const) : ("uncertain" as const),
    ...best,
    ...(codes.length > 0 && { codes }),
    ...(partOf(extension, "errorProne").valueBoolean === true && { errorProne: true as const }),
    ...(!isResolved && { alternatives }),
  };
  return partsOf(extension, "span")
    .map(spanOf)
    .map(({ offset, length }) => ({ start: unitsBefore(offset), end: unitsBefore(offset + length), ...meaning }));
}
