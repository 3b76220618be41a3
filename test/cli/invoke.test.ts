import { expect, it } from "vitest";
import { packageFile } from "../../lib/io/package-root.ts";
import { longhand } from "../support/command.ts";
import { expansionsOf, textNote } from "../support/server-notes.ts";

it("prints the result of a function for an event on standard input", () => {
  const { status, stdout } = longhand(["invoke", "enrich"], { input: JSON.stringify(textNote("1")) });
  expect([status, expansionsOf(JSON.parse(stdout))]).toEqual([0, ["room air"]]);
});

it("fails when the worker gives its message back, and says why", () => {
  const { status, stderr } = longhand(["invoke", "worker", packageFile("samples/events/worker-note.json")]);
  expect([status, stderr]).toEqual([4, expect.stringContaining("add --fhir-server")]);
});

it("lists the functions when it is given another", () => {
  const { status, stderr } = longhand(["invoke", "enrik"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("enrich, notify")]);
});
