import { expect, it } from "vitest";
import { readFormRecords } from "../../../../lib/language/model/model.ts";
import { Harvest } from "../../../../lib/learning/training/site/harvest.ts";
import { harvestLabelled } from "../../../../lib/learning/training/site/object-harvest.ts";
import { labelled } from "../../../support/labelled.ts";
import { BASE, reading, train } from "../../../support/site-training.ts";
import { labels, ON_ROOM_AIR } from "../../../support/training-data.ts";

const STENOSIS = [
  "Doppler shows stenosis of the left RA near the kidney.",
  "A stent was placed in the RA for stenosis.",
];

it("adds a sense that the model lacks, and changes no other form", async () => {
  const rows = [...labels("RA", "zonal renal arteriole", STENOSIS, 40), ...labels("RA", "room air", ON_ROOM_AIR, 40)];
  const { model } = await train({ labelled: rows });
  expect(reading(model, "Doppler found stenosis of the RA to that kidney.", "RA")).toMatchObject({
    status: "resolved",
    expansion: "zonal renal arteriole",
  });
  expect(reading(model, "Sats 98% on RA.", "RA").expansion).toBe("room air");
  const others = (some) => readFormRecords(some).filter(({ key }) => key !== "ra");
  expect(others(model)).toEqual(others(BASE));
  const text = "Doppler for stenosis, then PT and a CT for her MS.";
  for (const written of ["PT", "CT", "MS"]) expect(reading(model, text, written)).toEqual(reading(BASE, text, written));
});

it("adds a form that the model lacks, also from its plural", async () => {
  const { model } = await train({
    labelled: [labelled("Two {ZQPs} were used.", "zero quartz pump", { cuis: ["C0000001"] })],
  });
  expect(reading(model, "The ZQP alarmed.", "ZQP")).toMatchObject({ expansion: "zero quartz pump", cui: "C0000001" });
});

it("matches another wording of a known sense", async () => {
  const rows = ["Room Air", "air, room", "right atrial"].map((sense) => labelled("Seen in {RA}.", sense));
  expect((await train({ labelled: rows })).report).toMatchObject({ labelled: 3, addedSenses: 0 });
});

it("does not let one correction overturn the clear cases", async () => {
  const { model } = await train({
    labelled: [labelled("Sent to {RA} today.", "rapid assessment"), labelled("Told {us} today.", "ultrasound")],
  });
  expect(reading(model, "Sats 98% on RA.", "RA")).toMatchObject({ status: "resolved", expansion: "room air" });
  expect(reading(model, "Please call us with questions.", "us")).toBeUndefined();
});

it("learns where a form is no abbreviation", async () => {
  const rows = [
    ...labels("GERD", "(word)", ["Her neighbour GERD drove her home."], 12),
    ...labels("GERD", "gastroesophageal reflux disease", ["Omeprazole for GERD and heartburn."], 12),
  ];
  const { model } = await train({ labelled: rows });
  expect(reading(model, "A neighbour GERD drove him.", "GERD")).toBeUndefined();
  expect(reading(model, "Heartburn from GERD.", "GERD").status).toBe("resolved");
});

it("keeps what it learns of one number from the rest of a generative form", async () => {
  const { model } = await train({ labelled: labels("q4h", "quartz four hours", ["Wind the clock q4h."], 20) });
  expect(reading(model, "Wind the clock q4h.", "q4h").expansion).toBe("quartz four hours");
  expect(reading(model, "Wind the clock q6h.", "q6h")).toEqual(reading(BASE, "Wind the clock q6h.", "q6h"));
});

it("trains on no audit, unsure or held-back row", async () => {
  const harvest = new Harvest();
  const rows = [{ audit: true }, { sense: "UNSURED SENSE" }, { patient: "held" }].map((rest) =>
    labelled("On {RA}.", "room air", rest),
  );
  await harvestLabelled(harvest, rows, ({ patient }) => patient === "held");
  expect(harvest.isEmpty).toBe(true);
});
