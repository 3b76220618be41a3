// All that Longhand stores as JSON carries the number of its format, and is written and read here.
import { InputError } from "../input-error.ts";
import type { ObjectStore } from "./object-store.ts";

/** Format 1 is released, so every later release must read it. */
export const RECORD_FORMAT = 1;

/** The member that holds the number. */
type FormatMember = "format" | "harvestFormat";

export function recordText(value: object, indent?: number, member: FormatMember = "format"): string {
  return JSON.stringify({ [member]: RECORD_FORMAT, ...value }, null, indent);
}

function decode(stored: Uint8Array | string, member: FormatMember): { format?: unknown; value?: unknown } {
  try {
    const text = typeof stored === "string" ? stored : new TextDecoder().decode(stored);
    const { [member]: format, ...value } = JSON.parse(text);
    return { format, value };
  } catch {
    // The engine's message would quote the record, which can hold a note's text.
    return {};
  }
}

/** Undefined for a record that is damaged or of another format. */
export function recordIn<T>(stored: Uint8Array | string): T | undefined {
  const { format, value } = decode(stored, "format");
  return format === RECORD_FORMAT ? (value as T) : undefined;
}

/** Throws an InputError for a record that is damaged or of another format. */
export function parseRecord<T>(stored: Uint8Array | string, place: string, member: FormatMember = "format"): T {
  const { format, value } = decode(stored, member);
  if (format === RECORD_FORMAT) return value as T;
  const advice = Number(format) > RECORD_FORMAT ? "; upgrade Longhand" : "";
  throw new InputError(`${place}: not a format ${RECORD_FORMAT} record${advice}`);
}

/** Undefined when there is no such object. */
export async function readRecord<T>(store: ObjectStore, key: string): Promise<{ value: T; etag: string } | undefined> {
  const object = await store.get(key);
  return object && { value: parseRecord<T>(object.bytes, store.address(key)), etag: object.etag };
}
