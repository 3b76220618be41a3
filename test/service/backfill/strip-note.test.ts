import { expect, test } from "vitest";
import { ENRICHED_TAG } from "../../../lib/documents/fhir/extensions.ts";
import { backfill } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";
import { ON_ROOM_AIR, textNote } from "../../support/server-notes.ts";

const REFERENCE = "DocumentReference/a";
const ORIGINAL = textNote("a", ON_ROOM_AIR, {
  meta: { tag: [{ system: "https://example.org/tags", code: "theirs" }] },
  extension: [{ url: "https://example.org/theirs", valueString: "kept" }],
});
const STRIP = { action: "strip" } as const;

async function enrichedStack() {
  const stack = await localStack({ WRITE_BACK: "on" });
  await stack.server.save(ORIGINAL);
  await backfill(stack.services);
  stack.services.config.writeBack.mode = "off";
  const stored = async () => {
    const { meta, ...note } = await stack.server.read(REFERENCE);
    return { ...note, meta: { tag: meta.tag } };
  };
  return { ...stack, stored };
}

test("strip gives the original back, touches no other note, and finds nothing the second time", async () => {
  const { server, services, stored } = await enrichedStack();
  await server.save(textNote("never-enriched"));
  expect((await backfill(services, STRIP)).counts).toEqual({ found: 1, stripped: 1 });
  expect(await stored()).toEqual(ORIGINAL);
  expect((await backfill(services, STRIP)).counts).toEqual({});
});

test("a note whose tag another system dropped is found too", async () => {
  const { server, services, stored } = await enrichedStack();
  await server.save({ ...(await stored()), meta: ORIGINAL.meta });
  await backfill(services, STRIP);
  expect(await stored()).toEqual(ORIGINAL);
});

test("a tag that survives the patch, as on HAPI, is removed by $meta-delete", async () => {
  const { server, services, stored } = await enrichedStack();
  server.fault = async (request) => {
    if (request.method === "PATCH") {
      request.body = JSON.stringify(JSON.parse(request.body).filter(({ path }) => !path.startsWith("/meta/tag")));
    }
    if (request.path !== `${REFERENCE}/$meta-delete`) return undefined;
    expect(JSON.parse(request.body).parameter).toEqual([{ name: "meta", valueMeta: { tag: [ENRICHED_TAG] } }]);
    await server.save({ ...(await stored()), meta: ORIGINAL.meta });
    return { status: 200 };
  };
  expect((await backfill(services, STRIP)).counts.stripped).toBe(1);
  expect(await stored()).toEqual(ORIGINAL);
});

test.each([undefined, 409, 412])("an edit between the read and the patch is kept (stale status %s)", async (status) => {
  const { server, services, stored } = await enrichedStack();
  server.staleStatus = status;
  const added = { url: "https://example.org/added", valueString: "by a clinician" };
  server.fault = async ({ method }) => {
    if (method !== "PATCH") return undefined;
    server.fault = () => undefined;
    const note = await stored();
    await server.save({ ...note, extension: [added, ...note.extension] });
  };
  await backfill(services, STRIP);
  expect((await stored()).extension).toEqual([added, ...ORIGINAL.extension]);
});

test("a note that the server will not change is listed as a failure", async () => {
  const { server, services } = await enrichedStack();
  server.fault = ({ method }) => (method === "PATCH" ? { status: 422 } : undefined);
  const { firstFailures } = await backfill(services, STRIP);
  expect(firstFailures).toEqual([{ what: REFERENCE, cause: `Patch of ${REFERENCE}: HTTP 422` }]);
});

test("strip is refused while write-back would undo it", async () => {
  const { services } = await localStack({ WRITE_BACK: "on" });
  await expect(backfill(services, STRIP)).rejects.toThrow("Turn write-back off first");
});
