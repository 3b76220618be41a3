import { generateKeyPairSync } from "node:crypto";
import { AwsV4Signer } from "aws4fetch";
import { jwtVerify } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { FhirClient } from "../../../lib/service/server/client.ts";
import { FhirTestServer } from "../../support/fhir-server.ts";
import { textNote } from "../../support/server-notes.ts";

const NOTE = "DocumentReference/a";

async function setUp(settings: object, secret = "") {
  const server = await FhirTestServer.start();
  onTestFinished(server.close);
  await server.save(textNote("a"));
  const { baseUrl, tokenUrl } = server;
  const config = { baseUrl, tokenUrl, clientId: "long hand", secret: "place", timeoutMs: 20_000, ...settings };
  return { server, client: new FhirClient(config, async () => secret) };
}

test("client credentials get one token for many requests, and a new one when it is revoked", async () => {
  const { server, client } = await setUp({ auth: "client-credentials", scope: "system/*.rs" }, "a:b");
  server.admits = ({ headers, body }) =>
    headers.authorization === `Basic ${btoa("long%20hand:a%3Ab")}` && body.includes("scope=system%2F*.rs");
  await Promise.all([client.read(NOTE), client.read(NOTE)]);
  expect(server.tokens.size).toBe(1);
  server.tokens.clear();
  expect(await client.read(NOTE)).toMatchObject({ reference: NOTE });
});

test("a token endpoint's 404 is not taken for a missing note", async () => {
  const { server, client } = await setUp({ auth: "client-credentials" }, "s");
  server.fault = () => ({ status: 404 });
  await expect(client.read(NOTE)).rejects.toMatchObject({ message: "Token request: HTTP 404", status: undefined });
});

test.each([
  ["RS384", "pem", generateKeyPairSync("rsa", { modulusLength: 2048 })],
  ["ES384", "jwk", generateKeyPairSync("ec", { namedCurve: "P-384" })],
])("SMART backend services sign with %s from a %s key", async (alg, format, { privateKey, publicKey }) => {
  const key = privateKey.export({ format, type: "pkcs8" });
  const secret = format === "pem" ? key : JSON.stringify({ keys: [{ ...key, kid: "k" }] });
  const { server, client } = await setUp({ auth: "smart", keyId: format === "pem" ? "k" : undefined }, secret);
  server.admits = async ({ body }) => {
    const claims = { issuer: "long hand", subject: "long hand", audience: server.tokenUrl, algorithms: [alg] };
    const assertion = new URLSearchParams(body).get("client_assertion");
    return (
      (await jwtVerify(assertion, publicKey, { ...claims, requiredClaims: ["jti", "exp"] })).protectedHeader.kid === "k"
    );
  };
  expect(await client.read(NOTE)).toMatchObject({ reference: NOTE });
});

test("SigV4 signs the method, URL and body for HealthLake", async () => {
  const { server, client } = await setUp({ auth: "sigv4" });
  await client.write(await client.read(NOTE), {}, "PATCH");
  const { method, path, headers, body } = server.requests.at(-1);
  const signing = { accessKeyId: "test", secretAccessKey: "test", region: "us-east-1", service: "healthlake" };
  const sent = { url: `${server.baseUrl}/${path}`, method, body, datetime: headers["x-amz-date"] };
  expect(headers.authorization).toBe(await new AwsV4Signer({ ...sent, ...signing }).authHeader());
});

test("a create that is repeated on HealthLake has the same signed key, and its 409 is no failure", async () => {
  const { server, client } = await setUp({ auth: "sigv4" });
  server.fault = () => ({ status: 409 });
  for (const target of ["a", "a", "b"]) {
    await client.create({ resourceType: "Provenance" }, new URLSearchParams({ target }));
  }
  const [first, again, other] = server.requests.map(({ headers }) => headers["x-amz-fhir-idempotency-key"]);
  expect(first).toMatch(/^\w{8}-\w{4}-4\w{3}-8\w{3}-\w{12}$/);
  expect([again === first, other === first]).toEqual([true, false]);
  expect(server.requests[0].headers.authorization).toContain("x-amz-fhir-idempotency-key");
});

test("credentials go to no other origin, and not over plain HTTP", async () => {
  const [{ client }, other] = [await setUp({ auth: "none" }), await setUp({ auth: "none" })];
  await expect(client.request("Search", "GET", other.server.baseUrl)).rejects.toThrow(
    "not on the FHIR server's origin",
  );
  expect(other.server.requests).toEqual([]);
  await expect(setUp({ auth: "none", baseUrl: "http://fhir.invalid" })).rejects.toThrow("https://");
});

test("a reply that is another resource is not taken for the note", async () => {
  const { server, client } = await setUp({ auth: "none" });
  server.fault = () => ({ status: 200, body: textNote("b") });
  await expect(client.read(NOTE)).rejects.toThrow("another resource");
});
