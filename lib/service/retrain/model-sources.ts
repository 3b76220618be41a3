// Which training objects each version was built from, so that a run can tell when the live one has outlived any.

import type { ObjectStore } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import { MODEL_SOURCES } from "./layout.ts";

/** The same version built again from other objects replaces the record: the earlier ones added nothing to it. */
export async function recordSources(store: ObjectStore, version: string, sources: readonly string[]): Promise<void> {
  await store.put(MODEL_SOURCES + version, recordText({ sources }));
}

/** Undefined for a version that retraining did not build. */
export async function readSources(store: ObjectStore, version: string): Promise<string[] | undefined> {
  return (await readRecord<{ sources: string[] }>(store, MODEL_SOURCES + version))?.value.sources;
}
