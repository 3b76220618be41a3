import { describe, expect, it } from "vitest";
import { readEnrichment } from "../../../lib/index.ts";
import { documentReference, enrich, fixedAnnotator, inline } from "../../support/notes.ts";
import { faultsOf } from "../../support/validation.ts";

const newer = { annotator: { ...fixedAnnotator, modelVersion: "test-2" } };
const mentionsIn = async (resource) =>
  (await readEnrichment(resource)).flatMap(({ abbreviations }) =>
    abbreviations.map(({ expansion, confidence }) => `${expansion} ${confidence}`),
  );

describe("corrections", () => {
  const TEXT = "😀 RA, RA, RA, RA";
  const corrections = async () => [
    { start: 3, end: 5, expansion: "room air", cui: "C0000001" },
    { start: 7, end: 9, expansion: "right atrium" },
    { start: 11, end: 13 },
  ];
  const corrected = async () =>
    (await enrich(documentReference(TEXT), { annotator: { ...fixedAnnotator, corrections } })).resource;
  const EXPECTED = ["room air 1", "right atrium 1", "room air 0.99"];

  it("stand apart from the model's mentions of the same sense, in valid FHIR", async () => {
    expect(await mentionsIn(await corrected())).toEqual(EXPECTED);
    expect(faultsOf(await corrected())).toEqual([]);
  });

  it("stay under an annotator that knows nothing of them", async () => {
    expect((await enrich(await corrected())).changed).toBe(false);
    expect(await mentionsIn((await enrich(await corrected(), newer)).resource)).toEqual(EXPECTED);
  });

  it("follow their text to another attachment, and lapse when it changes", async () => {
    const { content } = documentReference(`${TEXT}.`, TEXT);
    const { resource } = await enrich({ ...(await corrected()), content });
    expect(await mentionsIn(resource)).toEqual([...Array(4).fill("room air 0.99"), ...EXPECTED]);
  });

  it("outlast a server's write limit, and not a restriction", async () => {
    expect(await mentionsIn((await enrich(await corrected(), { maxBytes: 0 })).resource)).toEqual(EXPECTED.slice(0, 2));
    const { resource } = await enrich({ ...(await corrected()), meta: { security: [{ code: "R" }] } });
    expect(resource.extension).toHaveLength(1);
  });

  it("are dropped where their span is not in the text", async () => {
    const note = await corrected();
    note.extension[1].extension.at(-1).extension[0].valueInteger = 99;
    expect(await mentionsIn((await enrich(note)).resource)).toEqual(["room air 1", "room air 0.99", "room air 0.99"]);
  });
});

describe("the annotations of an attachment that cannot be fetched", () => {
  const fetchAttachment = async () => ({ bytes: Buffer.from("on RA"), contentType: "text/plain" });
  const fetched = async (...more) =>
    (await enrich(documentReference({ url: "Binary/b" }, ...more), { fetchAttachment })).resource;

  it.each(["not-fetched", "access-denied", "origin-not-allowed"])("stay as they are when it is %s", async (outcome) => {
    const { changed, counts } = await enrich(await fetched(), { ...newer, fetchAttachment: async () => outcome });
    expect([changed, counts.outcomes]).toEqual([false, { [outcome]: 1 }]);
  });

  it("stay beside those of one that is read anew", async () => {
    const note = await fetched("QD");
    note.content[1].attachment = inline("SpO2 QD");
    const { resource } = await enrich(note, newer);
    expect(await mentionsIn(resource)).toEqual(["room air 0.99", expect.stringContaining("oxygen"), "daily 0.95"]);
    expect(faultsOf(resource)).toEqual([]);
  });

  it("stay when a server gives the Binary as a signed link", async () => {
    const { content } = documentReference({ url: "https://storage.example.org/binary/b/1?Signature=x" });
    expect((await enrich({ ...(await fetched()), content })).changed).toBe(false);
  });

  it.each([
    ["names another Binary", documentReference({ url: "Binary/c" })],
    ["states another hash", documentReference({ url: "Binary/b", hash: "eA==" })],
    ["is restricted", { meta: { security: [{ code: "R" }] } }],
    ["no longer exists", {}, { fetchAttachment: async () => "not-found" }],
  ])("go when it %s", async (_, change, options = {}) => {
    expect(await mentionsIn((await enrich({ ...(await fetched()), ...change }, options)).resource)).toEqual([]);
  });

  it("are not written again for a new address alone", async () => {
    const { content } = documentReference({ url: "https://files.example.org/one-time/7" });
    const { notes } = await enrich({ ...(await fetched()), content }, { fetchAttachment });
    expect(notes[0].annotationsChanged).toBe(false);
  });
});
