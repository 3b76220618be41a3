// Plays S3 over TLS, whose handshakes are part of a real cold start.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { SCRATCH } from "./processes.ts";

interface Stored {
  bytes: Buffer;
  etag: string;
}

export interface FakeS3 {
  server: Server;
  /** They point a process at it. */
  variables: object;
  /** A path is `/bucket/key`. */
  put(path: string, bytes: Buffer): Stored;
}

export async function startS3(): Promise<FakeS3> {
  const objects = new Map<string, Stored>();
  function put(path: string, bytes: Buffer): Stored {
    const object = { bytes, etag: `"${hash("md5", bytes)}"` };
    objects.set(path, object);
    return object;
  }
  function listing(bucket: string, prefix: string): string {
    const entries = [...objects]
      .filter(([path]) => path.startsWith(bucket + prefix))
      .map(([path, { etag, bytes }]) => {
        return `<Contents><Key>${path.slice(bucket.length)}</Key><ETag>${etag}</ETag><Size>${bytes.length}</Size></Contents>`;
      });
    return `<ListBucketResult>${entries.join("")}</ListBucketResult>`;
  }

  const [key, cert] = [join(SCRATCH, "key.pem"), join(SCRATCH, "cert.pem")];
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=s3 -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...selfSigned, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "https://127.0.0.1");
    const object = objects.get(pathname);
    if (request.method === "PUT") response.setHeader("etag", put(pathname, await buffer(request)).etag).end();
    else if (searchParams.has("list-type")) response.end(listing(pathname, searchParams.get("prefix") ?? ""));
    else if (object) response.setHeader("etag", object.etag).end(object.bytes);
    else response.writeHead(404).end("<Error><Code>NoSuchKey</Code></Error>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { server, put, variables: { AWS_ENDPOINT_URL: `https://127.0.0.1:${port}`, NODE_EXTRA_CA_CERTS: cert } };
}
