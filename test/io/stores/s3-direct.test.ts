import { AwsV4Signer } from "aws4fetch";
import { expect, it, onTestFinished, vi } from "vitest";
import { bucketUrl, getDirectly, listDirectly } from "../../../lib/io/stores/s3-direct.ts";
import { listenOnLoopback } from "../../support/fhir-server.ts";

/** Gives every request the same answer, and returns the requests. */
async function s3Answering(status: number, body: string, headers = {}) {
  const requests = [];
  const { origin, close } = await listenOnLoopback((request, response) => {
    requests.push({ url: origin + request.url, headers: request.headers });
    response.writeHead(status, { connection: "close", ...headers }).end(body);
  });
  onTestFinished(close);
  for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) vi.stubEnv(name, undefined);
  const aws = { ENDPOINT_URL: origin, REGION: "eu-west-2", ACCESS_KEY_ID: "id", SECRET_ACCESS_KEY: "secret" };
  for (const [name, value] of Object.entries({ ...aws, EC2_METADATA_DISABLED: "true" }))
    vi.stubEnv(`AWS_${name}`, value);
  return requests;
}

const listing = (inside: string) => `<ListBucketResult xmlns="x"><Prefix>a/</Prefix>${inside}</ListBucketResult>`;
const entry = (key: string) => `<Contents><Key>${key}</Key><ETag>&quot;e1&quot;</ETag><Size>12</Size></Contents>`;

it.each([undefined, "a/b+c="])("signs as another implementation does, with the token %s", async (sessionToken) => {
  const requests = await s3Answering(200, "body", { etag: '"e1"' });
  vi.stubEnv("AWS_SESSION_TOKEN", sessionToken);
  expect(await getDirectly("my-models", "versions/a_1.lhm")).toEqual({ etag: '"e1"', bytes: Buffer.from("body") });
  await listDirectly("my-notes", "training/.undone/");
  expect(requests).toHaveLength(2);
  for (const { url, headers } of requests) {
    const signing = { accessKeyId: "id", secretAccessKey: "secret", sessionToken, region: "eu-west-2", service: "s3" };
    const own = { "x-amz-content-sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855" };
    const signer = new AwsV4Signer({ url, headers: own, datetime: headers["x-amz-date"], ...signing });
    expect(headers).toMatchObject({ ...own, authorization: await signer.authHeader() });
  }
});

it.each([
  ["a missing key", 404, "<Error><Code>NoSuchKey</Code></Error>", {}, null],
  ["a missing bucket", 404, "<Error><Code>NoSuchBucket</Code></Error>", {}, undefined],
  ["a refusal", 403, "<Error><Code>AccessDenied</Code></Error>", {}, undefined],
  ["a request to slow down", 503, "", {}, undefined],
  ["a download that is cut short", 200, "ab", { "content-length": 9 }, undefined],
])(
  "takes only a missing key for absence, and leaves a fault to the SDK: %s",
  async (_, status, body, headers, found) => {
    await s3Answering(status, body, headers);
    expect([await getDirectly("b", "k"), await listDirectly("b", "a/")]).toEqual([found, undefined]);
  },
);

it("reads a listing of one page", async () => {
  await s3Answering(200, listing(entry("a/1") + entry("a/2 é")));
  expect(await listDirectly("b", "a/")).toEqual(["a/1", "a/2 é"].map((key) => ({ key, size: 12, etag: '"e1"' })));
});

it.each([entry("a/R&amp;D"), `<NextContinuationToken>t</NextContinuationToken>${entry("a/1")}`])(
  "leaves the listing %s to the SDK",
  async (inside) => {
    await s3Answering(200, listing(inside));
    expect(await listDirectly("b", "a/")).toBeUndefined();
  },
);

it("asks for no key that needs escaping", async () => {
  const requests = await s3Answering(200, "body");
  expect([await getDirectly("b", "a b#1"), await listDirectly("b", "é"), requests]).toEqual([undefined, undefined, []]);
});

it("names a bucket's host only where the variables leave no doubt", () => {
  const lambda = {
    AWS_LAMBDA_FUNCTION_NAME: "f",
    AWS_REGION: "eu-west-2",
    AWS_ACCESS_KEY_ID: "a",
    AWS_SECRET_ACCESS_KEY: "b",
  };
  expect(bucketUrl("my-models", lambda).href).toBe("https://my-models.s3.eu-west-2.amazonaws.com/");
  expect(bucketUrl("my.models", lambda)).toBeUndefined();
  for (const other of [
    { AWS_LAMBDA_FUNCTION_NAME: undefined },
    { AWS_ACCESS_KEY_ID: undefined },
    { AWS_REGION: "cn-north-1" },
    { AWS_REGION: "eusc-de-east-1" },
    { AWS_USE_FIPS_ENDPOINT: "true" },
    { AWS_PROFILE: "prod" },
  ]) {
    expect(bucketUrl("my-models", { ...lambda, ...other }), JSON.stringify(other)).toBeUndefined();
  }
});
