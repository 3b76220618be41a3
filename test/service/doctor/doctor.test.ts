import { expect, onTestFinished, test } from "vitest";
import { createHandler } from "../../../functions/doctor.ts";
import { sweep } from "../../../lib/service/backfill/sweep.ts";
import { listenOnLoopback } from "../../support/fhir-server.ts";
import { localStack } from "../../support/local-stack.ts";
import { AWKWARD, DEMANDED_META } from "../../support/quirks.ts";
import { base64, linkedNote, ON_ROOM_AIR } from "../../support/server-notes.ts";

const HOOK = "https://hooks.example.org/hook";
const SUBSCRIPTION = { resourceType: "Subscription", id: "s", status: "active", channel: { endpoint: HOOK } };

async function soundStack(settings = {}, quirks = {}) {
  const stack = await localStack(
    {
      FHIR_AUTH: "client-credentials",
      FHIR_CLIENT_ID: "longhand",
      FHIR_SECRET: "env:LONGHAND_A_SECRET",
      HOOK_SECRET: "env:LONGHAND_A_SECRET",
      A_SECRET: "sesame",
      HOOK_URL: HOOK,
      SWEEP_SCHEDULE: "rate(5 minutes)",
      ...settings,
    },
    {},
    quirks,
  );
  const { server, services } = stack;
  server.admits = () => true;
  await server.save({ resourceType: "Binary", id: "text", contentType: "text/plain", data: base64(ON_ROOM_AIR) });
  await server.save(linkedNote("a", "Binary/text"));
  await server.save(SUBSCRIPTION);
  /** Answers in the server's place; the router has no CapabilityStatement. */
  const answer = (fault) => {
    server.fault = (request) => fault(request) ?? (request.path === "metadata" ? { status: 200 } : undefined);
  };
  answer(() => undefined);
  const diagnose = (request = {}) => createHandler(services)(request);
  const finding = async (check: string, request = {}) => (await diagnose(request)).find((one) => one.check === check);
  return { ...stack, answer, diagnose, finding };
}

test("a sound set-up passes every check, and is only read", async () => {
  const { server, services, diagnose, keys } = await soundStack();
  for (const resourceType of ["Composition", "DiagnosticReport"]) await server.save({ resourceType, id: "a" });
  await sweep(services);
  const findings = await diagnose();
  expect(findings.filter(({ status }) => status !== "ok")).toEqual([]);
  expect(findings.map(({ check }) => check.split(" ")[0]).join()).toBe(
    "model,bucket,credentials,search,search,search,Binary,Subscription,sweep",
  );
  expect(server.requests.filter(({ method, path }) => method !== "GET" && path !== "/token")).toEqual([]);
  expect(await keys("journal/")).toEqual([]);
  expect(JSON.stringify(findings)).not.toMatch(/sesame|saturation/);
});

test.each([
  ["credentials", /^\/token/, 401, "FhirSecret"],
  ["credentials", /^DocumentReference/, 401, "FhirAuth"],
  ["credentials", /^metadata/, 404, "FhirBaseUrl"],
  ["credentials", /^DocumentReference/, 502, "network"],
  ["search Composition", /^Composition/, 403, "system/Composition.rs"],
  ["Binary access", /^Binary/, 403, "system/Binary.r"],
])("%s fails when %s answers %i, and the fix names %s", async (check, pattern, status, fix) => {
  const { answer, finding } = await soundStack();
  answer(({ path }) => (pattern.test(path) ? { status } : undefined));
  expect(await finding(check)).toMatchObject({ status: "failed", fix: expect.stringContaining(fix) });
});

test("a server that ignores _lastUpdated is caught", async () => {
  const { answer, finding } = await soundStack();
  answer((request) => {
    request.path = request.path.replace(/_lastUpdated=ge[^&]+/, "");
  });
  expect((await finding("search DocumentReference")).detail).toContain("ignores _lastUpdated");
});

test("an origin that is not allowed is named, without the link's signature", async () => {
  const store = await listenOnLoopback((_, response) => response.end(ON_ROOM_AIR));
  onTestFinished(store.close);
  const { server, finding } = await soundStack();
  await server.save(linkedNote("b", `${store.origin}/file?signature=private`));
  const found = await finding("Binary access");
  expect(found.fix).toContain(`add ${store.origin} to AttachmentOrigins`);
  expect(JSON.stringify(found)).not.toContain("private");
});

test.each([
  [{ channel: { endpoint: "https://elsewhere.example.org/hook" } }, {}, "warning", HOOK],
  [{ channel: { endpoint: "https://elsewhere.example.org/hook" } }, { SWEEP_SCHEDULE: "" }, "failed", HOOK],
  [{ channel: { endpoint: "https://example.org/" } }, { SWEEP_SCHEDULE: "", HOOK_URL: "" }, "warning", "HookUrl"],
  [{ status: "error" }, {}, "failed", "set its status"],
  [{ content: "empty" }, {}, "failed", "id-only"],
  [{}, { HOOK_SECRET: "" }, "failed", "set HookSecret"],
  [{}, { HOOK_SECRET: "env:MISSING" }, "failed", "a secret that exists"],
])("a Subscription with %j under %j is marked %s", async (members, settings, status, fix) => {
  const { server, finding } = await soundStack(settings);
  await server.save({ ...SUBSCRIPTION, ...members });
  expect(await finding("Subscription")).toMatchObject({ status, fix: expect.stringContaining(fix) });
});

test("a damaged model is reported, though the functions would fall back", async () => {
  const { models, finding } = await soundStack();
  await models.put("pointer.json", JSON.stringify({ format: 1, current: "v2" }));
  await models.put("versions/v2.lhm", "cut off");
  expect(await finding("model")).toMatchObject({ status: "failed", detail: expect.stringContaining("v2.lhm") });
});

test("a bucket that cannot be written is reported", async () => {
  const { notes, finding } = await soundStack();
  await notes.put("journal", "a file in the folder's place");
  expect((await finding("bucket")).status).toBe("failed");
});

test("a sweep that has stalled is reported", async () => {
  const { services, finding } = await soundStack();
  await sweep(services);
  services.clock.now = () => Date.now() + 48 * 3_600_000;
  expect(await finding("sweep")).toMatchObject({ status: "failed", detail: "It is 48 hours behind" });
});

test("the write test proves that extensions survive, and leaves nothing behind", async () => {
  const { server, diagnose } = await soundStack();
  const findings = (await diagnose({ writeTest: true })).slice(-6);
  expect(findings.map(({ check, status }) => `${check} ${status}`).join()).toBe(
    "create ok,stale write ok,write ok,Provenance ok,strip ok,clean-up ok",
  );
  expect((await server.call("GET", "Provenance")).total).toBe(0);
  expect((await server.call("GET", "DocumentReference")).entry.map(({ resource }) => resource.id)).toEqual(["a"]);
  expect(server.versions("DocumentReference/a")).toHaveLength(1);
});

test("the write test catches a server that accepts the write and stores nothing", async () => {
  const { answer, diagnose } = await soundStack();
  answer(({ method, body }) => (method === "PATCH" && body.includes("room air") ? { status: 200 } : undefined));
  expect((await diagnose({ writeTest: true })).slice(-2)).toMatchObject([
    { status: "failed", detail: "The server drops or alters the extensions", fix: expect.stringContaining("outbox") },
    { check: "clean-up", status: "ok" },
  ]);
});

test("a synthetic note that cannot be deleted is named", async () => {
  const { answer, finding } = await soundStack();
  answer(({ method }) => (method === "DELETE" ? { status: 403 } : undefined));
  expect((await finding("clean-up", { writeTest: true })).fix).toMatch(
    /^Delete Provenance\/\S+ and then DocumentReference\/\S+ yourself/,
  );
});

const WRITE_TEST = { writeTest: true };
const WITH_META = { CREATED_META: JSON.stringify(DEMANDED_META) };

test("the server's own reason for refusing the synthetic note is shown, and the scopes are not blamed", async () => {
  const { finding } = await soundStack({}, AWKWARD);
  expect(await finding("create", WRITE_TEST)).toEqual({
    check: "create",
    status: "failed",
    detail: "Create of a DocumentReference: HTTP 400: Missing meta.source",
    fix: "If the server asks for something in meta, set CreatedMeta.",
  });
});

test("what the server says about any other resource is not shown", async () => {
  const { answer, diagnose } = await soundStack();
  const body = { resourceType: "OperationOutcome", issue: [{ diagnostics: "Quillfeather" }] };
  answer(({ path }) => (/^(Binary|Composition)/.test(path) ? { status: 500, body } : undefined));
  expect(JSON.stringify(await diagnose(WRITE_TEST))).not.toContain("Quillfeather");
});

test.each(["off", "on", "companion"])(
  "with its meta set, the awkward server passes under WriteBack %s",
  async (mode) => {
    const { server, diagnose } = await soundStack({ ...WITH_META, WRITE_BACK: mode }, AWKWARD);
    const findings = await diagnose(WRITE_TEST);
    expect(findings.filter(({ status }) => status === "failed")).toEqual([]);
    expect(JSON.stringify(findings)).toContain(mode === "companion" ? "created and updated" : "a stale PUT is refused");
    expect((await server.read("DocumentReference")).total).toBe(1);
  },
);

test("a server that takes any stale write fails, and goes on failing without the write test", async () => {
  const { finding } = await soundStack({ WRITE_BACK: "on" }, { ignoresIfMatch: ["PATCH", "PUT"] });
  expect((await finding("stale write")).status).toBe("warning");
  expect(await finding("stale write", WRITE_TEST)).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("PATCH ignores If-Match; PUT ignores If-Match"),
    fix: expect.stringContaining("companion"),
  });
  expect((await finding("stale write")).status).toBe("failed");
});

test.each([
  [{}, { status: "failed", fix: expect.stringContaining("system/Provenance.cs") }],
  [{ WRITE_PROVENANCE: "false" }, undefined],
])("without the Provenance scope and with %o, the write test finds %o", async (settings, found) => {
  const { answer, finding } = await soundStack(settings);
  answer(({ path }) => (path === "Provenance" ? { status: 403 } : undefined));
  expect(await finding("Provenance", WRITE_TEST)).toEqual(found && expect.objectContaining(found));
});

test("a search that finds nothing proves nothing", async () => {
  const { finding } = await soundStack();
  expect((await finding("search Composition")).status).toBe("warning");
});

test("a server that searches only by patient is told from a missing scope, and so is its sweep", async () => {
  const { services, finding } = await soundStack({}, { needsPatient: true });
  await sweep(services);
  expect((await finding("search DocumentReference")).fix).toContain("--patients");
  expect(await finding("sweep")).toMatchObject({ status: "failed", detail: "Search of DocumentReference: HTTP 400" });
});
