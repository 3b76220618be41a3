import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { readEnrichment, stripResource } from "../../../lib/index.ts";
import { LIMITS, MentionLimitError } from "../../../lib/io/limits.ts";
import {
  bundleOf,
  documentReference,
  enrich,
  enrichFile,
  fixedAnnotator,
  inline,
  stripFile,
  xhtml,
} from "../../support/notes.ts";

const BASE = "https://fhir.longhand.dev/StructureDefinition";
const PATH = { url: "path", valueString: "DocumentReference.content[0].attachment" };
const span = (offset) => ({
  url: "span",
  extension: [
    { url: "offset", valueInteger: offset },
    { url: "length", valueInteger: 2 },
  ],
});
const outcomesOf = async (resource, options) =>
  (await enrich(resource, options)).notes.flatMap(({ narratives }) => narratives.map(({ outcome }) => outcome));
const label = (code) => ({ system: "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", code });
const binary = (more) => ({ resourceType: "Binary", id: "b", ...inline("on RA"), ...more });
const composition = (more) => ({ resourceType: "Composition", section: [{ text: xhtml("on RA") }], ...more });

describe("the extensions", () => {
  it("hold one span for each occurrence, in code points, and a marker with the text's digest", async () => {
    const text = "😀 RA\r\nRA";
    const { resource } = await enrich(documentReference(`\ufeff${text}`));
    const digest = { url: "digest", valueString: createHash("sha256").update(text).digest("hex") };
    expect(resource.meta).toEqual({ tag: [{ system: "https://fhir.longhand.dev/tag", code: "enriched" }] });
    expect(resource.extension).toEqual([
      {
        url: `${BASE}/abbreviation`,
        extension: [
          { url: "text", valueString: "RA" },
          { url: "status", valueCode: "resolved" },
          { url: "expansion", valueString: "room air" },
          { url: "concept", valueCoding: { system: "http://terminology.hl7.org/CodeSystem/umls", code: "C0000001" } },
          { url: "confidence", valueDecimal: 0.99 },
          PATH,
          span(2),
          span(6),
        ],
      },
      {
        url: `${BASE}/enrichment`,
        extension: [
          { url: "model", valueString: "test-1" },
          { url: "narrative", extension: [PATH, { url: "outcome", valueCode: "read" }, digest] },
        ],
      },
    ]);
  });

  it("assert no sense for an uncertain mention, and leave an unknown one out", async () => {
    const { resource, counts } = await enrich(documentReference("MS, seen by ZQX"));
    const parts = resource.extension[0].extension.map(({ url }) => url);
    expect(parts).toEqual(["text", "status", "confidence", "candidate", "candidate", "path", "span"]);
    expect(JSON.stringify(resource.extension)).not.toContain("ZQX");
    expect(counts).toMatchObject({ resolved: 0, uncertain: 1, unknown: 1 });
  });

  it("replace Longhand's own after an amendment, and keep everyone else's", async () => {
    const other = { url: "https://example.org/other", valueString: "kept" };
    const first = await enrich({ ...documentReference("on RA"), extension: [other] });
    const second = await enrich({ ...first.resource, content: documentReference("well").content });
    expect(second.resource.extension.map(({ url }) => url)).toEqual([other.url, `${BASE}/enrichment`]);
    expect(second.resource.meta.tag).toHaveLength(1);
  });

  it("tell a new model's version from new annotations", async () => {
    const { resource } = await enrich(documentReference("on RA"));
    const { notes } = await enrich(resource, { annotator: { ...fixedAnnotator, modelVersion: "test-2" } });
    expect(notes).toMatchObject([{ changed: true, annotationsChanged: false }]);
    expect((await enrich(resource)).resource).toBe(resource);
  });

  it("give way to the marker alone past a server's write limit", async () => {
    const { resource, notes } = await enrich(documentReference("RA ".repeat(100)), { maxBytes: 2000 });
    expect(resource.extension).toHaveLength(1);
    expect(notes[0].narratives[0].outcome).toBe("write-limit");
  });

  it("are not forced on a note whose extension is not a list", async () => {
    const { changed, problems } = await enrich({ ...documentReference("RA"), extension: "x" });
    expect(changed).toBe(false);
    expect(problems).toEqual([
      { severity: "error", message: "DocumentReference: not enriched: extension is not a list" },
    ]);
  });
});

describe("narratives", () => {
  it("are found in nested sections, conclusions and presented forms, in Bundles within Bundles", async () => {
    const nested = composition({ text: xhtml("RA"), section: [{ title: "Plan", section: [{ text: xhtml("RA") }] }] });
    const report = { resourceType: "DiagnosticReport", conclusion: "RA", presentedForm: [inline("RA")] };
    const bare = { resourceType: "DiagnosticReport" };
    const { resource, counts } = await enrich(bundleOf("collection", nested, bundleOf("batch", report, bare)));
    expect((await readEnrichment(resource)).map(({ path }) => path)).toEqual([
      "Composition.text",
      "Composition.section[0].section[0].text",
      "DiagnosticReport.conclusion",
      "DiagnosticReport.presentedForm[0]",
    ]);
    expect(counts).toMatchObject({ notes: 2, resolved: 4 });
  });

  it("are read from a Binary that is contained, in the Bundle or fetched", async () => {
    const contained = { ...documentReference({ url: "#b" }, { url: "#none" }), contained: [binary()] };
    expect(await outcomesOf(contained)).toEqual(["read", "not-found"]);
    const linked = documentReference({ url: "Binary/b/_history/2" });
    expect(await outcomesOf(bundleOf("collection", linked, binary()))).toEqual(["read"]);
    expect(await outcomesOf(linked)).toEqual(["not-fetched"]);
    const fetchAttachment = async () => ({ bytes: Buffer.from("RA"), contentType: "text/plain" });
    expect(await outcomesOf(linked, { fetchAttachment })).toEqual(["read"]);
  });

  it("that are bad cost the others nothing, and are reported by place and cause", async () => {
    const note = documentReference({ contentType: "text/plain", data: "a*b!" }, "on RA", {}, { data: "UkE=" });
    const { problems, counts } = await enrich(note);
    expect(counts).toMatchObject({ resolved: 1, outcomes: { "bad-base64": 1, "no-content": 1, "no-content-type": 1 } });
    expect(problems[0].message).toMatch(/^DocumentReference\.content\[0\]\.attachment: not read: .*base64/);
  });

  it("in another language are not read, and an attachment's language outranks the note's", async () => {
    const note = { ...documentReference("RA", { ...inline("RA"), language: "en-GB" }), language: "de" };
    expect(await outcomesOf(note)).toEqual(["other-language", "read"]);
  });

  it.each([
    ["a security label", { ...documentReference("RA"), securityLabel: [{ coding: [label("R")] }] }],
    ["a Composition's confidentiality", composition({ confidentiality: "V" })],
    ["its document's label", { ...bundleOf("document", composition()), meta: { security: [label("R")] } }],
    [
      "its Binary's label",
      { ...documentReference({ url: "#b" }), contained: [binary({ meta: { security: [label("R")] } })] },
    ],
    [
      "its Binary's security context",
      { ...documentReference({ url: "#b" }), contained: [binary({ securityContext: { reference: "Consent/1" } })] },
    ],
  ])("restricted by %s are read only when that is allowed", async (_, resource) => {
    expect(await outcomesOf(resource)).toEqual(["restricted"]);
    expect(await outcomesOf(resource, { allowRestricted: true })).toEqual(["read"]);
  });

  it("past the limits are marked so", async () => {
    let section = { text: xhtml("RA") };
    for (let depth = 0; depth < 10_000; depth++) section = { section: [section] };
    expect(await outcomesOf(composition(section))).toEqual(["too-deep"]);
    const annotate = () => {
      throw new MentionLimitError();
    };
    expect(await outcomesOf(documentReference("RA"), { annotator: { modelVersion: "1", annotate } })).toEqual([
      "too-large",
    ]);
  });

  it("stop being read when one document's text passes its limit", async () => {
    const report = { resourceType: "DiagnosticReport", conclusion: " ".repeat(LIMITS.textLength) };
    const fitting = LIMITS.documentTextLength / LIMITS.textLength;
    const bundle = bundleOf("collection", ...Array.from({ length: fitting + 1 }, () => ({ ...report })));
    const { counts } = await enrich(bundle, { annotator: { modelVersion: "1", annotate: () => [] } });
    expect(counts.outcomes).toEqual({ read: fitting, "too-large": 1 });
  });
});

describe("a document Bundle", () => {
  const identifier = { system: "https://example.org/documents", value: "1" };
  const document = (more) => ({ ...bundleOf("document", composition(more)), identifier });

  it("becomes a derived copy that names the original, once", async () => {
    const { resource } = await enrich({ ...document(), id: "d", signature: { data: "eA==" } });
    expect(Object.keys(resource)).toEqual(["resourceType", "type", "entry", "identifier"]);
    expect(resource.identifier.system).toBe("https://fhir.longhand.dev/document");
    expect(resource.entry[0].resource.relatesTo).toEqual([{ code: "transforms", targetIdentifier: identifier }]);
    const again = await enrich(resource, { annotator: { ...fixedAnnotator, modelVersion: "test-2" } });
    expect(again.resource.entry[0].resource.relatesTo).toHaveLength(1);
    expect(stripResource(again.resource).resource).toEqual(document());
  });

  it("with only an id names that, and strip gives it back", async () => {
    const original = { ...bundleOf("document", composition()), id: "d" };
    const { resource } = await enrich(original);
    const targetIdentifier = { system: "https://fhir.longhand.dev/original", value: "Bundle/d" };
    expect(resource.entry[0].resource.relatesTo).toEqual([{ code: "transforms", targetIdentifier }]);
    expect(stripResource(resource).resource).toEqual(original);
  });

  it("in a transaction is created once beside its original, and the dropped signature is told of", async () => {
    const request = { method: "PUT", url: "Bundle/d", ifMatch: 'W/"1"' };
    const signed = { ...document(), id: "d", signature: { data: "eA==" } };
    const entry = [{ fullUrl: "https://example.org/fhir/Bundle/d", resource: signed, request }];
    const { resource, problems } = await enrich({ resourceType: "Bundle", type: "transaction", entry });
    const { system, value } = resource.entry[0].resource.identifier;
    expect(resource.entry[0].request).toEqual({
      method: "POST",
      url: "Bundle",
      ifNoneExist: `identifier=${system}|${value}`,
    });
    expect(resource.entry[0].fullUrl).toMatch(/^urn:uuid:[\da-f-]{36}$/);
    expect(problems).toEqual([
      { severity: "warning", message: expect.stringContaining("Bundle.entry[0].resource: the signature was dropped") },
    ]);
    expect((await enrich(resource)).changed).toBe(false);
    expect(stripResource(resource).resource.entry[0].request).toEqual({ method: "POST", url: "Bundle" });
  });

  it("in an XML transaction keeps the schema's order", async () => {
    const section = `<section><text>${xhtml("RA").div}</text></section>`;
    const inner = `<Bundle><id value="d"/><type value="document"/><entry><resource><Composition>${section}</Composition></resource></entry></Bundle>`;
    const entry = `<fullUrl value="http://x/Bundle/d"/><resource>${inner}</resource><request><method value="PUT"/><url value="Bundle/d"/></request>`;
    const enriched = await enrichFile(`<Bundle xmlns="http://hl7.org/fhir"><entry>${entry}</entry></Bundle>`);
    expect(enriched).toMatch(
      /<entry><fullUrl value="urn:uuid:.*<\/resource><request><method value="POST"\/><url value="Bundle"\/><ifNoneExist/,
    );
    expect(await stripFile(enriched)).toContain(
      `${inner}</resource><request><method value="POST"/><url value="Bundle"/></request>`,
    );
  });

  it("is linked in R5's way when it is R5", async () => {
    const { resource } = await enrich(document({ subject: [{ reference: "Patient/1" }] }));
    expect(resource.entry[0].resource.relatesTo).toEqual([{ type: "transforms", resourceReference: { identifier } }]);
  });
});

it("leaves its argument as it was", async () => {
  const note = { ...documentReference("RA"), meta: { tag: [{ code: "x" }] }, extension: [{ url: "x" }] };
  const copy = structuredClone(note);
  await enrich(note);
  expect(note).toEqual(copy);
});
