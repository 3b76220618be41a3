import { SIGNATURE_DROPPED } from "../../documents/fhir/bundle.ts";
import { operandOf } from "../../documents/fhir/parameters.ts";
import { parseDocument } from "../../documents/fhir/pieces.ts";
import { assertResource, parseResource } from "../../documents/fhir/source.ts";
import { type EnrichResult, enrichResource } from "../../documents/notes/enrich.ts";
import { collect } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import { utf8Chunks } from "../../io/text.ts";
import { asServerError } from "../server/server-error.ts";
import { fhirReply, type HttpEvent, type HttpResult, RequestError, requestOf } from "../stack/http-event.ts";
import type { Services } from "../stack/services.ts";

const BODY = "The request's body";
const TOO_LARGE = "The result is past Lambda's limit of 6 MB for a reply. Put the file in the bucket's inbox/ instead";

/** No attachment is fetched: a caller must not be able to read the server through Longhand's credentials. */
async function enrich<T extends object>(resource: T, services: Services): Promise<EnrichResult<T>> {
  const annotator = await services.annotator().catch(asServerError);
  const { allowRestricted, conceptTags } = services.config;
  const result = await enrichResource(resource, { annotator, allowRestricted, tags: conceptTags });
  const { counts, problems } = result;
  const errors = problems.filter(({ severity }) => severity === "error");
  if (errors.length > 0 && counts.notes === 0) throw new InputError(errors[0].message);
  const { notes, resolved, uncertain } = counts;
  const signaturesDropped = problems.filter(({ message }) => message.endsWith(SIGNATURE_DROPPED)).length;
  const found = { problems: problems.length, ...(signaturesDropped > 0 && { signaturesDropped }) };
  services.report("Requests", { model: annotator.modelVersion, notes, resolved, uncertain, ...found });
  return result;
}

function withinLimit<Reply>(reply: Reply, { config: { maxReplyBytes } }: Services): Reply {
  if (maxReplyBytes === undefined || Buffer.byteLength(JSON.stringify(reply)) <= maxReplyBytes) return reply;
  throw new RequestError(413, "too-long", TOO_LARGE);
}

/**
 * A direct invoke: the event is the resource or Bundle, and so is the result. Lambda parses an event, which loses a
 * decimal's digits, so a caller can send the resource's text as a string and get a string back.
 */
export async function answerInvoke(event: unknown, services: Services): Promise<object | string> {
  if (typeof event === "string") {
    const source = await parseResource(event, "The event");
    return withinLimit(source.print((await enrich(source.resource, services)).patch), services);
  }
  assertResource(event, "The event");
  return withinLimit((await enrich(event, services)).resource, services);
}

/** `POST /$enrich`: FHIR JSON or XML in, the same form out. `/enrich` is for clients that sign a dollar sign wrongly. */
export async function answerOperation(event: HttpEvent, services: Services): Promise<HttpResult> {
  const { method, path, body } = requestOf(event);
  if (!/^\/(?:\$|%24)?enrich\/?$/.test(path))
    throw new RequestError(404, "not-found", "The operation is /$enrich, or /enrich");
  if (method !== "POST") throw new RequestError(405, "not-supported", "Send $enrich a POST");
  const [first, ...more] = await parseDocument({ name: BODY, bytes: await collect(utf8Chunks([body], BODY), BODY) });
  if (more.length > 0) throw new InputError(`${BODY}: holds several resources; send one, or a Bundle`);
  const source = await operandOf(first);
  const { patch } = await enrich(source.resource, services);
  return withinLimit(fhirReply(200, source.format, source.print(patch)), services);
}
