import * as fc from "fast-check";
import { expect, it } from "vitest";
import { Shelves } from "../../../../lib/learning/training/site/shelves.ts";
import { forAll } from "../../../support/seeded.ts";

const LIMITS = { each: 6, total: 12 };
const offers = fc.array(fc.record({ key: fc.nat(5), rank: fc.nat(30), source: fc.nat(3), shard: fc.nat(3) }), {
  maxLength: 120,
  size: "max",
});

function shelve(items) {
  const shelves = new Shelves(LIMITS);
  for (const { key, rank, source } of items) shelves.offer(key, rank, source, () => ({ rank, source }));
  return shelves;
}

it("holds the same however the items are ordered, split and combined", () =>
  forAll(offers, async (items) => {
    const [a, b, c, d] = [0, 1, 2, 3].map((n) => shelve(items.filter(({ shard }) => shard === n).reverse()));
    d.add(b.contents());
    c.add(a.contents());
    c.add(d.contents());
    expect(c.contents()).toEqual(shelve(items).contents());
  }));

it("stays within its total, and keeps something of every key", () =>
  forAll(offers, async (items) => {
    const { shelves } = shelve(items).contents();
    expect(shelves.flatMap(([, held]) => held).length).toBeLessThanOrEqual(LIMITS.total);
    expect(shelves.filter(([, held]) => held.length > 0)).toHaveLength(new Set(items.map(({ key }) => key)).size);
  }));
