import { joinPatches, restoreOriginal } from "./bundle.ts";
import { emptyCounts } from "./counts.ts";
import { type FhirObject, objectOf } from "./elements.ts";
import { isOwnExtension } from "./extensions.ts";
import { findAllNotes } from "./notes.ts";
import { applyPatch, editList, isEmptyPatch, type Patch } from "./patch.ts";
import type { Plan } from "./rewrite.ts";
import { isOwnTag } from "./tags.ts";

export interface StripResult<T> extends Plan {
  resource: T;
  changed: boolean;
}

export function indexesWhere(list: unknown, test: (item: unknown) => boolean): number[] {
  const indexes: number[] = [];
  if (Array.isArray(list)) for (let index = 0; index < list.length; index++) if (test(list[index])) indexes.push(index);
  return indexes;
}

function stripNote(note: FhirObject): Patch {
  const patch: Patch = {};
  const extensions = indexesWhere(note.extension, isOwnExtension);
  if (extensions.length > 0) patch.extension = editList(note.extension, extensions, []);
  const meta = objectOf(note.meta);
  const tags = indexesWhere(meta.tag, isOwnTag);
  if (tags.length > 0) {
    const tag = editList(meta.tag, tags, []);
    patch.meta = "set" in tag && Object.keys(meta).length === 1 ? { set: undefined } : { within: { tag } };
  }
  return patch;
}

/** Removes Longhand's extensions and tags from a resource or Bundle. The argument is not modified. */
export function stripResource<T extends object>(resource: T): StripResult<T> {
  const patches = new Map(findAllNotes(resource).map((note) => [note.resource, stripNote(note.resource)]));
  const { patch, problems } = joinPatches(resource as FhirObject, patches, restoreOriginal);
  const changed = !isEmptyPatch(patch);
  const counts = {
    ...emptyCounts(),
    notes: patches.size,
    changed: [...patches.values()].filter((own) => !isEmptyPatch(own)).length,
  };
  return { resource: changed ? applyPatch(resource, patch) : resource, changed, patch, counts, problems };
}
