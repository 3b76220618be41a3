import { expect, it } from "vitest";
import { BASE, reading, train } from "../../../support/site-training.ts";

const VERBS = ["Reviewed", "Discussed", "Explained", "Recorded", "Noted", "Mentioned"];
const CLEAR = [
  "with synovitis on methotrexate",
  "with swollen joints, seropositive",
  "with erosive arthritis of the hands",
];

const chanceOfArthritis = (model, text) => {
  const { alternatives, ...best } = reading(model, text, "RA");
  return [best, ...alternatives].find(({ expansion }) => expansion === "rheumatoid arthritis").confidence;
};

const DOUBTFUL = "Began the maple pathway RA today.";

it("settles a doubtful context by the clear mentions that share its wording", async () => {
  const notes = VERBS.flatMap((verb) => [
    ...CLEAR.map((clue) => ({ text: `${verb} the maple pathway RA today, ${clue}.` })),
    { text: `${verb} oxygen saturation of 97% on RA at rest.` },
  ]);
  const { model } = await train({ notes });
  expect(chanceOfArthritis(model, DOUBTFUL)).toBeGreaterThan(chanceOfArthritis(BASE, DOUBTFUL) + 0.2);
  expect(reading(model, "Sats 98% on RA.", "RA")).toMatchObject({ status: "resolved", expansion: "room air" });
});

it("grows no surer of a doubtful context for meeting it often", async () => {
  const { model } = await train({ notes: VERBS.map((verb) => ({ text: `${verb} the maple pathway RA today.` })) });
  expect(reading(model, DOUBTFUL, "RA").status).toBe("uncertain");
});

it("reports frequent unknown abbreviations, with what the notes suggest for them", async () => {
  const visits = (count, text) => Array.from({ length: count }, (_, n) => ({ text, patient: `p${n}` }));
  const { report } = await train({
    notes: [
      ...visits(8, "Continue the WBX and the KVQ."),
      ...visits(6, "Began the water balance exercise (WBX) and the kidney volume questionnaire."),
      ...visits(4, "Only four patients have the JJX."),
      ...visits(5, "Nobody explains the QQX."),
    ],
  });
  expect(report.unknown).toEqual([
    { abbreviation: "WBX", share: 0.609, suggestions: ["water balance exercise"] },
    { abbreviation: "KVQ", share: 0.348, suggestions: ["kidney volume questionnaire"] },
    { abbreviation: "QQX", share: 0.217, suggestions: [] },
  ]);
});
