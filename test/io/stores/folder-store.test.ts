import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { FolderStore } from "../../../lib/io/stores/folder-store.ts";
import { behavesAsAnObjectStore, keysOf } from "../../support/object-store-contract.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";

describe("a folder as a store", () => {
  behavesAsAnObjectStore(async () => new FolderStore(join(scratchFolder(), "not-made-yet")));

  it("lets exactly one of many simultaneous conditional writes through", async () => {
    const store = new FolderStore(scratchFolder());
    const ifMatch = await store.put("k", "0");
    const writes = await Promise.allSettled([1, 2, 3, 4, 5, 6].map((n) => store.put("k", `${n}`, { ifMatch })));
    expect(writes.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  });

  it("takes over the lock of a process that died", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, ".longhand-lock"), "");
    utimesSync(join(folder, ".longhand-lock"), 0, 0);
    await new FolderStore(folder).put("k", "one");
    expect(await keysOf(new FolderStore(folder))).toEqual(["k"]);
  });

  it("refuses a key that leads out of the folder", async () => {
    await expect(new FolderStore(join(scratchFolder(), "inner")).put("a/../../b", "x")).rejects.toThrow(/outside/);
  });
});
