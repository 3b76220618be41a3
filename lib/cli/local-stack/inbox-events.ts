import type { ObjectStore } from "../../io/stores/object-store.ts";
import { INBOX } from "../../service/stack/layout.ts";

/** Returns a function that gives S3's event for each file that is new or changed in the inbox. */
export function inboxEvents(notes: ObjectStore): () => Promise<string[]> {
  const seen = new Map<string, string>();
  const announced = new Map<string, string>();
  return async (): Promise<string[]> => {
    const events: string[] = [];
    for await (const { key, etag } of notes.list(INBOX)) {
      // Unlike an object, a file shows while it is being copied. It counts once two looks find it the same.
      if (seen.get(key) === etag && announced.get(key) !== etag && !key.includes("/.")) {
        const s3 = { bucket: { name: "local" }, object: { key: encodeURIComponent(key) } };
        events.push(JSON.stringify({ Records: [{ eventName: "ObjectCreated:Put", s3 }] }));
        announced.set(key, etag);
      }
      seen.set(key, etag);
    }
    return events;
  };
}
