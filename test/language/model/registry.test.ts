import { afterEach, describe, expect, it, vi } from "vitest";
import { InputError } from "../../../lib/io/input-error.ts";
import { FolderStore } from "../../../lib/io/stores/folder-store.ts";
import { WriteConflict } from "../../../lib/io/stores/object-store.ts";
import { ModelRegistry } from "../../../lib/language/model/registry.ts";
import { followRegistry } from "../../../lib/service/stack/live-model.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";

// The registry asks only two things of a model file: whether it is sound, and its version.
vi.mock("../../../lib/language/model/model-file.ts", () => ({
  parseModel(bytes: Uint8Array, name: string) {
    const version = /^model (\w+)/.exec(Buffer.from(bytes).toString())?.[1];
    if (!version) throw new InputError(`${name}: damaged`);
    return { version };
  },
}));
vi.mock("../../../lib/language/model/load.ts", () => ({ loadModel: async () => ({ version: "starter" }) }));

afterEach(() => void vi.useRealTimers());

async function registryWith(...promoted: string[]) {
  vi.useFakeTimers({ toFake: ["Date"] });
  const store = new FolderStore(scratchFolder());
  const registry = new ModelRegistry(store);
  const release = async (version: string) =>
    registry.promote(await registry.publish(Buffer.from(`model ${version}`), "new.lhm"), await registry.pointer());
  for (const version of promoted) await release(version);
  const events = { damaged: vi.fn(), unreachable: vi.fn() };
  const live = followRegistry(registry, events);
  const liveAfterAMinute = async () => {
    vi.advanceTimersByTime(60_000);
    return (await live()).version;
  };
  return { store, registry, release, events, live, liveAfterAMinute };
}

describe("the model registry", () => {
  it("never changes a published version", async () => {
    const { registry } = await registryWith("a");
    await registry.publish(Buffer.from("model a"), "again.lhm");
    await expect(registry.publish(Buffer.from("model a altered"), "other.lhm")).rejects.toThrow(/never change/);
    expect(await registry.versions()).toEqual(["a"]);
  });

  it("mends a damaged version when it is published again", async () => {
    const { store, registry } = await registryWith("a");
    await store.put("versions/a.lhm", "junk");
    await registry.publish(Buffer.from("model a"), "again.lhm");
    expect((await registry.load("a")).version).toBe("a");
  });

  it("keeps the sound version to fall back on when a damaged one is replaced", async () => {
    const { store, release } = await registryWith("a", "b");
    await store.put("versions/b.lhm", "junk");
    expect(await release("c")).toMatchObject({ current: "c", previous: "a" });
  });

  it("refuses to publish a damaged file or to promote a missing version", async () => {
    const { registry } = await registryWith();
    await expect(registry.publish(Buffer.from("junk"), "junk.lhm")).rejects.toThrow("junk.lhm: damaged");
    await expect(registry.promote("b", await registry.pointer())).rejects.toThrow(/no such model version/);
    await expect(registry.load("../pointer")).rejects.toThrow(/not a model version/);
  });

  it("refuses a promotion that rests on a pointer which has since moved", async () => {
    const { registry, release } = await registryWith("a");
    const stale = await registry.pointer();
    await release("b");
    await expect(registry.promote("a", stale)).rejects.toThrow(WriteConflict);
  });

  it("holds a rollback until the next promotion", async () => {
    const { registry, release } = await registryWith("a", "b");
    await registry.rollback(await registry.pointer());
    expect(await registry.pointer()).toMatchObject({ current: "a", held: true });
    expect(await release("c")).toMatchObject({ current: "c", previous: "a", held: false });
  });
});

describe("the live model", () => {
  it("is the starter model when none is published, and again after rolling the first one back", async () => {
    const { registry, release, liveAfterAMinute } = await registryWith();
    expect(await liveAfterAMinute()).toBe("starter");
    const pointer = await release("a");
    expect(await liveAfterAMinute()).toBe("a");
    await registry.rollback(pointer);
    expect(await liveAfterAMinute()).toBe("starter");
  });

  it("is downloaded once, however often it is asked for", async () => {
    const { registry, live, liveAfterAMinute } = await registryWith("a");
    const [load, pointer] = [vi.spyOn(registry, "load"), vi.spyOn(registry, "pointer")];
    await Promise.all([live(), live()]);
    await liveAfterAMinute();
    expect([load.mock.calls.length, pointer.mock.calls.length]).toEqual([1, 2]);
  });

  it.each(["warm", "cold"])(
    "is the previous version, with an alarm, when the new one is damaged: %s",
    async (state) => {
      const { store, release, events, live, liveAfterAMinute } = await registryWith("a");
      if (state === "warm") await live();
      await release("b");
      await store.put("versions/b.lhm", "junk");
      expect(await liveAfterAMinute()).toBe("a");
      expect(events.damaged).toHaveBeenCalledOnce();
    },
  );

  it("stays as it is, with an alarm, when the pointer is damaged", async () => {
    const { store, events, live, liveAfterAMinute } = await registryWith("a");
    await live();
    await store.put("pointer.json", "{");
    expect(await liveAfterAMinute()).toBe("a");
    expect(events.damaged).toHaveBeenCalledOnce();
  });

  it("outlasts an outage when warm, and fails when cold, so that the starter never stands in unnoticed", async () => {
    const { registry, events, live, liveAfterAMinute } = await registryWith("a");
    const pointer = vi.spyOn(registry, "pointer").mockRejectedValueOnce(new Error("outage"));
    await expect(live()).rejects.toThrow("outage");
    expect((await live()).version).toBe("a");
    pointer.mockRejectedValueOnce(new Error("outage"));
    expect(await liveAfterAMinute()).toBe("a");
    expect(events.unreachable).toHaveBeenCalledTimes(2);
  });
});
