import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, jsonLines } from "../support/command.ts";
import { marksOf, placeOf, serve } from "../support/served.ts";

const RULES = "models/site-rules.csv";
const PIN = { action: "pin", abbreviation: "ZQXV", expansion: 'valve unit; "adult", east' };
const NOTE = "Sent to the ZQXV today.";

it.each([
  ["plain", "action,abbreviation,expansion,owner\nforbid,MS,morphine sulfate,Pharmacy\n"],
  ["Excel's", "\ufeffOur rules\r\n\r\nRule;Short form;Meaning;Owner\r\n;;;\r\nForbid;MS;morphine sulfate;Pharmacy"],
  [
    "UTF-16",
    Buffer.from(
      "\ufeffowner\tabbreviation\taction\texpansion\r\nPharmacy\tMS\tforbid\tmorphine sulfate\r\n",
      "utf16le",
    ),
  ],
  ["spaced", 'action, abbreviation, expansion, owner\nforbid, MS, "morphine sulfate", Pharmacy\n'],
])("adds to and withdraws from a %s file of rules, and keeps what else it holds", async (_, rules) => {
  const { call, open, data } = await serve({ data: folderWith({ [RULES]: rules }) });
  const listed = async () => (await call("decisions")).decisions.map(({ decision }) => decision);
  const forbid = { action: "forbid", abbreviation: "MS", expansion: "morphine sulfate" };
  await call("decide", PIN);
  expect(await listed()).toEqual([{ ...PIN, date: expect.any(String) }, forbid]);
  expect(marksOf(await open(NOTE))).toEqual([["ZQXV", "resolved", PIN.expansion]]);
  await call("withdraw", PIN);
  expect(await listed()).toEqual([forbid]);
  expect(readFileSync(join(data, RULES), "utf8")).toContain("Pharmacy");
});

it("takes decisions that come at once, replaces one that is contradicted, and writes no formula", async () => {
  const { call, open, data } = await serve();
  const second = { ...PIN, expansion: "=valve team" };
  await Promise.all([call("decide", PIN), call("decide", { ...PIN, abbreviation: "JKWZ" })]);
  expect((await call("preview", second)).replaces).toMatchObject([PIN]);
  await call("decide", second);
  expect((await call("decisions")).decisions).toHaveLength(2);
  expect(readFileSync(join(data, RULES), "utf8")).toContain("'=valve team");
  expect(marksOf(await open(NOTE))).toEqual([["ZQXV", "resolved", "=valve team"]]);
  await expect(call("withdraw", PIN)).rejects.toThrow("withdrawn already");
  await expect(call("decide", { ...PIN, expansion: " " })).rejects.toThrow("Type what");
});

it("counts a form's plural with it, and leaves a corrected mention out of the worklist and of a preview", async () => {
  const notes = folderWith({
    "a.jsonl": jsonLines({ text: NOTE }, { text: "Both ZQXVs are shut, and the ZQXV too." }),
  });
  const { call, open } = await serve({ notes: [notes] });
  expect((await call("worklist")).forms).toMatchObject([{ form: "ZQXV", mentions: 3, notes: 2 }]);
  await call("correct", { ...placeOf(await open(NOTE), "ZQXV"), choice: { sense: "valve team" } });
  expect((await call("worklist")).forms).toMatchObject([{ form: "ZQXV", mentions: 2, notes: 1 }]);
  expect(await call("preview", PIN)).toMatchObject({ mentions: 2, notes: 1 });
});
