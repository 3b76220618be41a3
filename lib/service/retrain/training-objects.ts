// What stands under the training prefix, and how each object is read.

import { Readable } from "node:stream";
import type { ByteSource } from "../../io/bytes.ts";
import { digestOf } from "../../io/digest.ts";
import { extensionOf } from "../../io/files.ts";
import type { ObjectInfo, ObjectStore } from "../../io/stores/object-store.ts";
import { TRAINING } from "../stack/layout.ts";

type ObjectKind = "lexicon" | "labels" | "notes";

interface OpenObject extends ObjectInfo {
  /** Good until the next object is asked for. */
  bytes: ByteSource;
}

const LEXICON_EXTENSIONS = [".csv", ".tsv", ".rrf"];
/** Smaller objects are fetched ahead, since their round trips would take longer than their harvest. */
const FETCHED_AHEAD = { bytes: 2 ** 20, objects: 16 };

export function kindOf(key: string): ObjectKind {
  const path = key.slice(TRAINING.length).toLowerCase();
  if (/^(?:labell?ed|labels|corrections|audit)[/.]/.test(path)) return "labels";
  const isLexicon =
    /^lexicons?[/.]|(?:^|\/)lrabr(?:\.gz)?$/.test(path) || LEXICON_EXTENSIONS.includes(extensionOf(path));
  return isLexicon ? "lexicon" : "notes";
}

export const shortDigest = (...parts: unknown[]): string => digestOf(JSON.stringify(parts)).slice(0, 16);

/** Stands for one version of one object, without its key, which can name a patient. */
export const sourceOf = ({ key, etag }: ObjectInfo): string => shortDigest(key, etag);

/** By source, in the order of their keys. Empty and hidden objects, such as `.DS_Store`, are left out. */
export async function listTrainingObjects(store: ObjectStore): Promise<Map<string, ObjectInfo>> {
  const objects = new Map<string, ObjectInfo>();
  for await (const object of store.list(TRAINING)) {
    if (object.size > 0 && !object.key.includes("/.")) objects.set(sourceOf(object), object);
  }
  return objects;
}

/** Opens each object as it is now, which may be another version than was listed. A deleted one is left out. */
export async function* openObjects(store: ObjectStore, objects: readonly ObjectInfo[]): AsyncGenerator<OpenObject> {
  const isSmall = ({ size }: ObjectInfo): boolean => size <= FETCHED_AHEAD.bytes;
  const fetched = Readable.from(objects.filter(isSmall)).map(({ key }: ObjectInfo) => store.get(key), {
    concurrency: FETCHED_AHEAD.objects,
  });
  for await (const object of fetched) if (object) yield { ...object, bytes: [object.bytes] };
  for (const { key } of objects.filter((object) => !isSmall(object))) {
    const object = await store.stream(key);
    if (!object) continue;
    try {
      yield { key, size: object.size, etag: object.etag, bytes: object.body };
    } finally {
      object.body.destroy();
    }
  }
}
