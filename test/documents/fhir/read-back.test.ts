import { expect, it } from "vitest";
import { readEnrichment } from "../../../lib/index.ts";
import { documentReference, enrich, fixedAnnotator, inline } from "../../support/notes.ts";
import { forAll, soupOf } from "../../support/seeded.ts";

it("gives back the text and every mention that was written, at offsets that select it", () =>
  forAll(soupOf("RA", "MS", "QD", "ZQX", " ", "😀", "é", "\r\n", "𝒳", "."), async (soup) => {
    const text = `.${soup}`;
    const [stored] = await readEnrichment((await enrich(documentReference(text))).resource);
    expect(stored).toMatchObject({ text, outcome: "read", modelVersion: "test-1", isStale: false });
    expect(stored.abbreviations).toEqual(fixedAnnotator.annotate(text).filter(({ status }) => status !== "unknown"));
  }));

it("selects each mention in markup's textContent", () =>
  forAll(
    soupOf("RA", "SpO<sub>2</sub>", " ", "😀", "<p>", "</p>", "<td>", "<br>", "&amp;", "<del>", "</del>"),
    async (html) => {
      const { resource, counts } = await enrich(documentReference(inline(`<p>RA</p>${html}`, "text/html")));
      const [{ text, abbreviations }] = await readEnrichment(resource);
      expect(abbreviations).toHaveLength(counts.resolved);
      for (const mention of abbreviations) expect(text.slice(mention.start, mention.end)).toBe(mention.text);
    },
  ));

it("says when the note was amended after it was enriched", async () => {
  const { resource } = await enrich(documentReference("on RA"));
  const [stored] = await readEnrichment({ ...resource, content: documentReference("on oxygen").content });
  expect(stored.isStale).toBe(true);
  expect(stored.text).toBeUndefined();
});

it("does not call a text stale that it cannot reach", async () => {
  const fetchAttachment = async () => ({ bytes: Buffer.from("on RA"), contentType: "text/plain" });
  const { resource } = await enrich(documentReference({ url: "Binary/1" }), { fetchAttachment });
  expect(await readEnrichment(resource)).toMatchObject([
    { isStale: false, abbreviations: [{ expansion: "room air" }] },
  ]);
  expect(await readEnrichment(resource, { fetchAttachment })).toMatchObject([{ text: "on RA" }]);
});

it("finds nothing on a note that was never enriched", async () => {
  expect(await readEnrichment(documentReference("on RA"))).toEqual([]);
});
