import type { FhirObject } from "./elements.ts";

/**
 * The changes to one object or array, by member name or index. Enriching and stripping only plan a patch. It is then
 * applied to an object, or spliced into the source JSON or XML, which leaves every other byte as it was.
 */
export type Patch = Record<string, Change>;

export type Change =
  /** Adds or replaces a member; `undefined` removes it. */
  | { set: unknown }
  /** Edits a list that exists. */
  | { drop: number[]; append: unknown[] }
  /** Edits an object or list that exists. */
  | { within: Patch };

export function isEmptyPatch(patch: Patch): boolean {
  return Object.keys(patch).length === 0;
}

/** Drops and appends items. FHIR forbids an empty list, so one that loses its last item goes too. */
export function editList(list: unknown, drop: number[], append: unknown[]): Change {
  if (!Array.isArray(list)) return { set: append };
  return list.length - drop.length + append.length === 0 ? { set: undefined } : { drop, append };
}

/** Returns a patched copy that shares whatever did not change. */
export function applyPatch<T extends object>(target: T, patch: Patch): T {
  const copy = (Array.isArray(target) ? [...target] : { ...target }) as FhirObject;
  for (const [key, change] of Object.entries(patch)) {
    if ("within" in change) copy[key] = applyPatch(copy[key] as object, change.within);
    else if ("drop" in change) {
      const dropped = new Set(change.drop);
      copy[key] = [...(copy[key] as unknown[]).filter((_, index) => !dropped.has(index)), ...change.append];
    } else if (change.set === undefined) delete copy[key];
    else copy[key] = change.set;
  }
  return copy as T;
}
