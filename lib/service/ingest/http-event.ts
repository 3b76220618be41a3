import type { OperationOutcome, OperationOutcomeIssue } from "@medplum/fhirtypes";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { objectOf } from "../../documents/fhir/elements.ts";
import type { HookRequest } from "../../documents/fhir/notifications.ts";
import { printElements } from "../../documents/fhir/xml-view.ts";
import { InputError } from "../../io/input-error.ts";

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

/** An OperationOutcome, in XML for a client that sent XML. */
export function outcomeReply(
  event: HttpEvent,
  statusCode: number,
  code: OperationOutcomeIssue["code"],
  diagnostics: string,
): HttpResult {
  const issue: OperationOutcomeIssue[] = [{ severity: "error", code, diagnostics }];
  if (!event.headers?.["content-type"]?.includes("xml")) {
    const outcome: OperationOutcome = { resourceType: "OperationOutcome", issue };
    return fhirReply(statusCode, "json", JSON.stringify(outcome));
  }
  const content = printElements("issue", issue, { prefix: "", lead: "", indent: "" });
  return fhirReply(statusCode, "xml", `<OperationOutcome xmlns="http://hl7.org/fhir">${content}</OperationOutcome>`);
}

export function failureReply(event: HttpEvent, error: unknown): HttpResult {
  return error instanceof InputError
    ? outcomeReply(event, 400, "invalid", error.message)
    : outcomeReply(event, 503, "transient", "Longhand could not serve this request. Its log says why");
}
