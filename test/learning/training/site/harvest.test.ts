import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { fitSiteModel } from "../../../../lib/learning/training/site/fit.ts";
import { Harvest } from "../../../../lib/learning/training/site/harvest.ts";
import { readHarvest, writeHarvest } from "../../../../lib/learning/training/site/harvest-file.ts";
import { harvestLabelled } from "../../../../lib/learning/training/site/object-harvest.ts";
import { searchModel } from "../../../../lib/learning/training/site/search-model.ts";
import { samplesOfRa } from "../../../support/labelled.ts";
import { BASE, harvestOfNotes } from "../../../support/site-training.ts";
import { PROTOCOL, PUMP, siteNotes } from "../../../support/training-data.ts";

const lexicon = new Harvest();
for (const expansion of [PROTOCOL, PUMP]) lexicon.list({ abbreviation: "ZQP", expansion, isBulk: false });
const search = searchModel(BASE, lexicon);
const samples = samplesOfRa(10);
const notes = [...siteNotes(12), ...samples.map(({ text }, n) => ({ text, patient: `p${n}` }))];

async function harvestOf(someNotes, someSamples) {
  const harvest = await harvestOfNotes(someNotes, search);
  await harvestLabelled(harvest, someSamples);
  return harvest.add(lexicon);
}

it("gives the same model in one pass, in stored shards and a little at a time", async () => {
  const whole = fitSiteModel(BASE, await harvestOf(notes, samples)).report;
  const third = (items, shard) => items.filter((_, n) => n % 3 === shard).reverse();
  const stored = await Promise.all(
    [2, 0, 1].map(async (n) => writeHarvest(await harvestOf(third(notes, n), third(samples, n)))),
  );
  const sharded = stored.reduce((total, bytes) => readHarvest(bytes, "shard", total), new Harvest());
  const incremental = stored.reduceRight((sofar, bytes) =>
    writeHarvest(readHarvest(sofar, "a").add(readHarvest(bytes, "b"))),
  );
  expect(whole).toMatchObject({ notes: notes.length, labelled: samples.length, addedSenses: 2 });
  expect(fitSiteModel(BASE, sharded, search).report).toEqual(whole);
  expect(fitSiteModel(BASE, readHarvest(incremental, "all"), search).report).toEqual(whole);
});

it("learns nothing more from duplicate notes and labels", async () => {
  const once = fitSiteModel(BASE, await harvestOf(notes, samples), search);
  const twice = fitSiteModel(BASE, await harvestOf([...notes, ...notes], [...samples, ...samples]), search);
  expect(twice.model.version).toBe(once.model.version);
});

it("keeps one sample of a sentence that many notes repeat", async () => {
  const boilerplate = "Please tell your nurse at once if your RA medicines upset your stomach or cause a rash.";
  const harvest = await harvestOfNotes(
    siteNotes(10).map(({ text, patient }) => ({ text: `${text} ${boilerplate}`, patient })),
  );
  expect(harvest.mentions.contents().shelves.flatMap(([, held]) => held)).toHaveLength(1);
});

it("refuses notes that were harvested for another lexicon", async () => {
  const stale = await harvestOfNotes(notes, BASE);
  expect(() => fitSiteModel(BASE, stale.add(lexicon))).toThrow("harvest them again");
});

it("names a stored harvest that is damaged or of a later format", async () => {
  const bytes = writeHarvest(await harvestOfNotes(notes));
  expect(() => readHarvest(bytes.subarray(0, -9), "a.harvest")).toThrow("a.harvest: not a Longhand harvest");
  expect(() => readHarvest(gzipSync('{"harvestFormat":2}'), "b.harvest")).toThrow("upgrade Longhand");
});
