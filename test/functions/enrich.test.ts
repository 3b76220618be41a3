import { gzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { localStack } from "../support/local-stack.ts";
import { httpEvent } from "../support/notifications.ts";
import { expansionsOf, linkedNote, narrativesOf, ON_ROOM_AIR, textNote } from "../support/server-notes.ts";

const XML = { "content-type": "application/fhir+xml" };
const NOTE = JSON.stringify(textNote("a")).replace("{", '{"extension":[{"url":"x","valueDecimal":1.50}],');
const post = (body, headers?) => httpEvent("POST", "/$enrich", body, headers);

afterEach(() => vi.useRealTimers());

test("a direct invoke returns the enriched Bundle", async () => {
  const { enrich } = await localStack();
  const bundle = await enrich({ resourceType: "Bundle", type: "collection", entry: [{ resource: textNote("a") }] });
  expect(expansionsOf(bundle.entry[0].resource)).toContain("room air");
});

test("a direct invoke with the resource as a string keeps a decimal's digits", async () => {
  const { enrich } = await localStack();
  const reply = await enrich(NOTE);
  expect(reply).toContain('"valueDecimal":1.50');
  expect(expansionsOf(JSON.parse(reply))).toContain("room air");
  await expect(enrich("Secret")).rejects.toThrow(/^The event: not JSON(?!.*Secret)/);
});

test("a dropped signature is logged", async () => {
  const { enrich, reports } = await localStack();
  await enrich({ resourceType: "Bundle", type: "collection", entry: [{ resource: textNote("a") }], signature: {} });
  expect(reports).toMatchObject([{ signaturesDropped: 1 }]);
});

test("a direct invoke with anything else fails with the cause", async () => {
  await expect((await localStack()).enrich({ text: "RA" })).rejects.toThrow("The event: not a FHIR resource");
});

test.each([
  ["a resource", NOTE],
  ["a resource with a byte order mark", `\ufeff${NOTE}\r\n`],
  ["gzip", gzipSync(NOTE)],
  ["Parameters", `{"resourceType":"Parameters","parameter":[{"name":"x"}, {"name":"resource","resource": ${NOTE}}]}`],
])("$enrich answers %s with the enriched resource, its digits kept", async (_, body) => {
  const reply = await (await localStack()).enrich(post(body));
  expect(reply).toMatchObject({ statusCode: 200, headers: { "content-type": "application/fhir+json; charset=utf-8" } });
  expect(reply.body).toContain('"valueDecimal":1.50');
  expect(expansionsOf(JSON.parse(reply.body))).toContain("room air");
});

test("XML is answered in XML, alone or in Parameters, and so are its errors", async () => {
  const { enrich } = await localStack();
  const [namespace, content] = [
    ' xmlns="http://hl7.org/fhir"',
    `<conclusion value="${ON_ROOM_AIR}"/></DiagnosticReport>`,
  ];
  const alone = await enrich(post(`<DiagnosticReport${namespace}>${content}`, XML));
  const parameter = `<parameter><name value="resource"/><resource><DiagnosticReport>${content}</resource></parameter>`;
  expect(alone.body).toContain('<valueString value="room air"/>');
  expect(await enrich(post(`<Parameters${namespace}>${parameter}</Parameters>`, XML))).toEqual(alone);
  expect((await enrich(post("<a>", XML))).body).toMatch(/^<OperationOutcome .*not well-formed XML/);
});

test.each([
  [post(""), 400, "it is empty"],
  [post('{"Quillfeather'), 400, "not JSON"],
  [post(`${NOTE}\n${NOTE}`), 400, "several resources"],
  [post({ resourceType: "Parameters" }), 400, "one parameter named"],
  [post(textNote("a", "", { extension: "x" })), 400, "extension is not a list"],
  [httpEvent("GET", "/%24enrich"), 405, "POST"],
  [httpEvent("POST", "/other", NOTE), 404, "$enrich"],
])("a bad request (%#) gets an OperationOutcome that names the cause", async (event, statusCode, cause) => {
  const reply = await (await localStack()).enrich(event);
  expect(reply.statusCode).toBe(statusCode);
  expect(JSON.parse(reply.body).issue[0].diagnostics).toContain(cause);
  expect(reply.body).not.toContain("Quillfeather");
});

test("a result that Lambda could not return is refused with the way out", async () => {
  const { enrich, services } = await localStack();
  services.config.maxReplyBytes = 500;
  expect((await enrich(post(NOTE))).statusCode).toBe(413);
  await expect(enrich(textNote("a"))).rejects.toThrow("inbox/");
});

test("a caller cannot make the function fetch from the FHIR server", async () => {
  const { enrich, server } = await localStack();
  expect(narrativesOf(await enrich(linkedNote("a", "Binary/b")))).toEqual([{ outcome: "not-fetched" }]);
  expect(server.requests).toEqual([]);
});

test("the threshold is the stack's", async () => {
  const { enrich } = await localStack({ THRESHOLD: "1" });
  const mentions = JSON.stringify(await enrich(textNote("a", "Seen in the RA clinic. The RA was enlarged.")));
  expect(mentions).toContain('"valueCode":"uncertain"');
  await expect(localStack({ THRESHOLD: "85%" })).rejects.toThrow("LONGHAND_THRESHOLD: use a number from 0 to 1");
});

test("site rules reach a warm function within a minute, and damaged ones leave the last in force", async () => {
  const { enrich, models, reports } = await localStack();
  vi.useFakeTimers({ toFake: ["Date"] });
  const aMinuteLater = async () => {
    vi.advanceTimersByTime(60_000);
    return expansionsOf(await enrich(textNote("a")));
  };
  expect(await aMinuteLater()).toContain("room air");
  await models.put("site-rules.csv", "action,abbreviation,expansion\npin,RA,respiratory assist\n");
  expect(await aMinuteLater()).toContain("respiratory assist");
  await models.put("site-rules.csv", "action,abbreviation\npinn,RA\n");
  expect(await aMinuteLater()).toContain("respiratory assist");
  expect(reports).toContainEqual({ metric: "RulesDamaged", cause: expect.stringContaining("site-rules.csv") });
  await models.delete("site-rules.csv");
  expect(await aMinuteLater()).toContain("room air");
});

test("a cold function does not annotate without the site's rules", async () => {
  const { enrich, models } = await localStack();
  await models.put("site-rules.csv", "action,abbreviation\npinn,RA\n");
  expect((await enrich(post(NOTE))).statusCode).toBe(503);
  await models.put("site-rules.csv", "action,abbreviation\nnever-resolve,RA\n");
  expect(expansionsOf(await enrich(textNote("a")))).not.toContain("room air");
});
