import { InputError } from "../../io/input-error.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import type { Concept } from "../../language/concepts/term.ts";
import type { NarrativeOptions } from "../fhir/attachment.ts";
import type { NarrativeOutcome } from "../fhir/extensions.ts";
import { elementsOf, type FhirNote } from "../fhir/notes.ts";
import { isRestricted } from "../fhir/security.ts";
import type { AnnotatedPassage } from "../narrative/narrative.ts";
import { narrativesOf } from "./narratives.ts";

export function conceptsOfPassages(passages: readonly AnnotatedPassage[], annotator: Annotator): Concept[] {
  return passages.flatMap(({ text, mentions }) => {
    if (!annotator.conceptsIn) throw new InputError("tags: the annotator has no conceptsIn");
    return annotator.conceptsIn(text, mentions);
  });
}

/** Whether any of it is, also where restricted text may be read. */
async function hasRestrictedPart(
  note: FhirNote,
  narratives: readonly NarrativeOutcome[],
  options: NarrativeOptions,
): Promise<boolean> {
  if (!options.allowRestricted) return narratives.some(({ outcome }) => outcome === "restricted");
  if (isRestricted(note) || elementsOf(note).some((element) => element.isRestricted)) return true;
  // A label on a Binary or inside a CDA document shows only when the attachment is read without that leave.
  const read = new Set(narratives.filter(({ outcome }) => outcome === "read").map(({ path }) => path));
  const strictly = { ...options, allowRestricted: false, anyLanguage: true };
  for await (const { outcome } of narrativesOf(note, strictly, (path) => (read.has(path) ? undefined : "no-content"))) {
    if (outcome === "restricted") return true;
  }
  return false;
}

/** Each once, by CUI. A restricted note has none: a search by tag can tell of a note that its user may not read. */
export async function conceptsToTag(
  note: FhirNote,
  named: readonly Concept[],
  narratives: readonly NarrativeOutcome[],
  options: NarrativeOptions,
): Promise<Concept[]> {
  if (await hasRestrictedPart(note, narratives, options)) return [];
  return [...new Map(named.map((concept) => [concept.cui, concept])).values()].sort((a, b) => (a.cui < b.cui ? -1 : 1));
}
