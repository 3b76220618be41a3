// What real servers do, each as a switch. They hold for Longhand's requests, and not for a test's own `call`.

import type { IncomingHttpHeaders } from "node:http";
import { applyPatch } from "@medplum/core";
import type { Coding, Meta } from "@medplum/fhirtypes";

export interface SeenRequest {
  method: string;
  /** Relative to the base, with the query. */
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}

interface FhirTestServer {
  versions(reference: string): { meta: Meta }[];
  midWrite(reference: string): unknown;
}

export interface Quirks {
  /** These take a stale write. A patch's `test` is checked before the write and not with it. */
  ignoresIfMatch?: ("PATCH" | "PUT")[];
  /** 400 to a resource without `meta.source` and one owner in `meta.security`. */
  demandsMeta?: boolean;
  /** 400 to a Provenance with a versioned target. */
  refusesVersionedTarget?: boolean;
  /** An ignored `_sort` gives the order of creation, with sound links. */
  sort?: "ignored" | "refused";
  /** Parameters that are left out of a search, as that of a custom SearchParameter may be. */
  ignoresParameters?: string[];
  refusesRestHooks?: boolean;
  /** As Epic and Oracle Health: a search of notes needs `patient` or `_id`. */
  needsPatient?: boolean;
  /** As HAPI FHIR: a tag survives an update that omits it, and goes by `$meta-delete`. */
  keepsTags?: boolean;
  /** As Medplum: 400 "File too large". */
  maxBodyBytes?: number;
  /** As Medplum: points for each minute of `now`, of which a write costs 100. The wait is in `RateLimit`. */
  quota?: { points: number; now(): number };
}

export const OWNER = { system: "https://example.org/owner", code: "hospital" };
export const DEMANDED_META = { source: "https://example.org/longhand", security: [OWNER] };

/** All that one open-source production server was seen to do. */
export const AWKWARD: Quirks = {
  ignoresIfMatch: ["PATCH"],
  demandsMeta: true,
  refusesVersionedTarget: true,
  sort: "ignored",
  ignoresParameters: ["abbreviation-concept"],
  refusesRestHooks: true,
};

type Serve = (request: SeenRequest) => Promise<Reply>;

const refuse = (text: string, status = 400): Reply => ({
  status,
  body: { resourceType: "OperationOutcome", issue: [{ severity: "error", code: "invalid", details: { text } }] },
});

function search(quirks: Quirks, request: SeenRequest, serve: Serve) {
  const [type, query] = request.path.split("?");
  const parameters = new URLSearchParams(query);
  const isOfNotes = /^(DocumentReference|Composition|DiagnosticReport|Bundle)$/.test(type);
  if (quirks.needsPatient && isOfNotes && !parameters.has("patient") && !parameters.has("_id")) {
    return refuse("A search needs patient or _id");
  }
  if (quirks.sort === "refused" && parameters.has("_sort")) return refuse("_sort is not supported");
  for (const name of [...(quirks.ignoresParameters ?? []), ...(quirks.sort ? ["_sort"] : [])]) parameters.delete(name);
  // A server takes a patient's bare id, and the router does not.
  if (/^[^/]+$/.test(parameters.get("patient") ?? ""))
    parameters.set("patient", `Patient/${parameters.get("patient")}`);
  return serve({ ...request, path: `${type}?${parameters}` });
}

function objection(
  { demandsMeta, refusesVersionedTarget, refusesRestHooks }: Quirks,
  { meta, target, channel }: { meta?: Meta; target?: unknown; channel?: { type: string } },
) {
  const owners = meta?.security?.filter(({ system }) => system === OWNER.system) ?? [];
  if (demandsMeta && !meta?.source) return refuse("Missing meta.source");
  if (demandsMeta && owners.length !== 1) return refuse(`Needs one security label of the system ${OWNER.system}`);
  if (refusesVersionedTarget && JSON.stringify(target)?.includes("_history")) return refuse("Invalid target reference");
  if (refusesRestHooks && channel?.type === "rest-hook") return refuse("rest-hook is not supported");
}

const isSameTag = (a: Coding) => (b: Coding) => a.system === b.system && a.code === b.code;

async function write(quirks: Quirks, server: FhirTestServer, request: SeenRequest, serve: Serve): Promise<Reply> {
  const { method, path, headers } = request;
  const sent = JSON.parse(request.body);
  const reference = path.replace("/$meta-delete", "");
  const before = structuredClone(server.versions(reference).at(-1));
  const put = (resource: object, headers = {}) =>
    serve({ method: "PUT", path: reference, headers, body: JSON.stringify(resource) });
  if (quirks.keepsTags && before && path !== reference) {
    const tag = before.meta.tag?.filter((one) => !sent.parameter[0].valueMeta.tag.some(isSameTag(one)));
    return put({ ...before, meta: { ...before.meta, tag } });
  }
  const refusal = (method === "POST" || !before) && objection(quirks, sent);
  if (refusal) return refusal;
  const isUnguarded = quirks.ignoresIfMatch?.includes(method as "PUT");
  if (method === "POST" || !before || !(isUnguarded || quirks.keepsTags)) return serve(request);
  const after = method === "PUT" ? sent : structuredClone(before);
  try {
    if (method === "PATCH" && applyPatch(after, sent).some(Boolean)) return refuse("The patch cannot be applied");
  } catch {
    return refuse("The patch cannot be applied");
  }
  const dropped = before.meta.tag?.filter((one) => !after.meta?.tag?.some(isSameTag(one))) ?? [];
  if (quirks.keepsTags) after.meta = { ...after.meta, tag: [...(after.meta?.tag ?? []), ...dropped] };
  if (isUnguarded) await server.midWrite(reference);
  return put(after, isUnguarded ? {} : headers);
}

function withQuota({ points, now }: NonNullable<Quirks["quota"]>, serve: Serve): Serve {
  let [resetAt, left] = [0, 0];
  return async (request) => {
    if (now() >= resetAt) [resetAt, left] = [now() + 60_000, points];
    left -= request.method === "GET" ? 1 : 100;
    const seconds = Math.ceil((resetAt - now()) / 1000);
    const ratelimit = `"requests";r=5999;t=7, "fhirInteractions";r=${Math.max(0, left)};t=${seconds}`;
    const reply = left < 0 ? refuse("Too Many Requests", 429) : await serve(request);
    return { ...reply, headers: { ...reply.headers, ratelimit } };
  };
}

export function withQuirks(quirks: Quirks, server: FhirTestServer, serve: Serve): Serve {
  if (Object.keys(quirks).length === 0) return serve;
  const quirky: Serve = async (request) => {
    const { method, path, body } = request;
    if (body.length > (quirks.maxBodyBytes ?? Infinity)) return refuse("File too large");
    if (method === "GET" && /^[A-Z]\w+(\?|$)/.test(path)) return search(quirks, request, serve);
    return body ? write(quirks, server, request, serve) : serve(request);
  };
  return quirks.quota ? withQuota(quirks.quota, quirky) : quirky;
}
