import { objectOf } from "../../documents/fhir/elements.ts";
import { InputError } from "../input-error.ts";
import { parseJson } from "../json.ts";
import type { ObjectStore } from "./object-store.ts";

/** Of the JSON objects that the backfill, the sweep and retraining store. */
const RECORD_FORMAT = 1;

export function recordText(value: object, indent?: number): string {
  return JSON.stringify({ ...value, format: RECORD_FORMAT }, null, indent);
}

export async function readRecord<T>(store: ObjectStore, key: string): Promise<{ value: T; etag: string } | undefined> {
  const object = await store.get(key);
  if (!object) return undefined;
  const { format, ...value } = objectOf(parseJson(new TextDecoder().decode(object.bytes), store.address(key)));
  if (format !== RECORD_FORMAT) throw new InputError(`${store.address(key)}: not a format ${RECORD_FORMAT} record`);
  return { value: value as T, etag: object.etag };
}
