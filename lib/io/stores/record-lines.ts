// Several records in one object, as JSON Lines.

import { InputError } from "../input-error.ts";
import { linesOf } from "../lines.ts";
import { type ObjectStore, unchangedSince, WriteConflict } from "./object-store.ts";
import { parseRecord, recordText } from "./records.ts";

/** `field` is one that only this kind of record has. */
async function parseRecords<T>(bytes: Uint8Array, address: string, field: keyof T): Promise<T[]> {
  const records: T[] = [];
  for await (const { text, place } of linesOf([bytes], address)) {
    const record = parseRecord<T>(text, place);
    if (record[field] === undefined) throw new InputError(`${place}: the record has no "${String(field)}"`);
    records.push(record);
  }
  return records;
}

export async function storedRecords<T>(store: ObjectStore, key: string, field: keyof T): Promise<T[]> {
  const object = await store.get(key);
  return object ? parseRecords(object.bytes, store.address(key), field) : [];
}

export function printRecords(records: readonly object[]): string {
  return records.map((record) => `${recordText(record)}\n`).join("");
}

/** Two edits at once both take effect. An object with no record left is deleted. */
export async function editRecords<T extends object>(
  store: ObjectStore,
  key: string,
  field: keyof T,
  edit: (records: T[]) => T[],
): Promise<void> {
  // A delete has no condition, so this process's edits take turns. Other processes' meet a conditional write.
  const turn = lastEdit.then(async () => {
    for (;;) {
      const object = await store.get(key);
      const records = edit(object ? await parseRecords(object.bytes, store.address(key), field) : []);
      if (records.length === 0) return store.delete(key);
      try {
        await store.put(key, printRecords(records), unchangedSince(object));
        return;
      } catch (error) {
        if (!(error instanceof WriteConflict)) throw error;
      }
    }
  });
  lastEdit = turn.catch(() => {});
  return turn;
}

let lastEdit: Promise<void> = Promise.resolve();
