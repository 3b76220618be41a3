import { afterEach, expect, it, vi } from "vitest";
import { enrichResource } from "../../../lib/documents/notes/enrich.ts";
import { digestOf } from "../../../lib/io/digest.ts";
import { FolderStore } from "../../../lib/io/stores/folder-store.ts";
import { Corrections } from "../../../lib/service/stack/corrections.ts";
import { createServices } from "../../../lib/service/stack/services.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";
import { expansionsOf, textNote } from "../../support/server-notes.ts";

const TEXT = "Oxygen saturation is 98% on RA with the help of zorb.";

afterEach(() => vi.useRealTimers());

/** A deployed function's services, and someone else who writes corrections to its bucket. */
function deployed() {
  const store = new FolderStore(scratchFolder());
  const report = vi.fn();
  const services = createServices({ LONGHAND_NOTES: "notes" }, { notes: async () => store, report });
  const writer = new Corrections(new FolderStore(store.address("")), () => {});
  const correct = (shortForm: string, sense?: string) => {
    const place = { start: TEXT.indexOf(shortForm), end: TEXT.indexOf(shortForm) + shortForm.length };
    return writer.replace(digestOf(TEXT), place, sense ? { shortForm, sense, text: TEXT, ...place, place } : undefined);
  };
  const expansions = async (text = TEXT) =>
    expansionsOf((await enrichResource(textNote("1", text), { annotator: await services.annotator() })).resource);
  return { store, report, services, correct, expansions };
}

it("changes a sense and adds a missed mention, also when both are saved at once", async () => {
  const { correct, expansions } = deployed();
  await Promise.all([correct("zorb", "zorbing"), correct("RA", "right atrium")]);
  expect(await expansions()).toEqual(["right atrium", "zorbing"]);
});

it("drops a mention that is not an abbreviation", async () => {
  const { correct, expansions } = deployed();
  await correct("RA", "(word)");
  expect(await expansions()).toEqual([]);
});

it("displaces the mentions and corrections that it overlaps", async () => {
  const { correct, expansions } = deployed();
  await correct("RA", "right atrium");
  await correct("on RA", "without oxygen");
  expect(await expansions()).toEqual(["without oxygen"]);
});

it("lapses when the text changes", async () => {
  const { correct, expansions } = deployed();
  await correct("RA", "right atrium");
  expect(await expansions(`${TEXT} Amended.`)).toEqual(["room air"]);
});

it("leaves no object once the last correction is undone", async () => {
  const { store, correct, expansions } = deployed();
  await correct("RA", "right atrium");
  await correct("RA");
  expect(await expansions()).toEqual(["room air"]);
  expect(await store.get(`training/corrections/${digestOf(TEXT)}.jsonl`)).toBeUndefined();
});

it("keeps a correction that only the note holds, until a reviewer changes or undoes it", async () => {
  const elsewhere = deployed();
  await elsewhere.correct("RA", "right atrium");
  const { resource } = await enrichResource(textNote("1", TEXT), { annotator: await elsewhere.services.annotator() });
  for (const [review, expected] of [
    [() => {}, "right atrium"],
    [(correct) => correct("RA", "renal artery"), "renal artery"],
    [(correct) => correct("RA"), "room air"],
  ]) {
    const { correct, services } = deployed();
    await review(correct);
    const again = await enrichResource(resource, { annotator: await services.annotator() });
    expect(expansionsOf(again.resource)).toEqual([expected]);
  }
});

it("costs a warm function one listing each half minute, and reaches it with the next", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { store, correct, expansions } = deployed();
  const [list, get] = [vi.spyOn(store, "list"), vi.spyOn(store, "get")];
  await expansions();
  await expansions();
  expect([list.mock.calls.length, get.mock.calls.length]).toEqual([1, 0]);
  await correct("RA", "right atrium");
  vi.advanceTimersByTime(30_000);
  expect(await expansions()).toEqual(["right atrium"]);
});

it("fails a cold function that cannot list them, and keeps a warm one serving", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { store, report, correct, expansions } = deployed();
  await correct("RA", "right atrium");
  const outage = () => {
    throw new Error("no answer");
  };
  const list = vi.spyOn(store, "list").mockImplementationOnce(outage);
  await expect(expansions()).rejects.toThrow("no answer");
  await expansions();
  list.mockImplementationOnce(outage);
  vi.advanceTimersByTime(30_000);
  expect(await expansions()).toEqual(["right atrium"]);
  expect(report).toHaveBeenCalledWith("ModelUnreachable", expect.anything());
});

it("names an object of another format instead of ignoring it", async () => {
  const { store, expansions } = deployed();
  await store.put(`training/corrections/${digestOf(TEXT)}.jsonl`, '{"format": 2, "place": {}}\n');
  await expect(expansions()).rejects.toThrow(/jsonl.*line 1.*not a format 1 record/);
});
