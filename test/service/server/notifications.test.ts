import { createHmac } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../lib/io/input-error.ts";
import { isAuthentic, readHealthLakeEvent, readHook } from "../../../lib/service/server/notifications.ts";
import { healthLakeEvent, statusBundle } from "../../support/notifications.ts";

function request(body: unknown, { method = "POST", path = "/hook", headers = {} } = {}) {
  return { method, path, headers, body: Buffer.from(typeof body === "string" ? body : JSON.stringify(body)) };
}

function backportBundle(type: string, focus?: string, ...entries: object[]) {
  const event = {
    name: "notification-event",
    part: focus && [{ name: "focus", valueReference: { reference: focus } }],
  };
  const resource = { resourceType: "Parameters", parameter: [{ name: "type", valueCode: type }, event] };
  return { resourceType: "Bundle", type: "history", entry: [{ resource }, ...entries] };
}

const reference = "DocumentReference/n1";
const note = { resourceType: "DocumentReference", id: "n1" };
const absolute = `https://ehr.example/fhir/${reference}/_history/3`;

describe("a notification", () => {
  it.each([
    ["Medplum's bare resource", request(note)],
    ["a body with a byte order mark", request(`\uFEFF${JSON.stringify(note)}`)],
    ["HAPI's PUT, even of XML", request("<DocumentReference/>", { method: "PUT", path: `/hook/${reference}` })],
    ["the backport's id-only Bundle", request(backportBundle("event-notification", absolute))],
    [
      "the backport's full-resource Bundle",
      request(backportBundle("event-notification", absolute, { resource: note })),
    ],
    ["an R5 Bundle", request(statusBundle({ notificationEvent: [{ focus: { reference: absolute } }] }))],
    ["an R5 Bundle that names it only in an entry", request(statusBundle({}, { fullUrl: absolute }))],
    ["a transaction Bundle", request({ resourceType: "Bundle", type: "transaction", entry: [{ resource: note }] })],
  ])("names the note once in %s", (_, hook) => {
    expect(readHook(hook)).toEqual([{ reference }]);
  });

  it.each([
    ["Medplum", request({}, { headers: { "x-medplum-deleted-resource": reference } })],
    ["HAPI", request("", { method: "DELETE", path: `/hook/${reference}` })],
    [
      "a topic",
      request(backportBundle("event-notification", absolute, { request: { method: "DELETE", url: reference } })),
    ],
  ])("reports a delete from %s", (_, hook) => {
    expect(readHook(hook)).toEqual([{ reference, deleted: true }]);
  });

  it.each([
    ["a handshake", request(backportBundle("handshake"))],
    ["a heartbeat", request(statusBundle({ type: "heartbeat" }))],
    ["a resource that is no note", request({ resourceType: "Patient", id: "p1" })],
    ["an id that is a path step", request({ ...note, id: ".." })],
  ])("has nothing to do for %s", (_, hook) => {
    expect(readHook(hook)).toEqual([]);
  });

  it("names a document Bundle itself, not its Composition", () => {
    const entry = [{ resource: { resourceType: "Composition", id: "c1" } }];
    expect(readHook(request({ resourceType: "Bundle", id: "b1", type: "document", entry }))).toEqual([
      { reference: "Bundle/b1" },
    ]);
  });

  it("is told apart when it reports a change without naming it", () => {
    expect(readHook(request(""))).toBe("unnamed");
    expect(readHook(request(backportBundle("event-notification")))).toBe("unnamed");
  });

  it("is read from HealthLake, whose focus is a string", () => {
    expect(readHealthLakeEvent(healthLakeEvent({ notificationEvent: [{ focus: reference }] }))).toEqual([
      { reference },
    ]);
    expect(readHealthLakeEvent(healthLakeEvent({ type: "handshake" }))).toEqual([]);
    expect(readHealthLakeEvent({ source: "aws.s3" })).toBeUndefined();
  });

  it("is refused without being quoted when it is not JSON", () => {
    expect(() => readHook(request("Quillfeather has HTN"))).toThrow(/^The notification is not JSON\. Set/);
  });

  it("is read or refused as bad input, whatever its entries hold", async () => {
    await fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        const bodies = [value, statusBundle({ notificationEvent: value }), { resourceType: "Bundle", entry: [value] }];
        for (const body of bodies) {
          try {
            expect([[], "unnamed"]).toContainEqual(readHook(request(JSON.stringify(body))));
          } catch (error) {
            expect(error).toBeInstanceOf(InputError);
          }
        }
      }),
      { seed: 1 },
    );
  });
});

describe("a sender", () => {
  const signature = createHmac("sha256", "s3cret").update(JSON.stringify(note)).digest("hex");

  it.each([{ "x-signature": signature }, { "x-longhand-secret": "s3cret" }, { authorization: "Bearer s3cret" }])(
    "is admitted by %o",
    (headers) => expect(isAuthentic(request(note, { headers }), "s3cret")).toBe(true),
  );

  it("is refused with no proof, a wrong secret, another body's signature, or when the secret is empty", () => {
    expect(isAuthentic(request(note), "s3cret")).toBe(false);
    expect(isAuthentic(request(note, { headers: { "x-longhand-secret": "s3cre" } }), "s3cret")).toBe(false);
    expect(isAuthentic(request({}, { headers: { "x-signature": signature } }), "s3cret")).toBe(false);
    expect(isAuthentic(request(note, { headers: { "x-longhand-secret": "" } }), "")).toBe(false);
  });
});
