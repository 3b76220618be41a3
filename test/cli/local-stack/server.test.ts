import { request } from "node:http";
import { describe, expect, it } from "vitest";
import { startServer } from "../../../lib/cli/local-stack/server.ts";
import { serve } from "../../support/served.ts";
import { expansionsOf, textNote } from "../../support/server-notes.ts";

/** Unlike fetch, it can set Host and Content-Length. The connection is always to the server under test. */
function statusOf(url: string, headers: Record<string, string>, method = "GET") {
  return new Promise((resolve, reject) => {
    request(url, { method, headers, agent: false }, (response) => resolve(response.destroy().statusCode))
      .on("error", reject)
      .end();
  });
}

describe("POST /$enrich", () => {
  const note = textNote("1");

  it("enriches a resource, a Bundle and Parameters", async () => {
    const { enrich } = await serve();
    const bundle = await enrich({ resourceType: "Bundle", type: "collection", entry: [{ resource: note }] });
    const operand = await enrich({ resourceType: "Parameters", parameter: [{ name: "resource", resource: note }] });
    expect([await enrich(note), bundle.entry[0].resource, operand].map(expansionsOf)).toEqual(
      Array(3).fill(["room air"]),
    );
  });

  it("answers bad input with an OperationOutcome, and logs no note text", async () => {
    const { post, enrich, log } = await serve();
    await enrich(textNote("1", "Quillfeather is 98% on RA"));
    const response = await post("/$enrich", '{"text": Quillfeather');
    const outcome = await response.text();
    expect([response.status, JSON.parse(outcome).resourceType]).toEqual([400, "OperationOutcome"]);
    expect(log).toHaveLength(1);
    expect(log + outcome).not.toContain("Quillfeather");
  });

  it("answers at /enrich too", async () => {
    const { post } = await serve();
    expect(expansionsOf(await (await post("/enrich", JSON.stringify(note))).json())).toEqual(["room air"]);
  });

  it("refuses a result that Lambda could not return", async () => {
    const { post } = await serve();
    const response = await post("/$enrich", JSON.stringify({ ...note, description: "x".repeat(6 * 2 ** 20) }));
    expect([response.status, (await response.json()).issue[0].code]).toEqual([413, "too-long"]);
  });

  it("refuses a body past the limit without waiting for it", async () => {
    const { url } = await serve();
    expect(await statusOf(`${url}/$enrich`, { "content-length": "200000000" }, "POST")).toBe(400);
  });
});

it("names its operation at /metadata", async () => {
  const { url } = await serve();
  expect(await (await fetch(`${url}/metadata?_format=json`)).json()).toMatchObject({
    resourceType: "CapabilityStatement",
    rest: [{ operation: [{ name: "enrich" }] }],
  });
});

it("answers other paths and methods with 404 and 405", async () => {
  const { url } = await serve();
  expect([await statusOf(`${url}/package.json`, {}), await statusOf(`${url}/$enrich`, {})]).toEqual([404, 405]);
});

it("refuses a foreign Host or Origin", async () => {
  const { url } = await serve();
  const { port } = new URL(url);
  const foreign = [
    { host: `other.example:${port}` },
    { host: "localhost.other.example" },
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ];
  for (const headers of foreign) expect(await statusOf(`${url}/metadata`, headers)).toBe(403);
  expect(await statusOf(`${url}/metadata`, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(
    200,
  );
});

it("serves the page under a policy that allows only its own files", async () => {
  const response = await fetch((await serve()).url);
  expect(await response.text()).toContain("<title>Longhand</title>");
  expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
});

it("says when the port is taken", async () => {
  const { url, stack } = await serve();
  await expect(startServer(stack, Number(new URL(url).port))).rejects.toThrow("is in use; choose another with --port");
});
