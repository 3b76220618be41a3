import { findBinary } from "./attachment.ts";
import { type FhirObject, objectOf, stringOf } from "./elements.ts";
import { entriesOf, type FhirNote, findNotes, narrativeElements } from "./notes.ts";
import { editList } from "./patch.ts";
import type { ResourceSource } from "./source.ts";

/** The note, the Bundles around it, and the Binaries that hold its text. */
function holdersOf(note: FhirNote): (FhirObject | undefined)[] {
  const binaries = narrativeElements(note.resource).map((element) => {
    const url = element.kind === "attachment" ? stringOf(objectOf(element.attachment).url) : undefined;
    return url === undefined ? undefined : findBinary(url, note)?.resource;
  });
  return [note.resource, ...note.bundles.map(({ bundle }) => bundle), ...binaries];
}

/** Prints a resource without the entries that hold these notes (`Type/id`). A note or a document goes whole. */
export function withoutNotes({ resource, print }: ResourceSource, references: ReadonlySet<string>): string {
  const notes = findNotes(resource).filter(({ resource: note }) => references.has(`${note.resourceType}/${note.id}`));
  if (notes.length === 0) return print({});
  if (resource.resourceType !== "Bundle" || resource.type === "document") return "";
  const holders = new Set(notes.flatMap(holdersOf));
  const entries = entriesOf(objectOf(resource));
  const drop = entries.flatMap((entry, index) => (holders.has(objectOf(entry.resource)) ? [index] : []));
  return print({ entry: editList(entries, drop, []) });
}
