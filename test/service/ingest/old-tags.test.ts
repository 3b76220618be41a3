import { expect, test } from "vitest";
import { isCompanion } from "../../../lib/documents/fhir/companion.ts";
import { taggedConcepts } from "../../../lib/documents/fhir/tags.ts";
import { backfill } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { textNote } from "../../support/server-notes.ts";

const NOTE = "DocumentReference/a";
const RESTRICTED = { system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code: "R" };

async function stackOn(mode, quirks = { keepsTags: true }) {
  const stack = await localStack({ WRITE_BACK: mode, CONCEPT_TAGS: "true" }, {}, quirks);
  const { server, announce } = stack;
  await server.save(textNote("a", "Hypertension."));
  const tags = async () => {
    const all = (await server.read("DocumentReference")).entry.map(({ resource }) => resource);
    const holders = all.filter((resource) => isCompanion(resource) === (mode === "companion"));
    return holders.flatMap(taggedConcepts).map(({ name }) => name);
  };
  const amend = async (members) => {
    await server.save({ ...(await server.read(NOTE)), ...members });
    await announce(NOTE);
  };
  return { ...stack, tags, amend };
}

test.each(["on", "companion"])(
  "with write-back %s, tags stay current on a server that keeps old ones",
  async (mode) => {
    const { announce, tags, amend } = await stackOn(mode);
    await announce(NOTE);
    expect(await tags()).toEqual(["hypertension"]);
    await amend({ content: textNote("a", "Heart failure.").content });
    expect([await tags(), await announce(NOTE)]).toEqual([["heart failure"], "NotesUnchanged"]);
    await amend({ securityLabel: [{ coding: [RESTRICTED] }] });
    expect(await tags()).toEqual([]);
  },
);

test("they go with a retraction", async () => {
  const { announce, tags, amend } = await stackOn("on");
  await announce(NOTE);
  await amend({ status: "entered-in-error" });
  expect(await tags()).toEqual([]);
});

test("they come when they are turned on, and go with strip", async () => {
  const { services, announce, tags } = await stackOn("on");
  services.config.conceptTags = false;
  await announce(NOTE);
  expect(await tags()).toEqual([]);
  services.config.conceptTags = true;
  await backfill(services);
  await announce(NOTE);
  expect(await tags()).toEqual(["hypertension"]);
  services.config.writeBack.mode = "off";
  await backfill(services, { action: "strip" });
  expect(await tags()).toEqual([]);
});

test("a note whose tags someone removed is not written to for ever", async () => {
  const { server, announce, amend } = await stackOn("on", {});
  await announce(NOTE);
  await amend({ meta: {} });
  expect(server.versions(NOTE)).toHaveLength(3);
});
