import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readLabelledSamples } from "../../lib/learning/training/labelled-samples.ts";
import { folderWith } from "../support/command.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { marksOf, placeOf, serve } from "../support/served.ts";
import { expansionsOf, narrativesOf, ON_ROOM_AIR, textNote } from "../support/server-notes.ts";

const ROOM_AIR = ["RA", "resolved", "room air"];
const ATRIUM = { sense: "right atrium", cui: "C0000001" };

describe("opening a file", () => {
  const json = JSON.stringify(textNote("1"));
  const xml = `<DiagnosticReport xmlns="http://hl7.org/fhir"><conclusion value="${ON_ROOM_AIR}"/></DiagnosticReport>`;

  it.each([
    ["Pasted note", ON_ROOM_AIR],
    ["Pasted note", json],
    ["Pasted note", xml],
    ["Pasted note", `<!DOCTYPE html> ${ON_ROOM_AIR}`],
    ["note.TXT", Buffer.from(`\ufeff${ON_ROOM_AIR}\r\n`, "utf16le")],
    ["note.json.gz", gzipSync(`\ufeff${json}`)],
    ["note.xml", Buffer.from(`\ufeff${xml}`, "utf16le")],
    ["note.html", `<p>${ON_ROOM_AIR}</p>`],
    ["note.rtf", `{\\rtf1 ${ON_ROOM_AIR}}`],
  ])("reads %s (%#)", async (name, content) => {
    expect(marksOf(await (await serve()).open(content, name))).toContainEqual(ROOM_AIR);
  });

  it("lists a bad line and a restricted note beside what it could read", async () => {
    const security = [{ system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code: "R" }];
    const restricted = JSON.stringify(textNote("2", ON_ROOM_AIR, { meta: { security } }));
    const file = await (await serve()).open(`${json}\n{oops\n${restricted}\n`, "notes.ndjson");
    expect(marksOf(file)).toEqual([ROOM_AIR]);
    expect(file.problems).toEqual([
      expect.stringContaining("line 2"),
      expect.stringMatching(/DocumentReference\/2.*restricted/),
    ]);
  });

  it("reads JSON Lines, and says which note is in another language", async () => {
    const { open } = await serve();
    const texts = ["98% on RA", "Er sagt, dass er seit gestern nicht mehr hustet."];
    const { passages, problems } = await open(texts.map((text) => JSON.stringify({ text })).join("\n"), "notes.jsonl");
    expect(passages).toMatchObject([{ text: texts[0] }]);
    expect(problems).toEqual(["notes.jsonl, line 2: not read: the text is in a language other than English"]);
  });

  it("says why there is nothing to show", async () => {
    const { open } = await serve();
    await expect(open(" \n")).rejects.toThrow("there is no text");
    await expect(open('{"resourceType": "Patient"}')).rejects.toThrow("holds no DocumentReference");
    await expect(open(Buffer.from([0xff, 0xd8, 0xff]), "scan.jpg")).rejects.toThrow("not UTF-8 text");
  });

  it("opens every sample, and nothing else by name", async () => {
    const { call } = await serve();
    const { samples } = await call("stack");
    expect(samples.length).toBeGreaterThan(0);
    for (const name of samples) expect(marksOf(await call("sample", { name })).length).toBeGreaterThan(0);
    await expect(call("sample", { name: "../package.json" })).rejects.toThrow("no such sample");
  });
});

it("explains a mention, also deep in a long note", async () => {
  const { open, call } = await serve();
  const file = await open(`${"The family visited.\n".repeat(1000)}${ON_ROOM_AIR}`);
  const { senses, evidence } = await call("mention", placeOf(file, "RA"));
  expect(senses[0]).toMatchObject({ expansion: "room air", cui: expect.stringMatching(/^C\d{7}$/) });
  expect(senses.map(({ expansion }) => expansion)).toContain("rheumatoid arthritis");
  expect(evidence.some((word: string) => ON_ROOM_AIR.includes(word))).toBe(true);
});

describe("a correction", () => {
  it("holds at once, in $enrich, and after a restart, until it is undone", async () => {
    const data = scratchFolder();
    const first = await serve({ data });
    const corrected = await first.call("correct", { ...placeOf(await first.open(ON_ROOM_AIR), "RA"), choice: ATRIUM });
    expect(marksOf(corrected)).toEqual([["RA", "corrected", "right atrium"]]);
    expect(expansionsOf(await first.enrich(textNote("1")))).toEqual(["right atrium"]);
    await first.stop();

    const { open, call, enrich } = await serve({ data });
    const place = placeOf(await open(ON_ROOM_AIR), "RA");
    expect(await call("mention", place)).toMatchObject({ correction: ATRIUM, status: "resolved" });
    expect(marksOf(await call("correct", place))).toEqual([ROOM_AIR]);
    expect(expansionsOf(await enrich(textNote("1")))).toEqual(["room air"]);
  });

  it("lands on the right text in markup, under the digest that the marker gives", async () => {
    const div =
      '<div xmlns="http://www.w3.org/1999/xhtml">\n  <p>Well 😀</p>\n  <table><tr><td>Saturation</td><td>98% on RA</td></tr></table></div>';
    const note = {
      resourceType: "Composition",
      subject: { reference: "Patient/7" },
      section: [{ title: "Vitals", text: { div } }],
    };
    const { open, call, enrich, data } = await serve();
    const file = await open(JSON.stringify(note));
    const before = JSON.stringify(await enrich(note)).match(/"url":"offset","valueInteger":\d+/g);
    expect(marksOf(await call("correct", { ...placeOf(file, "RA"), choice: ATRIUM }))).toEqual([
      ["RA", "corrected", "right atrium"],
    ]);
    const enriched = await enrich(note);
    expect(expansionsOf(enriched)).toEqual(["right atrium"]);
    expect(JSON.stringify(enriched).match(/"url":"offset","valueInteger":\d+/g)).toEqual(before);

    const stored = join(data, "notes/training/corrections", `${narrativesOf(enriched)[0].digest}.jsonl`);
    const { value: sample } = await readLabelledSamples(stored).next();
    expect(sample).toMatchObject({
      shortForm: "RA",
      sense: "right atrium",
      cuis: ["C0000001"],
      section: "Vitals",
      patient: "Patient/7",
    });
    await expect(call("correct", { ...placeOf(file, "Saturation\t98"), choice: ATRIUM })).rejects.toThrow("across");
  });

  it("is refused for a bad place or choice, and stores nothing", async () => {
    const { open, call, data } = await serve();
    const place = placeOf(await open(ON_ROOM_AIR), "RA");
    await expect(call("correct", { ...place, end: 999, choice: ATRIUM })).rejects.toThrow("Select an abbreviation");
    await expect(call("correct", { ...place, start: -1, choice: ATRIUM })).rejects.toThrow(
      '"start" is missing or invalid',
    );
    await expect(call("correct", { ...place, choice: { sense: " " } })).rejects.toThrow("Type what");
    await expect(call("correct", { ...place, file: "gone", choice: ATRIUM })).rejects.toThrow("no longer open");
    const stored = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(stored.map(({ name }) => name)).toEqual([".gitignore"]);
  });
});

it("audits a folder's notes with the model's own answers, and says what it could not read", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "a.txt"), ON_ROOM_AIR);
  writeFileSync(join(folder, "b.json"), JSON.stringify(textNote("1")));
  writeFileSync(join(folder, "c.json"), '{"resourceType":');
  const { call, open } = await serve({ notes: [folder] });
  await call("correct", { ...placeOf(await open(ON_ROOM_AIR), "RA"), choice: ATRIUM });
  expect(await call("audit")).toBeNull();
  const { id: audit, population, coverage, item } = await call("draw", { size: 10 });
  expect([population, coverage.causes, item.senses[0].expansion]).toEqual([
    2,
    [expect.stringContaining("c.json")],
    "room air",
  ]);
  expect((await call("label", { audit, index: 0, choice: { sense: "room air" } })).item.index).toBe(1);
  await call("label", { audit, index: 1, choice: ATRIUM });
  const done = await call("audit");
  expect([done.item, done.labelled, done.score.resolved]).toEqual([
    undefined,
    2,
    expect.objectContaining({ right: 1, of: 2 }),
  ]);
});

it("retrains on five patients' corrections, serves the new model at once, and forgets one that is undone", async () => {
  const { open, call, enrich, data } = await serve();
  const { model: starter } = await call("stack");
  const places = [];
  for (const n of [1, 2, 3, 4, 5]) {
    const note = textNote("1", `Referred to the ZQXV for review in week ${n}.`, {
      subject: { reference: `Patient/${n}` },
    });
    places.push(placeOf(await open(JSON.stringify(note)), "ZQXV"));
    await call("correct", { ...places.at(-1), choice: { sense: "valve:hub (adult) clinic" } });
  }
  const { verdict, candidateVersion } = await call("retrain");
  expect([verdict, (await call("stack")).model]).toEqual(["promoted", candidateVersion]);
  expect(candidateVersion).not.toBe(starter);
  const another = "Seen in the ZQXV for review today.";
  expect(marksOf(await open(another))).toEqual([["ZQXV", expect.any(String), "valve:hub (adult) clinic"]]);
  const onThatModel = await serve({ model: join(data, "models/versions", `${candidateVersion}.lhm`) });
  expect((await onThatModel.call("stack")).model).toBe(candidateVersion);

  await call("correct", places[0]);
  const after = await call("retrain");
  expect(after).toMatchObject({
    verdict: "promoted",
    reason: expect.stringContaining("4 corrections hold for their own"),
  });
  expect(JSON.stringify(after)).not.toMatch(/valve:hub|ZQXV/);
  expect(JSON.stringify(await enrich(textNote("1", another)))).not.toContain("valve:hub");
});

it("checks a retrained model on audit labels, and does not teach it from them", async () => {
  const text = "Referred to the ZQXV for review.";
  const { open, call } = await serve({ notes: [folderWith({ "a.txt": text })] });
  const { id: audit } = await call("draw", { size: 1 });
  await call("label", { audit, index: 0, choice: { sense: "valve clinic" } });
  await call("correct", { ...placeOf(await open("The RA is enlarged."), "RA"), choice: { sense: "right atrium" } });
  const { verdict, checks } = await call("retrain");
  expect([verdict, checks]).toEqual(["promoted", expect.arrayContaining([expect.objectContaining({ size: 1 })])]);
  expect(marksOf(await open(text))).toEqual([["ZQXV", "unknown", undefined]]);
});

it("shows the correction that a file holds, and undoes it", async () => {
  const elsewhere = await serve();
  const place = placeOf(await elsewhere.open("Saturating 98% on RA."), "RA");
  await elsewhere.call("correct", { ...place, choice: { sense: "right atrium" } });
  const { open, call } = await serve();
  const view = await open(JSON.stringify(await elsewhere.call("fhir", place)), "note.json");
  expect(marksOf(view)).toEqual([["RA", "corrected", "right atrium"]]);
  expect(marksOf(await call("correct", placeOf(view, "RA")))).toEqual([["RA", "resolved", "room air"]]);
});

it("gives the reading copy with the reviewer's corrections", async () => {
  const { open, call } = await serve();
  const file = await open(ON_ROOM_AIR, "note.txt");
  const corrected = await call("correct", { ...placeOf(file, "RA"), choice: ATRIUM });
  expect(corrected.passages[0].marks).toMatchObject([{ gloss: "right atrium" }]);
  const { copy } = await call("readingCopy", { file: file.id, format: "text" });
  expect(copy).toContain(ON_ROOM_AIR.replace("RA", "RA [right atrium]"));
});
