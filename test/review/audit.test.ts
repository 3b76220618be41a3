import { describe, expect, it } from "vitest";
import { FolderStore } from "../../lib/io/stores/folder-store.ts";
import type { Annotator } from "../../lib/language/annotate/abbreviation.ts";
import { readLabelledSamples } from "../../lib/learning/training/labelled-samples.ts";
import { Audits, drawSample, scoreAudit } from "../../lib/review/audits/audit.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

/** Marks each letter: a capital as resolved, a small one as unknown. */
const letters: Annotator = {
  modelVersion: "letters",
  annotate: (text) =>
    Array.from(text.matchAll(/\w/g), ({ 0: letter, index: start }) => ({
      start,
      end: start + 1,
      text: letter,
      confidence: 0.9,
      ...(letter < "a" ? { status: "resolved", expansion: `letter ${letter}` } : { status: "unknown" }),
    })),
};

describe("drawing a sample", () => {
  it("makes every ordered sample equally likely, whatever the notes' lengths", async () => {
    const counts = new Map<string, number>();
    // Each of the 4! runs of random numbers is tried once.
    for (let run = 0; run < 24; run++) {
      let left = run;
      const randomBelow = (limit: number) => {
        const value = left % limit;
        left = Math.floor(left / limit);
        return value;
      };
      const { items } = await drawSample([{ text: "A b C" }, { text: "D" }], letters, 2, randomBelow);
      const drawn = items.map(({ excerpt }) => excerpt.shortForm).join("");
      counts.set(drawn, (counts.get(drawn) ?? 0) + 1);
    }
    expect([...counts.keys()].sort().join(" ")).toBe("AC AD Ab CA CD Cb DA DC Db bA bC bD");
    expect(new Set(counts.values())).toEqual(new Set([2]));
  });

  it("takes every mention once when there are fewer than were asked for", async () => {
    const { items, population } = await drawSample([{ text: "A B C" }], letters, 10);
    expect(population).toBe(3);
    expect(items.map(({ answer }) => answer.text).sort()).toEqual(["A", "B", "C"]);
  });
});

describe("an audit", () => {
  async function begin() {
    const store = new FolderStore(scratchFolder());
    const audits = new Audits(store);
    const { id } = await audits.begin(await drawSample([{ text: "A B C d E F" }], letters, 6, (limit) => limit - 1));
    return { store, audits, id };
  }

  it("counts unknown mentions and marked words as wrong, and leaves out what nobody could tell", async () => {
    const { audits, id } = await begin();
    const labels = [{ sense: "Letter A" }, { sense: "bee" }, { sense: "(word)" }, { sense: "day" }, null];
    await Promise.all(labels.map((label, item) => audits.label(id, item, () => label)));
    expect(scoreAudit(await audits.latest())).toMatchObject({
      all: { right: 1, of: 4 },
      resolved: { right: 1, of: 3 },
    });
  });

  it("keeps one label for an item, where retraining reads it, flagged for the gate", async () => {
    const { store, audits, id } = await begin();
    await audits.label(id, 1, () => ({ sense: "wasp" }));
    await audits.label(id, 1, () => ({ sense: "bee" }));
    const samples = [];
    for await (const { key } of store.list("training/")) {
      for await (const sample of readLabelledSamples(store.address(key))) samples.push(sample);
    }
    expect(samples).toEqual([{ audit: true, shortForm: "B", sense: "bee", text: "A B C d E F", start: 2, end: 3 }]);
  });

  it("refuses an item or an audit that does not exist", async () => {
    const { audits, id } = await begin();
    await expect(audits.label(id, 6, () => null)).rejects.toThrow("no such item");
    await expect(audits.label("../other", 0, () => null)).rejects.toThrow("no such audit");
  });
});
