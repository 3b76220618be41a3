import { describe, expect, it } from "vitest";
import { digestOf } from "../../../lib/io/digest.ts";
import { ABSENT, hashText, lookUp } from "../../../lib/language/text/int-table.ts";
import { trainingCopy } from "../../../lib/service/ingest/note-copies.ts";
import { jsonLines } from "../../support/command.ts";
import { labelled } from "../../support/labelled.ts";
import { bundleOf, xhtml } from "../../support/notes.ts";
import { keysOf } from "../../support/object-store-contract.ts";
import { retrainingSite } from "../../support/retraining.ts";

const NAME = "Adaeze Okwuosa";
const PLACES = ["ward", "clinic", "home", "theatre", "lounge", "office"];

/** Which of these words stand in a model or a report, as text or in a vocabulary. */
async function leaked({ models, registry }, ...words: string[]) {
  const stored = await Promise.all((await keysOf(models)).map((key) => models.get(key)));
  const all = stored.map(({ bytes }) => Buffer.from(bytes).toString("latin1").toLowerCase()).join();
  const { current } = await registry.pointer();
  const vocabulary = current && (await registry.load(current)).vocabulary;
  return words.filter((word) => all.includes(word) || (vocabulary && lookUp(vocabulary, hashText(word)) !== ABSENT));
}

/** As the review page stores them. */
function corrections(count: number, form: string, sense: string, setting: (n: number) => object) {
  const rows = PLACES.slice(0, count).map((place, n) => {
    const row = labelled(`Seen in the ${place}. {${form}} will call.`, sense, setting(n));
    return [
      `corrections/${digestOf(row.text)}.jsonl`,
      jsonLines({ format: 1, ...row, place: { start: row.start, end: row.end } }),
    ];
  });
  return Object.fromEntries(rows);
}

const ownPatient = (n: number) => ({ patient: `Patient/${n}` });

describe("a correction's own wording", () => {
  it.each([
    ["one note, for a new form", corrections(1, "AOKW", NAME, ownPatient)],
    ["one note, for a listed form", corrections(1, "RA", NAME, ownPatient)],
    ["four patients", corrections(4, "AOKW", NAME, ownPatient)],
    ["six notes of one patient", corrections(6, "AOKW", NAME, () => ownPatient(1))],
    ["six pasted notes", corrections(6, "AOKW", NAME, (n) => ({ patient: digestOf(`${n}`) }))],
    ["six documents' local subjects", corrections(6, "AOKW", NAME, (n) => ({ patient: `urn:uuid:${n}` }))],
  ])("from %s enters neither a model nor a report", async (_, objects) => {
    const site = retrainingSite();
    const { reason } = await site.retrain(objects);
    expect(await leaked(site, "okwuosa", "aokw")).toEqual([]);
    expect(reason).toMatch(/corrections? holds? for (its|their) own note/);
  });

  it("stays out where its CUI names a listed sense, which it teaches", async () => {
    const site = retrainingSite();
    const objects = corrections(1, "RA", NAME, (n) => ({ ...ownPatient(n), cuis: ["C0003873"] }));
    expect((await site.retrain(objects)).training).toMatchObject({ labelled: 1, addedSenses: 0 });
    expect(await leaked(site, "okwuosa")).toEqual([]);
  });

  it.each([
    ["five patients share it", corrections(5, "ZQXV", "valve clinic", ownPatient), 5],
    [
      "the site's lexicon lists it",
      {
        ...corrections(1, "ZQXV", "valve clinic", ownPatient),
        "lexicon/ours.csv": "abbreviation,expansion\nZQXV,valve clinic",
      },
      1,
    ],
  ])("is learned when %s", async (_, objects, rows) => {
    const site = retrainingSite();
    expect((await site.retrain(objects)).training).toMatchObject({ labelled: rows, withheld: 0, addedForms: 1 });
    expect(await leaked(site, "valve clinic")).toEqual(["valve clinic"]);
  });
});

describe("a word that the starter lacks", () => {
  const texts = PLACES.map((place) => `Seen in the ${place} with okwuosa. The OKWX was on RA in the ${place}.`);

  /** The copy that `LearnFromNotes` keeps of a document whose subject is a `urn:uuid`. */
  async function copies(patientOf: (n: number) => object | undefined) {
    const made = texts.map(async (text, n) => {
      const fullUrl = `urn:uuid:${crypto.randomUUID()}`;
      const composition = {
        resourceType: "Composition",
        subject: { reference: fullUrl },
        section: [{ text: xhtml(text) }],
      };
      const document = bundleOf("document", composition);
      if (patientOf(n)) document.entry.push({ fullUrl, resource: { resourceType: "Patient", ...patientOf(n) } });
      return [`enriched/Bundle/${n}.json`, await trainingCopy(document, {})];
    });
    return Object.fromEntries(await Promise.all(made));
  }
  const recordNumber = (n: number) => ({ system: "urn:oid:1.2.3", value: `${n}` });

  it.each([
    ["one patient's record number", () => copies(() => ({ identifier: [recordNumber(7)] }))],
    [
      "one patient's name",
      () => copies((n) => ({ identifier: [{ value: `urn:uuid:${n}` }], name: [{ family: "O" }] })),
    ],
    ["a subject that leads nowhere", () => copies(() => undefined)],
    ["no patient", async () => Object.fromEntries(texts.map((text, n) => [`notes/${n}.txt`, text]))],
  ])("stays out of the model and the report when six notes give %s", async (_, objects) => {
    const site = retrainingSite();
    expect((await site.retrain(await objects())).training.notes).toBe(6);
    expect(await leaked(site, "okwuosa", "okwx")).toEqual([]);
  });

  it("enters when they give six record numbers", async () => {
    const site = retrainingSite();
    await site.retrain(await copies((n) => ({ identifier: [recordNumber(n)] })));
    expect(await leaked(site, "okwuosa", "okwx")).toEqual(["okwuosa", "okwx"]);
  });
});
