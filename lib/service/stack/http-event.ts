import type { OperationOutcome, OperationOutcomeIssue } from "@medplum/fhirtypes";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { objectOf } from "../../documents/fhir/elements.ts";
import { printElements } from "../../documents/fhir/xml-view.ts";
import { InputError } from "../../io/input-error.ts";
import type { HookRequest } from "../server/notifications.ts";

/** What the handlers read of API Gateway's payload, format 2.0. Header names are in lower case. */
export type HttpEvent = Pick<APIGatewayProxyEventV2, "rawPath" | "headers" | "body" | "isBase64Encoded"> & {
  requestContext: { http: { method: string } };
};

export interface HttpResult {
  statusCode: number;
  headers?: Record<string, string>;
  body?: string;
}

export function isHttpEvent(event: unknown): event is HttpEvent {
  return objectOf(objectOf(event).requestContext).http !== undefined;
}

export function requestOf({ rawPath, headers, body = "", isBase64Encoded, requestContext }: HttpEvent): HookRequest {
  const bytes = Buffer.from(body, isBase64Encoded ? "base64" : "utf8");
  return { method: requestContext.http.method, path: rawPath, headers: headers ?? {}, body: bytes };
}

export function fhirReply(statusCode: number, format: "json" | "xml", body: string): HttpResult {
  const headers = { "content-type": `application/fhir+${format}; charset=utf-8`, "cache-control": "no-store" };
  return { statusCode, headers, body };
}

/** A request that is refused with a status of its own. Any other InputError is answered with 400. */
export class RequestError extends InputError {
  readonly status: number;
  readonly issueCode: OperationOutcomeIssue["code"];

  constructor(status: number, issueCode: OperationOutcomeIssue["code"], message: string) {
    super(message);
    this.status = status;
    this.issueCode = issueCode;
  }
}

function refusalOf(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  if (error instanceof InputError) return new RequestError(400, "invalid", error.message);
  return new RequestError(503, "transient", "Longhand could not serve this request. Its log says why");
}

/** An OperationOutcome, in XML for a client that sent XML. */
export function failureReply(event: HttpEvent, error: unknown): HttpResult {
  const { status: statusCode, issueCode: code, message: diagnostics } = refusalOf(error);
  const issue: OperationOutcomeIssue[] = [{ severity: "error", code, diagnostics }];
  if (!event.headers?.["content-type"]?.includes("xml")) {
    const outcome: OperationOutcome = { resourceType: "OperationOutcome", issue };
    return fhirReply(statusCode, "json", JSON.stringify(outcome));
  }
  const content = printElements("issue", issue, { prefix: "", lead: "", indent: "" });
  return fhirReply(statusCode, "xml", `<OperationOutcome xmlns="http://hl7.org/fhir">${content}</OperationOutcome>`);
}
