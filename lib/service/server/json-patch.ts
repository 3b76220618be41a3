import type { Patch } from "../../documents/fhir/patch.ts";

/** One step of a JSON Patch (RFC 6902). */
export type Operation = { op: "add"; path: string; value: unknown } | { op: "remove"; path: string };

/** Spells a planned patch for a server. It names nothing but what changes, so no other element can be overwritten. */
export function toJsonPatch(patch: Patch, parent: string = ""): Operation[] {
  return Object.entries(patch).flatMap(([key, change]): Operation[] => {
    const path = `${parent}/${key}`;
    if ("within" in change) return toJsonPatch(change.within, path);
    if ("set" in change)
      return [change.set === undefined ? { op: "remove", path } : { op: "add", path, value: change.set }];
    // Adding first keeps the list from being empty midway; removing from the end keeps the indexes true.
    return [
      ...change.append.map((value): Operation => ({ op: "add", path: `${path}/-`, value })),
      ...change.drop.toReversed().map((index): Operation => ({ op: "remove", path: `${path}/${index}` })),
    ];
  });
}
