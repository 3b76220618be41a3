import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createAttachmentFetcher } from "../../../lib/service/server/attachments.ts";
import { FhirClient } from "../../../lib/service/server/client.ts";
import { FhirTestServer, listenOnLoopback } from "../../support/fhir-server.ts";
import { base64 } from "../../support/server-notes.ts";

async function fileStore() {
  const requests = [];
  const { origin, close } = await listenOnLoopback((request, response) => {
    requests.push(request);
    const query = new URL(request.url, origin).searchParams;
    const [location, status] = [query.get("to"), Number(query.get("status") ?? 200)];
    if (location) response.writeHead(302, { location: location === "self" ? request.url : location }).end();
    else if (query.has("trickle")) response.writeHead(200).write("On");
    else if (query.has("bomb"))
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(80e6)));
    else response.writeHead(status, { "content-type": "text/plain" }).end("On RA");
  });
  onTestFinished(close);
  return { origin, requests };
}

async function setUp(timeoutMs = 20_000) {
  const [server, listed, unlisted] = await Promise.all([FhirTestServer.start(), fileStore(), fileStore()]);
  onTestFinished(server.close);
  server.admits = () => true;
  await server.save({ resourceType: "Binary", id: "b", contentType: "text/plain", data: base64("On RA") });
  const { baseUrl, tokenUrl } = server;
  const config = { baseUrl, tokenUrl, auth: "client-credentials", clientId: "c", secret: "s", timeoutMs };
  const client = new FhirClient(config, async () => "secret");
  const fetchAttachment = createAttachmentFetcher({ origins: [listed.origin], timeoutMs }, client);
  async function read(url: string) {
    const content = await fetchAttachment(url, "text/plain; charset=utf-8");
    return typeof content === "string" ? content : Buffer.from(content.bytes).toString();
  }
  return { server, listed, unlisted, fetchAttachment, read };
}

test("a Binary is read by a relative or an absolute URL", async () => {
  const { server, read } = await setUp();
  for (const url of ["Binary/b", "/Binary/b", `${server.baseUrl}/Binary/b`]) expect(await read(url)).toBe("On RA");
});

test("a presigned link is read without the token, also after a redirect from the server", async () => {
  const { server, listed, read } = await setUp();
  server.fault = ({ path }) =>
    path === "Binary/b" ? { status: 307, headers: { location: `${listed.origin}/b` } } : undefined;
  expect([await read(`${listed.origin}/a?signature=1`), await read("Binary/b")]).toEqual(["On RA", "On RA"]);
  expect(listed.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test("an origin that is not listed is never asked, directly or by a redirect", async () => {
  const { listed, unlisted, read } = await setUp();
  const host = unlisted.origin.replace("http://", "");
  for (const url of [
    unlisted.origin,
    `//${host}/Binary/b`,
    `${listed.origin}@${host}`,
    `${listed.origin}/?to=${unlisted.origin}`,
  ]) {
    expect(await read(url), url).toBe("origin-not-allowed");
  }
  expect(unlisted.requests).toEqual([]);
});

test.each(["Patient/p", "Binary/../Patient/p", "Binary/%2e%2e/Patient", "Binary?_id=b", "Binary/b/$x", "../Binary/b"])(
  "the token does not open %s, which is no Binary of the base",
  async (url) => {
    const { server, read } = await setUp();
    expect([await read(url), server.requests]).toEqual(["origin-not-allowed", []]);
  },
);

test("lasting causes are returned", async () => {
  const { listed, read } = await setUp();
  const urls = ["Binary/none", `${listed.origin}/?status=403`, `${listed.origin}/?to=self`, "urn:oid:1.2", "http://"];
  expect(await Promise.all(urls.map(read))).toEqual(["not-found", "access-denied", ...Array(3).fill("not-fetched")]);
});

test("size is capped after the content is unpacked", async () => {
  const { listed, read } = await setUp();
  expect(await read(`${listed.origin}/?bomb`)).toBe("too-large");
});

test("time is capped for the whole body, and the error does not hold the link", async () => {
  const { listed, read } = await setUp(200);
  await expect(read(`${listed.origin}/?trickle`)).rejects.toThrow(/^Fetch of an attachment: timed out$/);
});

test("a Binary whose content is kept apart is asked for by its type, and keeps its guard", async () => {
  const { server, fetchAttachment } = await setUp();
  await server.save({ resourceType: "Binary", id: "b", securityContext: { reference: "Patient/p" } });
  server.fault = ({ headers }) =>
    headers.accept === "text/rtf"
      ? { status: 200, headers: { "content-type": "text/rtf" }, body: "{\\rtf}" }
      : undefined;
  expect(await fetchAttachment("Binary/b", "text/rtf")).toMatchObject({
    contentType: "text/rtf",
    securityContext: "Patient/p",
  });
});

test("a listed origin must use TLS", () => {
  expect(() => createAttachmentFetcher({ origins: ["http://files.invalid"], timeoutMs: 1 })).toThrow("https://");
});
