import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { localStack } from "../support/local-stack.ts";
import { healthLakeEvent, httpEvent, statusBundle } from "../support/notifications.ts";
import { textNote } from "../support/server-notes.ts";

const SECRET = { "x-longhand-secret": "s3cret" };
const guardedStack = (replacements = {}) =>
  localStack({ HOOK_SECRET: "env:LONGHAND_VALUE", VALUE: "s3cret\n" }, replacements);

test("a signed note is queued as a reference alone, and acknowledged with no body", async () => {
  const { notify, queued } = await guardedStack();
  const body = JSON.stringify(textNote("a"));
  const headers = { "x-signature": createHmac("sha256", "s3cret").update(body).digest("hex") };
  expect(await notify(httpEvent("POST", "/hook", body, headers))).toEqual({ statusCode: 204 });
  expect(queued).toEqual(['{"format":1,"reference":"DocumentReference/a"}']);
});

test.each([{}, { "x-longhand-secret": "wrong" }, { "x-signature": "00" }])("%o is refused", async (headers) => {
  const { notify, queued, reports } = await guardedStack();
  expect((await notify(httpEvent("POST", "/hook", textNote("a"), headers))).statusCode).toBe(401);
  expect([queued, reports[0].metric]).toEqual([[], "HooksRefused"]);
});

test.each([
  [{}, 401],
  [{ HOOK_SECRET: "env:UNSET" }, 503],
])("with no secret (%o) the hook is closed", async (settings, status) => {
  const { notify, queued } = await localStack(settings);
  const reply = await notify(httpEvent("POST", "/hook", textNote("a"), { "x-longhand-secret": "" }));
  expect([reply.statusCode, queued]).toEqual([status, []]);
});

test.each(["handshake", "heartbeat"])("a %s is acknowledged, and queues nothing", async (type) => {
  const { notify, queued } = await guardedStack();
  expect((await notify(httpEvent("POST", "/hook", statusBundle({ type }), SECRET))).statusCode).toBe(204);
  expect(queued).toEqual([]);
});

test("a delete is queued, so that the note's copies are removed", async () => {
  const { notify, queued } = await guardedStack();
  await notify(httpEvent("DELETE", "/hook/Composition/c", "", SECRET));
  expect(JSON.parse(queued[0])).toMatchObject({ reference: "Composition/c", deleted: true });
});

test.each([
  ["", 204, "HooksEmpty"],
  ["<Bundle/>", 400, "HooksRefused"],
])("the body %j names no note, which is counted for an alarm", async (body, status, metric) => {
  const { notify, reports } = await guardedStack();
  expect((await notify(httpEvent("POST", "/hook", body, SECRET))).statusCode).toBe(status);
  expect(reports).toMatchObject([{ metric }]);
});

test("a HealthLake event needs no secret, but the same JSON over HTTP does", async () => {
  const { notify, queued } = await localStack();
  const event = healthLakeEvent({ notificationEvent: [{ focus: "DocumentReference/a" }] });
  expect((await notify(httpEvent("POST", "/hook", event))).statusCode).toBe(401);
  await notify(event);
  expect(queued).toHaveLength(1);
});

test("nothing is acknowledged that the queue did not take", async () => {
  const { notify } = await guardedStack({
    queue: async () => ({ send: () => Promise.reject(new Error("Quillfeather")) }),
  });
  expect((await notify(httpEvent("POST", "/hook", textNote("a"), SECRET))).statusCode).toBe(503);
  const event = healthLakeEvent({ notificationEvent: [{ focus: "DocumentReference/a" }] });
  await expect(notify(event)).rejects.toSatisfy((error) => !`${error.stack}${error.cause}`.includes("Quillfeather"));
});
