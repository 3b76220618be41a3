import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { type ObjectStore, WriteConflict } from "../../lib/io/stores/object-store.ts";

export async function keysOf(store: ObjectStore, prefix = "") {
  const keys: string[] = [];
  for await (const { key } of store.list(prefix)) keys.push(key);
  return keys;
}

export async function textOf(store: ObjectStore, key: string) {
  const object = await store.get(key);
  return object && Buffer.from(object.bytes).toString();
}

/** What every store must do. It runs on a folder in the unit tests and on moto's S3 in the integration tests. */
export function behavesAsAnObjectStore(emptyStore: () => Promise<ObjectStore>) {
  it("gives back what was put, whole or as a stream, under the ETag that put returned", async () => {
    const store = await emptyStore();
    const etag = await store.put("a/b é+.json", "one");
    expect(await store.get("a/b é+.json")).toMatchObject({ etag, size: 3 });
    const streamed = await store.stream("a/b é+.json");
    expect(streamed && (await text(streamed.body))).toBe("one");
  });

  it("reports a missing object as undefined, and deletes it without complaint", async () => {
    const store = await emptyStore();
    await store.put("a/b", "one");
    await store.delete("a/b");
    await store.delete("a/b");
    expect([await store.get("a/b"), await store.stream("a/b"), await store.get("a")]).toEqual(Array(3).fill(undefined));
  });

  it("refuses a write whose condition no longer holds", async () => {
    const store = await emptyStore();
    const first = await store.put("k", "one", { ifAbsent: true });
    await expect(store.put("k", "two", { ifAbsent: true })).rejects.toThrow(WriteConflict);
    await store.put("k", "two", { ifMatch: first });
    await expect(store.put("k", "six", { ifMatch: first })).rejects.toThrow(WriteConflict);
    await expect(store.put("absent", "six", { ifMatch: first })).rejects.toThrow(WriteConflict);
    expect(await textOf(store, "k")).toBe("two");
  });

  it("lists by prefix in byte order, with each object's ETag", async () => {
    const store = await emptyStore();
    for (const key of ["t/b/c", "t/a", "t/B", "tt", "u"]) await store.put(key, key);
    expect(await keysOf(store, "t/")).toEqual(["t/B", "t/a", "t/b/c"]);
    expect(await keysOf(store, "t")).toEqual(["t/B", "t/a", "t/b/c", "tt"]);
    expect(await keysOf(store, "none/")).toEqual([]);
    for await (const { key, etag } of store.list()) expect(etag).toBe((await store.get(key))?.etag);
  });

  it("stores a long stream, and keeps the old object when a stream fails", async () => {
    const store = await emptyStore();
    async function* megabytes(count: number, failure?: Error) {
      for (let made = 0; made < count; made++) yield "x".repeat(1 << 20);
      if (failure) throw failure;
    }
    await store.put("k", megabytes(6));
    await expect(store.put("k", megabytes(7, new Error("cut")))).rejects.toThrow("cut");
    expect((await store.get("k"))?.size).toBe(6 << 20);
    expect(await keysOf(store)).toEqual(["k"]);
  });
}
