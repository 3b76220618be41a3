import { expect, onTestFinished, test } from "vitest";
import { placeOf, serve } from "../support/served.ts";
import { expansionsOf, textNote } from "../support/server-notes.ts";
import { Container, modelsBucket, notesBucket } from "./stack.ts";

const NOTE = "Referred to the ZQXV for COPD and GERD.";

test("what is taught on a page that serves a deployed stack holds in that stack's functions", async () => {
  onTestFinished(async () => {
    await modelsBucket.delete("site-rules.csv");
    for await (const { key } of notesBucket.list("training/")) await notesBucket.delete(key);
  });
  const { call, open } = await serve({ stack: "longhand-integration" });
  await call("decide", { action: "add", abbreviation: "ZQXV", expansion: "valve clinic" });
  await call("decide", { action: "not-an-abbreviation", abbreviation: "COPD" });
  await call("correct", { ...placeOf(await open(NOTE), "GERD"), choice: { sense: "heartburn" } });
  const enriched = await new Container("enrich").invoke(textNote("1", NOTE));
  expect(expansionsOf(enriched)).toEqual(["valve clinic", "heartburn"]);
});

test("a stack that does not exist is named", async () => {
  await expect(serve({ stack: "longhand-typo" })).rejects.toThrow("There is no function longhand-typo-enrich");
});
