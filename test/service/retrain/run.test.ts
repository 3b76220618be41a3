import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { listReports } from "../../../lib/service/retrain/reports.ts";
import { folderWith, jsonLines, longhand } from "../../support/command.ts";
import { retrainingSite, SCHEDULE, smallModel } from "../../support/retraining.ts";
import {
  LEXICON,
  labels,
  ON_ROOM_AIR,
  POISONED,
  PROBES,
  PROTOCOL,
  PUMP,
  siteNotes,
} from "../../support/training-data.ts";

const notesOf = (patients: number, first = 0) => jsonLines(...siteNotes(patients, first));
const TEACHING = { "lexicon/ours.csv": LEXICON, "notes/a.jsonl": notesOf(20) };
const CORRECTION = jsonLines(...labels("QZV", "quiet zone visit", ["Had a QZV this morning."], 5));

describe("a run", () => {
  it("learns both senses of a new abbreviation from a lexicon and unlabelled notes", async () => {
    const site = retrainingSite();
    expect(await site.retrain(TEACHING)).toMatchObject({ verdict: "promoted", objects: 2, problems: [] });
    for (const [sense, text] of Object.entries(PROBES)) expect(await site.reading(text, "ZQP")).toBe(sense);
  });

  it("reads only the notes that are new, and builds nothing when none is", async () => {
    const site = retrainingSite();
    await site.retrain(TEACHING);
    const get = vi.spyOn(site.notes, "get");
    expect((await site.retrain({ "notes/b.jsonl": notesOf(5, 20) })).training.notes).toBe(50);
    expect(await site.retrain()).toMatchObject({ verdict: "unchanged", checks: [] });
    const read = get.mock.calls.map(([key]) => key).filter((key) => key.startsWith("training/notes/"));
    expect(read).toEqual(["training/notes/b.jsonl"]);
    expect(await listReports(site.models)).toHaveLength(3);
  });

  it("forgets a replaced and a deleted object, and keeps no harvest of them", async () => {
    const site = retrainingSite();
    const first = await site.retrain(TEACHING);
    await site.retrain({ "notes/a.jsonl": notesOf(9, 40), "corrections/c.jsonl": CORRECTION });
    const undone = await site.retrain({ "notes/a.jsonl": TEACHING["notes/a.jsonl"], "corrections/c.jsonl": null });
    expect(undone).toMatchObject({ verdict: "promoted", candidateVersion: first.candidateVersion, withdrawn: 0 });
    const emptied = await site.retrain({ "notes/a.jsonl": null, "lexicon/ours.csv": null });
    expect(emptied).toMatchObject({ verdict: "promoted", candidateVersion: first.currentVersion });
    expect(await site.keys("retraining/shards/")).toEqual([]);
    // The pointer now names the old starter model, which must not outlive an upgrade.
    writeFileSync(site.basePath, smallModel("GERD"));
    expect((await site.retrain()).verdict).toBe("promoted");
    expect(await site.reading("Omeprazole for GERD.", "GERD")).toMatch(/reflux/);
  });

  it("builds on a new starter model, with no new data", async () => {
    const site = retrainingSite();
    await site.retrain(TEACHING);
    writeFileSync(site.basePath, smallModel("GERD"));
    expect((await site.retrain()).verdict).toBe("promoted");
    expect(await site.reading("Omeprazole for GERD.", "GERD")).toMatch(/reflux/);
    expect(await site.reading(PROBES[PUMP], "ZQP")).toBe(PUMP);
  });

  it("takes labels for labels in any folder, passes over a bad note, and keeps its name out of the report", async () => {
    const site = retrainingSite();
    const result = await site.retrain({
      "export/marked.jsonl": `\ufeff${jsonLines(...labels("RA", "room air", ON_ROOM_AIR, 10))}`,
      "notes/Jane Roe.jsonl": `${notesOf(2)}{"text": "cut\n`,
      "notes/.DS_Store": "\0\0",
    });
    expect(result).toMatchObject({ verdict: "promoted", skipped: 1, training: { notes: 4 } });
    expect(result.training.labelled).toBeGreaterThan(0);
    expect(readFileSync(site.notes.address("retraining/problems.txt"), "utf8")).toMatch(/Jane Roe.jsonl, line 5/);
    expect(readFileSync(site.models.address((await listReports(site.models))[0].key), "utf8")).not.toMatch(/Jane/);
    expect(site.metrics).toContain("TrainingSkipped");
  });

  it.each([
    ["lexicon/ours.csv", "abbreviation,expansion\nZQP,\n"],
    ["export.json", JSON.stringify(labels("RA", "room air", ON_ROOM_AIR, 2), null, 2)],
    ["labelled/more.jsonl", '{"shortForm": "RA"}\n'],
  ])("keeps the live model while %s cannot be read", async (key, content) => {
    const site = retrainingSite();
    await site.retrain(TEACHING);
    expect(await site.retrain({ [key]: content })).toMatchObject({
      verdict: "refused",
      problems: [expect.stringContaining(key)],
    });
    expect(await site.reading(PROBES[PROTOCOL], "ZQP")).toBe(PROTOCOL);
  });
});

describe("promotion", () => {
  it("waits for a person where the site asks for that", async () => {
    const site = retrainingSite({ PROMOTION: "manual" });
    const { verdict, candidateVersion } = await site.retrain(TEACHING);
    expect([verdict, (await site.registry.pointer()).current]).toEqual(["waiting", undefined]);
    expect(await site.registry.versions()).toEqual([candidateVersion]);
  });

  it("waits after a rollback, also for a model of new data, until a person promotes", async () => {
    const site = retrainingSite();
    await site.retrain({ "corrections/c.jsonl": CORRECTION });
    await site.registry.rollback(await site.registry.pointer());
    expect((await site.retrain()).verdict).toBe("waiting");
    const { verdict, candidateVersion } = await site.retrain(TEACHING);
    expect(verdict).toBe("waiting");
    await site.registry.promote(candidateVersion, await site.registry.pointer());
    expect((await site.retrain({ "corrections/c.jsonl": null })).verdict).toBe("promoted");
  });

  it("does not undo a rollback that is made while the run is under way", async () => {
    const site = retrainingSite();
    await site.retrain({ "corrections/c.jsonl": CORRECTION });
    const put = site.notes.put.bind(site.notes);
    await site.change(TEACHING);
    vi.spyOn(site.notes, "put").mockImplementationOnce(async (...write) => {
      await site.registry.rollback(await site.registry.pointer());
      return put(...write);
    });
    expect((await site.retrain()).verdict).toBe("waiting");
    expect(await site.registry.pointer()).toMatchObject({ current: undefined, held: true });
  });

  it("never replaces a model that was published by hand", async () => {
    const site = retrainingSite();
    await site.registry.promote(await site.registry.publish(smallModel("GERD"), "ours"), { held: false });
    expect((await site.retrain()).verdict).toBe("unchanged");
    expect((await site.retrain(TEACHING)).reason).toMatch(/published by hand/);
  });

  it("mends a damaged live version, with an alarm", async () => {
    const site = retrainingSite();
    const { candidateVersion } = await site.retrain(TEACHING);
    await site.models.put(`versions/${candidateVersion}.lhm`, "junk");
    await site.retrain();
    expect(site.metrics).toContain("ModelDamaged");
    expect(await site.reading(PROBES[PUMP], "ZQP")).toBe(PUMP);
  });

  it("says at every run that a refusal has left deleted notes in the live model", async () => {
    const site = retrainingSite();
    await site.retrain(TEACHING);
    const refused = await site.retrain({
      "notes/a.jsonl": null,
      "lexicon/ours.csv": null,
      "labelled/bad.jsonl": POISONED,
    });
    expect(refused).toMatchObject({ verdict: "refused", withdrawn: 2, reason: expect.stringContaining("deleted") });
    expect(await site.retrain()).toMatchObject({ verdict: "unchanged", withdrawn: 2 });
    expect(await site.retrain({ "labelled/bad.jsonl": null })).toMatchObject({ verdict: "promoted", withdrawn: 0 });
    expect(site.metrics.filter((metric) => metric === "WithdrawnDataLive")).toHaveLength(2);
  });
});

describe("the same data gives the same model", async () => {
  const mentions = jsonLines(
    ...siteNotes(12).map(({ patient }, n) => ({ patient, text: `Day ${n}. ${Object.values(PROBES)[n % 2]} On RA.` })),
  );
  const NOTES = {
    "notes/a.jsonl": notesOf(8),
    "notes/b.jsonl.gz": gzipSync(notesOf(8, 6)),
    "notes/c.jsonl": mentions,
    "notes/d.txt": PROBES[PUMP],
    "notes/e.json": readFileSync("samples/ed-note.json"),
  };
  const ALL = { ...NOTES, "corrections/c.jsonl": CORRECTION, "lexicon/ours.csv": LEXICON };
  const ONE_SHARD_EACH = { RETRAIN_SHARD_MEGABYTES: "0" };
  let single: { candidateVersion: string; training: object };
  async function expectSinglePass(result) {
    single ??= await retrainingSite().retrain(ALL);
    // The version is a digest of the model, and the counts would show an object that was read twice.
    expect(result).toMatchObject({ candidateVersion: single.candidateVersion, training: single.training });
  }

  it("from longhand train", async () => {
    const cwd = folderWith(ALL);
    const inputs = ["--notes", "notes", "--labelled", "corrections", "--lexicon", "lexicon"];
    const { stdout } = longhand(["train", "--json", "--model", retrainingSite().basePath, "--out", "m", ...inputs], {
      cwd,
    });
    await expectSinglePass({ candidateVersion: JSON.parse(stdout).version, training: JSON.parse(stdout) });
  });

  it("a little at a time, with the lexicon in between", async () => {
    const site = retrainingSite();
    const [a, b, ...rest] = Object.entries(NOTES);
    await site.retrain(Object.fromEntries([b]));
    await site.retrain({ "lexicon/ours.csv": LEXICON, ...Object.fromEntries(rest) });
    await expectSinglePass(await site.retrain({ "corrections/c.jsonl": CORRECTION, ...Object.fromEntries([a]) }));
  });

  it("in shards, run in any order, twice or not at all", async () => {
    const startExecution = vi.fn();
    const site = retrainingSite({ ...ONE_SHARD_EACH, RETRAIN_MACHINE: "machine" }, { startExecution });
    expect((await site.retrain(ALL)).verdict).toBe("sharded");
    const [lost, ...shards] = startExecution.mock.calls[0][2].shards;
    const harvest = (shard: string) => site.handler({ step: "harvest", shard });
    await Promise.all([...shards.toReversed(), shards[0]].map(harvest));
    expect(await site.handler({ step: "merge", round: 1 })).toEqual({ verdict: "sharded" });
    expect(startExecution.mock.calls[1][2]).toEqual({ shards: [lost], round: 2 });
    await expect(site.handler({ step: "merge", round: 3 })).rejects.toThrow();
    await harvest(lost);
    expect(await site.handler({ step: "merge", round: 2 })).toEqual({ verdict: "promoted" });
    await expectSinglePass(
      JSON.parse(readFileSync(site.models.address((await listReports(site.models))[0].key), "utf8")),
    );
    expect(await site.keys("batch/")).toEqual([]);
  });

  it.each([
    ["notes", "retraining/shards/", 2],
    ["notes", "retraining/sources/", 0],
    ["models", "pointer.json", 0],
  ])("after a crash at a write to %s: %s", async (store, prefix, spared) => {
    const site = retrainingSite(ONE_SHARD_EACH);
    await site.change(ALL);
    const put = site[store].put.bind(site[store]);
    let writes = 0;
    vi.spyOn(site[store], "put").mockImplementation((key, ...rest) =>
      key.startsWith(prefix) && writes++ === spared ? Promise.reject(new Error("crash")) : put(key, ...rest),
    );
    await expect(site.retrain()).rejects.toThrow();
    const result = await site.retrain();
    expect(result.verdict).toBe("promoted");
    await expectSinglePass(result);
  });

  it("from two runs at once, of which one promotes", async () => {
    const site = retrainingSite();
    await site.change(ALL);
    const results = await Promise.all([site.handler(SCHEDULE), site.handler(SCHEDULE)]);
    expect(results.map(({ verdict }) => verdict).sort()).toEqual(["promoted", "unchanged"]);
    await expectSinglePass(results.find(({ verdict }) => verdict === "promoted"));
  });

  it("from shards that overlap or are damaged", async () => {
    const site = retrainingSite();
    await site.retrain({ ...ALL, "corrections/c.jsonl": null });
    const [key] = await site.keys("retraining/shards/");
    const shard = readFileSync(site.notes.address(key));
    await site.notes.put("retraining/shards/0", shard.subarray(0, -100));
    await site.notes.put("retraining/shards/z", shard);
    await expectSinglePass(await site.retrain({ "corrections/c.jsonl": CORRECTION }));
    expect(await site.keys("retraining/shards/")).toHaveLength(2);
  });
});
