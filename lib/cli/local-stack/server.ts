import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { collect, tooLargeError } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import { LIMITS } from "../../io/limits.ts";
import { packageFile } from "../../io/package-root.ts";
import type { ReviewApi } from "../../review/api/review-api.ts";
import {
  failureReply,
  fhirReply,
  type HttpEvent,
  type HttpResult,
  RequestError,
} from "../../service/stack/http-event.ts";
import { redacted } from "../../service/stack/telemetry.ts";
import { capabilityStatement } from "./capabilities.ts";
import type { LocalStack } from "./local-stack.ts";

const BODY = "The request's body";
const PAGE_FILES = new Set(["/index.html", "/script.js", "/styles.css", "/icon.svg"]);
const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

/** The page loads only its own files, and cannot turn a string into markup or script. */
const SAFETY_HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

type Reply = Omit<HttpResult, "body"> & { body?: string | Uint8Array };

/** A browser lets any site send requests to loopback, and read the replies once its own name resolves there. */
function isForeign({ headers: { host = "", origin } }: IncomingMessage): boolean {
  const isLoopback = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i.test(host);
  return !isLoopback || (origin !== undefined && origin !== `http://${host.toLowerCase()}`);
}

/** API Gateway's event, without the body. */
function eventOf({ url = "/", method = "GET", headersDistinct }: IncomingMessage): HttpEvent {
  const headers = Object.fromEntries(
    Object.entries(headersDistinct).map(([name, values]) => [name, values?.join(",")]),
  );
  return { rawPath: url.split("?")[0], headers, isBase64Encoded: true, requestContext: { http: { method } } };
}

async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > LIMITS.documentBytes) throw tooLargeError(BODY);
  return collect(request, BODY);
}

async function route(
  request: IncomingMessage,
  event: HttpEvent,
  stack: LocalStack,
  review: () => Promise<ReviewApi>,
): Promise<Reply> {
  if (isForeign(request)) throw new RequestError(403, "forbidden", "The Host or Origin header is not this machine's");
  const path = event.rawPath === "/" ? "/index.html" : event.rawPath;
  const isRead = request.method === "GET" || request.method === "HEAD";
  if (isRead && PAGE_FILES.has(path)) {
    const body = await readFile(packageFile(`dist/page${path}`));
    return { statusCode: 200, headers: { "content-type": CONTENT_TYPES[extname(path)] }, body };
  }
  if (isRead && path === "/metadata") {
    return fhirReply(200, "json", JSON.stringify(capabilityStatement(`http://${request.headers.host}`)));
  }
  const body = await bodyOf(request);
  if (request.method === "POST" && path.startsWith("/review/")) {
    const query = new URLSearchParams(request.url?.slice(path.length));
    const answer = await (await review()).answer(path.slice("/review/".length), query, body);
    const isFile = answer instanceof Uint8Array;
    const headers = { "content-type": isFile ? "application/octet-stream" : "application/json" };
    return { statusCode: 200, headers, body: isFile ? answer : JSON.stringify(answer) };
  }
  const name = /^\/hook(?:\/|$)/.test(path) ? "notify" : "enrich";
  return (await stack.invoke(name, { ...event, body: body.toString("base64") })) as HttpResult;
}

interface RunningServer {
  url: string;
  close(): void;
}

/** Listens on loopback. Port 0 takes any free one. An audit draws from `auditedNotes`. */
export async function startServer(
  stack: LocalStack,
  port: number,
  auditedNotes: string[] = [],
): Promise<RunningServer> {
  let api: Promise<ReviewApi> | undefined;
  const review = (): Promise<ReviewApi> =>
    (api ??= import("../../review/api/review-api.ts").then(({ ReviewApi }) => new ReviewApi(stack, auditedNotes)));
  const server = createServer(async (request: IncomingMessage, response: ServerResponse) => {
    const event = eventOf(request);
    const { statusCode, headers, body } = await route(request, event, stack, review).catch((error) =>
      failureReply(event, redacted(error, stack.services.report)),
    );
    response.writeHead(statusCode, { ...SAFETY_HEADERS, ...headers }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? new InputError(`port ${port} is in use; choose another with --port`) : error;
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: (): void => server.close().closeAllConnections(),
  };
}
