import { expect, it } from "vitest";
import {
  BAG,
  idOf,
  LEFT,
  RIGHT,
  SECOND_LEFT,
  SECOND_RIGHT,
  slotOf,
} from "../../../../lib/language/annotate/score/context.ts";
import { readDraft } from "../../../../lib/language/model/draft.ts";
import { ABSENT, hashText, lookUp } from "../../../../lib/language/text/int-table.ts";
import { labelled } from "../../../support/labelled.ts";
import { LOCAL_SENSES } from "../../../support/local-senses.ts";
import { train } from "../../../support/site-training.ts";
import { LEXICON, PROTOCOL, siteNotes } from "../../../support/training-data.ts";

const PLACES = ["ward", "clinic", "home", "theatre", "lounge", "office", "garden", "school"];

/** Eight notes and eight labels with the word beside a sense, shared out among so many patients. */
function trainWith(word, patients) {
  const patient = (n) => `someone ${n % patients}`;
  return train({
    lexicons: [LEXICON],
    notes: [
      ...siteNotes(6),
      ...PLACES.map((place, n) => ({
        text: `In the ${place} ${word} ${PROTOCOL} ${word} began.`,
        patient: patient(n),
      })),
    ],
    labelled: PLACES.map((place, n) =>
      labelled(`At the ${place} ${word} {ZQP} ${word} began.`, PROTOCOL, { patient: patient(n) }),
    ),
  });
}

const idIn = (model, word) => lookUp(model.vocabulary, hashText(word));

function isWeighed(model, word) {
  const features = readDraft(model)
    .forms.at(-1)
    .senses.flatMap(({ weights }) => [...weights.keys()]);
  const holdsWord = (feature) => [BAG, LEFT, RIGHT, SECOND_LEFT, SECOND_RIGHT].includes(slotOf(feature));
  return features.some((feature) => holdsWord(feature) && idOf(feature) === idIn(model, word));
}

it("holds a patient's name neither as text nor as a hash", async () => {
  const { bytes, model, report } = await trainWith("Okwuosa okwuosa", 1);
  expect(bytes.toString("latin1") + JSON.stringify(report)).not.toMatch(/okwuosa/i);
  expect(idIn(model, "okwuosa")).toBe(ABSENT);
  expect((await trainWith("Vantongeren vantongeren", 1)).model.version).toBe(model.version);
});

it.each([
  ["a word that the model knows", "yellow"],
  ["a word of the site's own", "zorbling"],
])("learns %s from five patients, and not from four", async (_, word) => {
  expect(isWeighed((await trainWith(word, 4)).model, word)).toBe(false);
  expect(isWeighed((await trainWith(word, 5)).model, word)).toBe(true);
});

it("learns no number, identifier or new name, however many patients share it", async () => {
  const first = await trainWith("Okwuosa 55501234 qzxv7731 kqzw-48213", 8);
  const second = await trainWith("Vantongeren 90817263 wvxq4402 jqxz-90210", 8);
  expect(first.model.version).toBe(second.model.version);
});

it("adds no form for a name that a reviewer marks as no abbreviation, or for an identifier", async () => {
  const rows = [labelled("Seen with {OKWUOSA}.", "(word)"), labelled("Record {QX48213}.", "record number")];
  const { bytes, report } = await train({ labelled: rows });
  expect(report.addedForms).toBe(0);
  expect(bytes.toString("latin1")).not.toMatch(/okwuosa|qx48213/i);
});

it("adds no word from notes or labels that name no patient, however many they are", async () => {
  const texts = PLACES.map((place) => `In the ${place} okwuosa ZQP began, said OKWX.`);
  const rows = texts.map((text) => labelled(text.replace("OKWX", "{OKWX}"), "(word)"));
  const { model, report } = await train({
    lexicons: [LEXICON],
    notes: texts.map((text) => ({ text })),
    labelled: rows,
  });
  expect([idIn(model, "okwuosa"), idIn(model, "okwx"), report.labelled]).toEqual([ABSENT, ABSENT, 0]);
});

it.each([
  ["that was typed", "Referred to the {ZQXV}.", "valve clinic", 1],
  ["that its note defines", "Son adaeze okwuosa (AOK) came. {AOK} left.", "adaeze okwuosa", 0],
  ["that reads as a name", "{AOK} left.", "Adaeze Okwuosa", 0],
])(
  "given the review page's correction as a label, with a wording %s, learns it unless it may name someone",
  async (_, text, sense, used) => {
    const { report } = await train({ labelled: [labelled(text, sense, { place: { start: 0, end: 3 } })] });
    expect(report).toMatchObject({ labelled: used, addedForms: used, withheld: 1 - used });
  },
);

it("takes a local sense's topic from no name, and no word from the labels of one patient", async () => {
  const [{ sense, taught }] = LOCAL_SENSES;
  const trainWithAside = (aside) =>
    train({
      labelled: taught.map((text, n) =>
        labelled(text.replace("CVA", n === 0 ? `${aside} {RA}` : "{RA}"), sense, { patient: `p${n}` }),
      ),
    });
  const { model } = await trainWithAside("Okwuosa violin");
  expect((await trainWithAside("Vantongeren violin")).model.version).toBe(model.version);
  const { weights } = readDraft(model)
    .forms.find(({ key }) => key === "ra")
    .senses.find(({ expansion }) => expansion === sense);
  expect(idIn(model, "violin")).not.toBe(ABSENT);
  expect(weights.size).toBeGreaterThan(50);
  expect([...weights.keys()].map(idOf)).not.toContain(idIn(model, "violin"));
});
