// With FilesFromServer, a file's ids are the server's, so a note that is removed there is cut out of the outbox's files.
// A removal is recorded before it looks for files, and a file is indexed before it looks for removals: one finds the other.

import pLimit from "p-limit";
import { findNotes } from "../../documents/fhir/notes.ts";
import { parseDocument, piecesOf } from "../../documents/fhir/pieces.ts";
import type { ResourceSource } from "../../documents/fhir/source.ts";
import { withoutNotes } from "../../documents/fhir/without-notes.ts";
import { asBuffer, asFileNamed, type ByteSource } from "../../io/bytes.ts";
import { digestOf } from "../../io/digest.ts";
import { InputError } from "../../io/input-error.ts";
import { splitLines } from "../../io/lines.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import { noteReference } from "../server/notifications.ts";
import { FILE_INDEX, fileOutboxKey, REMOVED_NOTES } from "../stack/layout.ts";

const REQUESTS_AT_ONCE = 16;

/** The notes of one file that fall in one shard. */
interface IndexEntry {
  name: string;
  references: string[];
}

/** One of 256, so a large file costs few writes and a removal reads little. */
const shardOf = (reference: string): string => `${FILE_INDEX}${digestOf(reference).slice(0, 2)}/`;

/** Each line of NDJSON, or the whole of any other file, with the resources in it. A bad line has none. */
async function* unitsOf(body: ByteSource, name: string): AsyncGenerator<[Uint8Array, ResourceSource[]]> {
  for await (const piece of piecesOf(body, name)) {
    for (const bytes of piece.firstLine === undefined ? [piece.bytes] : splitLines(asBuffer(piece.bytes))) {
      const sources = await parseDocument({ name, bytes }).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        return [];
      });
      yield [bytes, sources];
    }
  }
}

async function referencesIn(store: ObjectStore, name: string): Promise<Set<string>> {
  const references = new Set<string>();
  const file = await store.stream(fileOutboxKey(name));
  for await (const [, sources] of file ? unitsOf(file.body, name) : []) {
    for (const { resource } of sources.flatMap((source) => findNotes(source.resource))) {
      const reference = noteReference(`${resource.resourceType}/${resource.id ?? ""}`);
      if (reference) references.add(reference);
    }
  }
  return references;
}

async function writeIndex(store: ObjectStore, name: string, all: Set<string>): Promise<void> {
  await pLimit(REQUESTS_AT_ONCE).map(Map.groupBy(all, shardOf), ([shard, references]) =>
    store.put(shard + digestOf(name), recordText({ name, references } satisfies IndexEntry)),
  );
}

async function cutOut(store: ObjectStore, name: string, removed: Set<string>): Promise<void> {
  const key = fileOutboxKey(name);
  const file = await store.stream(key);
  if (!file) return;
  let isEmpty = true;
  const rest = async function* (): AsyncGenerator<Uint8Array> {
    for await (const [bytes, sources] of unitsOf(file.body, name)) {
      const kept =
        sources.length === 0 ? bytes : Buffer.from(sources.map((source) => withoutNotes(source, removed)).join(""));
      if (kept.length === 0) continue;
      isEmpty = false;
      yield kept;
    }
  };
  await store.put(key, asFileNamed(name, rest()), { ifMatch: file.etag }).finally(() => file.body.destroy());
  if (isEmpty) await store.delete(key);
}

/** Indexes a file of the outbox, and cuts out every note that has been removed so far. */
export async function applyRemovals(store: ObjectStore, name: string): Promise<void> {
  const references = await referencesIn(store, name);
  await writeIndex(store, name, references);
  const removed = new Set<string>();
  for await (const { key } of store.list(REMOVED_NOTES)) {
    const reference = key.slice(REMOVED_NOTES.length);
    if (references.has(reference)) removed.add(reference);
  }
  if (removed.size === 0) return;
  await cutOut(store, name, removed);
  // The file's expiry starts again with its rewriting, and the index must not expire first.
  await writeIndex(store, name, references);
}

export async function removeFromFiles(store: ObjectStore, reference: string): Promise<void> {
  await store.put(REMOVED_NOTES + reference, "");
  const entries = await Array.fromAsync(store.list(shardOf(reference)));
  const names = await pLimit(REQUESTS_AT_ONCE).map(entries, async ({ key }) => {
    const entry = (await readRecord<IndexEntry>(store, key))?.value;
    return entry?.references.includes(reference) ? [entry.name] : [];
  });
  for (const name of names.flat()) await applyRemovals(store, name);
}
