import { hash } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { createAnnotator } from "../../../lib/language/annotate/annotator.ts";
import { compileModel, readDraft } from "../../../lib/language/model/draft.ts";
import { loadModel } from "../../../lib/language/model/load.ts";
import { applyDifference, differenceOf } from "../../../lib/language/model/model-difference.ts";
import { ModelRegistry } from "../../../lib/language/model/registry.ts";
import { followRegistry } from "../../../lib/service/stack/live-model.ts";
import { MemoryBucket } from "../../support/memory-bucket.ts";
import { forAll } from "../../support/seeded.ts";

const NOISE = Buffer.concat(Array.from({ length: 400 }, (_, n) => hash("sha512", String(n), "buffer")));

it("rebuilds any arrangement of the base's bytes and new ones, with or without room", () => {
  const base = Buffer.concat([NOISE.subarray(0, 9000), Buffer.alloc(2000), NOISE.subarray(9000, 20_000)]);
  const source = Buffer.concat([base, NOISE.subarray(20_000)]);
  const parts = fc.array(fc.tuple(fc.nat(source.length), fc.nat(6000)), { maxLength: 12 });
  forAll(parts, fc.boolean(), fc.nat(40_000), (places, isInOrder, room) => {
    if (isInOrder) places.sort(([a], [b]) => a - b);
    const model = Buffer.concat(places.map(([at, length]) => source.subarray(at, at + length)));
    const roomy = new Uint8Array(base.length + room);
    roomy.set(base);
    expect(model.equals(applyDifference(differenceOf(model, base), roomy.subarray(0, base.length)))).toBe(true);
  });
});

describe("a site's model in S3", async () => {
  const starter = await loadModel();
  const draft = readDraft(starter);
  draft.forms.find(({ key }) => key === "cabg").senses[0].expansion = "heart bypass";
  const bytes = compileModel(draft);
  const published = new MemoryBucket("models");
  const version = await new ModelRegistry(published).publish(bytes, "site.lhm");
  await published.put("pointer.json", JSON.stringify({ format: 1, current: version }));
  const whole = `versions/${version}.lhm`;
  const difference = [...published.objects.keys()].find((key) => key.startsWith(`${whole}.from-`));

  /** A function's cold start, after a change to the bucket. */
  async function start(change = (_: Map<string, Buffer>): unknown => undefined) {
    const bucket = new MemoryBucket("models");
    for (const [key, body] of published.objects) bucket.objects.set(key, Buffer.from(body));
    change(bucket.objects);
    const get = vi.spyOn(bucket, "get");
    const damaged = vi.fn();
    const model = await followRegistry(new ModelRegistry(bucket), { damaged, unreachable: vi.fn() })();
    const [{ expansion }] = createAnnotator(model).annotate("Had a CABG last year.");
    const isWholeRead = get.mock.calls.flat().includes(whole);
    return { version: model.version, expansion, isWholeRead, alarms: damaged.mock.calls.length };
  }
  const SITE = { version, expansion: "heart bypass", alarms: 0 };

  it("is read from its difference, which is small and is no version", async () => {
    expect(await start()).toEqual({ ...SITE, isWholeRead: false });
    expect(published.objects.get(difference).length).toBeLessThan(bytes.length / 100);
    expect(await new ModelRegistry(published).versions()).toEqual([version]);
  });

  it("is read whole after an upgrade has brought another starter model", async () => {
    const upgrade = (objects) => objects.set(`${whole}.from-00000000`, objects.get(difference)).delete(difference);
    expect(await start(upgrade)).toEqual({ ...SITE, isWholeRead: true });
  });

  it.each([
    ["altered", (objects) => objects.get(difference).fill(7, 300, 301)],
    ["cut short", (objects) => objects.set(difference, objects.get(difference).subarray(0, -200))],
    ["empty", (objects) => objects.set(difference, Buffer.alloc(0))],
  ])("is read whole when its difference is %s", async (_, damage) => {
    expect(await start(damage)).toEqual({ ...SITE, isWholeRead: true });
  });

  it.each([
    ["deleted", (objects) => objects.delete(whole)],
    ["altered", (objects) => objects.get(whole).fill(7, 100, 101)],
  ])("is not served from its difference once it is %s itself", async (_, damage) => {
    expect(await start(damage)).toMatchObject({ version: starter.version, alarms: 1 });
  });

  it("is stored once, with its difference, when two publish it at once", async () => {
    const bucket = new MemoryBucket("models");
    await Promise.all([1, 2].map(() => new ModelRegistry(bucket).publish(bytes, "site.lhm")));
    expect([...bucket.objects.keys()]).toEqual([whole, difference]);
    expect((await new ModelRegistry(bucket).loadQuickly(version)).version).toBe(version);
  });
});
