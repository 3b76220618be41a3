// Corrections and audits are stored as JSON Lines, each line with the number of its format.
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import { linesOf } from "../../io/lines.ts";
import { type ObjectStore, unchangedSince, WriteConflict } from "../../io/stores/object-store.ts";

const FORMAT = 1;

/** `field` is one that only this kind of record has. */
async function parseRecords<T>(bytes: Uint8Array, address: string, field: keyof T): Promise<T[]> {
  const records: T[] = [];
  for await (const { text, place } of linesOf([bytes], address)) {
    const { format, ...record } = Object(parseJson(text, place));
    if (format !== FORMAT || record[field] === undefined) {
      throw new InputError(`${place}: not a format ${FORMAT} record of the review page`);
    }
    records.push(record);
  }
  return records;
}

export async function storedRecords<T>(store: ObjectStore, key: string, field: keyof T): Promise<T[]> {
  const object = await store.get(key);
  return object ? parseRecords(object.bytes, store.address(key), field) : [];
}

export function printRecords(records: readonly object[]): string {
  return records.map((record) => `${JSON.stringify({ format: FORMAT, ...record })}\n`).join("");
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
