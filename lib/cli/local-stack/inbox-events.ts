import { digestOf } from "../../io/digest.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { recordIn, recordText } from "../../io/stores/records.ts";
import type { Queue } from "../../service/stack/jobs.ts";
import { INBOX } from "../../service/stack/layout.ts";

/** The files that were announced, each as a digest of its name and version, since a name can name a patient. */
const ANNOUNCED = "announced.json";

function eventFor(key: string): string {
  const s3 = { bucket: { name: "local" }, object: { key: encodeURIComponent(key) } };
  return JSON.stringify({ Records: [{ eventName: "ObjectCreated:Put", s3 }] });
}

/** Returns a function that queues S3's event for each file that is new or changed in the inbox, also since a restart. */
export function inboxEvents(notes: ObjectStore, data: ObjectStore, queue: Queue): () => Promise<void> {
  let seen = new Set<string>();
  let announced: Set<string> | undefined;
  return async (): Promise<void> => {
    announced ??= new Set(recordIn<{ files: string[] }>((await data.get(ANNOUNCED))?.bytes ?? "")?.files);
    const [present, files, events] = [new Set<string>(), new Set<string>(), [] as string[]];
    for await (const { key, etag } of notes.list(INBOX)) {
      const file = digestOf(`${key}\n${etag}`).slice(0, 32);
      present.add(file);
      // Unlike an object, a file shows while it is being copied. It counts once two looks find it the same.
      const isNew = !announced.has(file) && seen.has(file) && !key.includes("/.");
      if (isNew) events.push(eventFor(key));
      if (isNew || announced.has(file)) files.add(file);
    }
    seen = present;
    if (events.length === 0 && files.size === announced.size) return;
    // In this order, a crash repeats an event and never loses one.
    await queue.send(events);
    await data.put(ANNOUNCED, recordText({ files: [...files] }));
    announced = files;
  };
}
