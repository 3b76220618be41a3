import { describe, expect, it } from "vitest";
import { BASE, reading, train } from "../../../support/site-training.ts";
import { LEXICON, PROBES, siteNotes } from "../../../support/training-data.ts";

const sheet = (...rows) => `abbreviation,expansion,cui\n${rows.join("\n")}\n`;
const lrabr = (...pairs) => pairs.map((pair) => `E0000001|${pair.replace("=", "|acronym|E0000002|")}|\n`).join("");
const mrconso = (...pairs) =>
  pairs.map(([cui, term]) => `${cui}|ENG|P|L1|PF|S1|Y|A1||||MTH|PN|NOCODE|${term}|0|N||\n`).join("");

describe("a site's spreadsheet", () => {
  it("teaches both senses of a new form from their long forms", async () => {
    const { model } = await train({ lexicons: [LEXICON], notes: siteNotes(20) });
    for (const [expansion, text] of Object.entries(PROBES)) {
      expect(reading(model, text, "ZQP")).toMatchObject({ status: "resolved", expansion });
    }
  });

  it("leaves two senses uncertain where nothing tells them apart", async () => {
    const { model } = await train({ lexicons: [LEXICON] });
    expect(reading(model, "Discussed ZQP.", "ZQP").status).toBe("uncertain");
  });

  it("resolves a form with one sense, and never claims the ordinary word that it spells", async () => {
    const { model } = await train({ lexicons: [sheet("HOME,hospital outreach medical escort,C0000001")] });
    expect(reading(model, "Referred to HOME today.", "HOME")).toMatchObject({ status: "resolved", cui: "C0000001" });
    expect(reading(model, "She went home today.", "home")).toBeUndefined();
  });

  it("tells senses apart by what the model knows of them under other forms", async () => {
    const { model } = await train({ lexicons: [sheet("ZQ,room air", "ZQ,multiple sclerosis")] });
    expect(reading(model, "Sats 98% on ZQ.", "ZQ").expansion).toBe("room air");
    expect(reading(model, "Relapsing remitting ZQ with optic neuritis.", "ZQ").expansion).toBe("multiple sclerosis");
  });

  it("prefers its sense of a known form, and keeps the others for a clear context", async () => {
    const { model } = await train({ lexicons: [sheet("RA,rapid assessment")] });
    expect(reading(model, "Sent for RA.", "RA").expansion).toBe("rapid assessment");
    expect(reading(model, "Sats 98% on RA.", "RA").expansion).toBe("room air");
  });

  it("gives its own wording and CUI to a sense that the model has", async () => {
    const { model, report } = await train({ lexicons: [sheet("GERD,reflux disease gastroesophageal,C0000001")] });
    expect(report.addedSenses).toBe(0);
    expect(reading(model, "Has GERD.", "GERD")).toMatchObject({
      expansion: "reflux disease gastroesophageal",
      cui: "C0000001",
    });
  });

  it("defines an error-prone form in an order only by listing one meaning for it", async () => {
    const statusWith = async (...rows) =>
      reading((await train({ lexicons: [sheet(...rows)] })).model, "MS 4 mg po q4h for pain", "MS").status;
    expect(await statusWith("MS,morphine sulfate")).toBe("resolved");
    expect(await statusWith("MS,morphine sulfate", "MS,magnesium sulfate")).toBe("uncertain");
    expect(await statusWith("MS,multiple sclerosis")).toBe("uncertain");
  });
});

it("takes rare senses from an inventory without changing what the model reads", async () => {
  const many = Array.from("bcdfghjklmnpqrst", (letter) => `GERD=general ${letter}ex reading disorder`);
  const { model } = await train({
    lexicons: [
      lrabr("RA=retinoic amide", "ZQX=zonal quartz xylem", "was=Wiskott-Aldrich syndrome", "CTs=cell types", ...many),
    ],
  });
  const text = "Sats 98% on RA. She was seen for GERD, two CTs and ZQX.";
  for (const written of ["RA", "GERD", "CTs"]) {
    const { status, expansion } = reading(BASE, text, written);
    expect(reading(model, text, written)).toMatchObject({ status, expansion });
  }
  expect(reading(model, text, "RA").alternatives.map(({ expansion }) => expansion)).toContain("retinoic amide");
  expect(reading(model, text, "ZQX")).toMatchObject({ status: "uncertain", expansion: "zonal quartz xylem" });
  expect(reading(model, text, "was")).toBeUndefined();
});

it("fills CUIs from MRCONSO, and reports one that it disputes without replacing it", async () => {
  const { model, report } = await train({
    lexicons: [
      mrconso(["C0000001", "Zinc quota"], ["C0000002", "Zonal quartz"], ["C0000003", "Something else"]),
      sheet("ZQA,zinc quota,", "ZQB,zonal quartz,C0000003"),
    ],
  });
  expect(["ZQA", "ZQB"].map((written) => reading(model, "ZQA and ZQB", written).cui)).toEqual(["C0000001", "C0000003"]);
  expect(report.concepts).toMatchObject({ filled: 1, disputed: [{ abbreviation: "ZQB", candidates: ["C0000002"] }] });
});

it("takes from MRCONSO each system's one code of a CUI that it does not dispute", async () => {
  const row = (cui, source, code, term, suppress = "N") =>
    `${cui}|ENG|S|L1|PF|S1|Y|A1||||${source}|${code}|${term}|9|${suppress}||\n`;
  const rows = [
    row("C0000001", "SNOMEDCT_US|PT", "11", "Quota of zinc"),
    row("C0000001", "SNOMEDCT_US|PT", "12", "Retired", "O"),
    row("C0000001", "LNC|LC", "1-1", "In serum"),
    row("C0000001", "LNC|LC", "2-2", "In urine"),
    mrconso(["C0000001", "Zinc quota"], ["C0000002", "Zonal quartz"]),
    row("C0000003", "RXNORM|IN", "33", "something else"),
  ];
  const { model, report } = await train({
    lexicons: [rows.join(""), sheet("ZQA,zinc quota,", "ZQB,zonal quartz,C0000003")],
  });
  expect(["ZQA", "ZQB"].map((written) => reading(model, "ZQA and ZQB", written).codes)).toEqual([
    [{ system: "http://snomed.info/sct", code: "11", display: "Quota of zinc" }],
    undefined,
  ]);
  expect(report.concepts.coded).toBe(1);
});
