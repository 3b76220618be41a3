// Reads from S3 with one signed request, since loading the SDK's client takes a third of a cold start. Only the usual
// case is handled. Any other gives undefined and is left to the SDK, with its retries, redirects and error messages.
import { createHmac } from "node:crypto";
import type { Agent, IncomingMessage } from "node:http";
import { digestOf } from "../digest.ts";
import { AWS_TIMEOUTS } from "./aws-timeouts.ts";
import type { ObjectInfo } from "./object-store.ts";

/** With any of these the SDK may choose another address or other credentials. */
const OTHER_SETTINGS = /^AWS_(PROFILE|CONFIG_FILE|USE_\w+_ENDPOINT|IGNORE_CONFIGURED_ENDPOINT_URLS)$/;
/** The regions whose hosts end in amazonaws.com. */
const USUAL_REGION = /^(?!cn-)[a-z]{2}(-gov)?-[a-z]+-\d+$/;
const USUAL_BUCKET = /^[a-z\d]+(-[a-z\d]+)*$/;
/** These stand in a URL and in XML as they are. */
const PLAIN_KEY = /^[\w./-]*$/;

/** The URL of a bucket, where the variables alone settle it and the credentials: in Lambda, or with an endpoint. */
export function bucketUrl(bucket: string, variables: NodeJS.ProcessEnv): URL | undefined {
  const { AWS_REGION: region = "", AWS_ENDPOINT_URL_S3: endpoint = variables.AWS_ENDPOINT_URL } = variables;
  const isUsual =
    USUAL_BUCKET.test(bucket) &&
    USUAL_REGION.test(region) &&
    variables.AWS_ACCESS_KEY_ID &&
    variables.AWS_SECRET_ACCESS_KEY;
  if (!isUsual || Object.keys(variables).some((name) => OTHER_SETTINGS.test(name))) return undefined;
  if (endpoint !== undefined) return URL.parse(`${endpoint.replace(/\/$/, "")}/${bucket}/`) ?? undefined;
  return variables.AWS_LAMBDA_FUNCTION_NAME ? new URL(`https://${bucket}.s3.${region}.amazonaws.com/`) : undefined;
}

/** One buffer of its own: half the peak memory of joining chunks, and aligned for typed-array views. */
export async function readBody(body: AsyncIterable<Buffer>, size: number, address: string): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(size);
  let filled = 0;
  for await (const chunk of body) filled += chunk.copy(bytes, filled);
  if (filled !== size) throw new Error(`${address}: the download was cut short`);
  return bytes;
}

/**
 * https://docs.aws.amazon.com/AmazonS3/latest/API/sig-v4-header-based-auth.html, for a GET whose path and query are in
 * canonical form already. The libraries that sign load either much of the SDK or all of `fetch`.
 */
function signedHeaders(host: string, path: string, query: string): Record<string, string> {
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN: token, AWS_REGION } = process.env;
  const time = new Date().toISOString().replace(/[:-]|\.\d+/g, "");
  const body = digestOf("");
  const headers = {
    host,
    "x-amz-content-sha256": body,
    "x-amz-date": time,
    ...(token && { "x-amz-security-token": token }),
  };
  const names = Object.keys(headers).join(";");
  const lines = Object.entries(headers).map((header) => header.join(":"));
  const request = ["GET", path, query, ...lines, "", names, body].join("\n");
  const scope = `${time.slice(0, 8)}/${AWS_REGION}/s3/aws4_request`;
  let key = Buffer.from(`AWS4${AWS_SECRET_ACCESS_KEY}`);
  for (const part of [...scope.split("/"), ["AWS4-HMAC-SHA256", time, scope, digestOf(request)].join("\n")]) {
    key = createHmac("sha256", key).update(part).digest();
  }
  const proof = `Credential=${AWS_ACCESS_KEY_ID}/${scope}, SignedHeaders=${names}, Signature=${key.toString("hex")}`;
  return { ...headers, authorization: `AWS4-HMAC-SHA256 ${proof}` };
}

/** To each bucket. A third handshake costs more than waiting for one of two connections does. */
const MOST_CONNECTIONS = 2;
const agents = new Map<string, Agent>();

function send(url: URL, key: string, query: string): Promise<IncomingMessage> {
  // An `import` of node:http would also load all of `fetch`.
  const http = process.getBuiltinModule(url.protocol === "http:" ? "node:http" : "node:https") as typeof import("http");
  const agent = agents.getOrInsertComputed(
    url.protocol,
    // The time limit also closes an idle connection, which S3 would have dropped by the next look.
    () => new http.Agent({ keepAlive: true, maxSockets: MOST_CONNECTIONS, timeout: AWS_TIMEOUTS.connectionTimeout }),
  );
  const headers = signedHeaders(url.host, url.pathname + key, query);
  const path = url.pathname + key + (query && `?${query}`);
  return new Promise((resolve, reject) => {
    const sent = http.get(url, { path, headers, agent }, resolve);
    sent.on("timeout", () => sent.destroy()).on("error", reject);
  });
}

async function read(
  bucket: string,
  { key = "", prefix }: { key?: string; prefix?: string },
): Promise<{ status?: number; etag: string; bytes: Buffer } | undefined> {
  const url = bucketUrl(bucket, process.env);
  if (!(url && PLAIN_KEY.test(prefix ?? key))) return undefined;
  try {
    const reply = await send(url, key, prefix === undefined ? "" : `list-type=2&prefix=${encodeURIComponent(prefix)}`);
    const { "content-length": size, etag = "" } = reply.headers;
    const bytes = size ? await readBody(reply, Number(size), key) : Buffer.concat(await Array.fromAsync(reply));
    return { status: reply.statusCode, etag, bytes };
  } catch {
    return undefined;
  }
}

/** Gives null for an object that does not exist. */
export async function getDirectly(
  bucket: string,
  key: string,
): Promise<{ etag: string; bytes: Uint8Array } | null | undefined> {
  const reply = await read(bucket, { key });
  if (reply?.status === 200) return { etag: reply.etag, bytes: reply.bytes };
  return reply?.status === 404 && reply.bytes.includes("<Code>NoSuchKey</Code>") ? null : undefined;
}

/** Only a listing of one page, with plain keys. */
export async function listDirectly(bucket: string, prefix: string): Promise<ObjectInfo[] | undefined> {
  const reply = await read(bucket, { prefix });
  const xml = reply?.status === 200 ? reply.bytes.toString().replace(/&quot;|&#34;/g, '"') : "";
  if (!xml.includes("</ListBucketResult>") || /&|<NextContinuationToken>/.test(xml)) return undefined;
  return xml
    .split("<Contents>")
    .slice(1)
    .map((entry) => {
      const field = (name: string): string => entry.split(`<${name}>`, 2)[1]?.split("<", 1)[0] ?? "";
      return { key: field("Key"), size: Number(field("Size")), etag: field("ETag") };
    });
}
