import { createHmac, timingSafeEqual } from "node:crypto";
import { listOf } from "../../documents/fhir/elements.ts";
import { digestOf } from "../../io/digest.ts";
import { InputError } from "../../io/input-error.ts";

/** A note on the FHIR server that may have changed. Whatever else a notification says is not trusted. */
export interface NoteEvent {
  /** `DocumentReference/123` */
  reference: string;
  /** The sender says that it was deleted, so a 404 is no surprise. */
  deleted?: true;
}

export interface HookRequest {
  method: string;
  path: string;
  /** Names in lower case. */
  headers: Record<string, string | undefined>;
  body: Buffer;
}

/** The notes that a notification names, or `unnamed` when it reports a change and not what changed. */
export type Notification = NoteEvent[] | "unnamed";

/** The end of a reference, URL or path that names a note. An id of dots alone would be a path step. */
const NOTE_URL =
  /(?:^|\/)((?:DocumentReference|Composition|DiagnosticReport|Bundle)\/(?!\.+(?:[/?]|$))[\w.-]{1,128})(?:\/_history\/[^/]+)?\/?(?:\?.*)?$/;

export function noteReference(url: unknown): string | undefined {
  return typeof url === "string" && url.length < 2048 ? NOTE_URL.exec(url)?.[1] : undefined;
}

/** Whether the sender knows the secret: by Medplum's HMAC of the body, or by sending it in a header. */
export function isAuthentic({ headers, body }: HookRequest, secret: string): boolean {
  const signature = createHmac("sha256", secret).update(body).digest("hex");
  return [
    sameSecret(headers["x-signature"]?.toLowerCase(), signature),
    sameSecret(headers["x-longhand-secret"], secret),
    sameSecret(headers.authorization?.replace(/^bearer +/i, ""), secret),
  ].includes(true);
}

// Digests have one length, so the time taken shows neither the secret's content nor its length.
function sameSecret(given: string | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => Buffer.from(digestOf(text));
  return timingSafeEqual(digest(given?.trim() ?? ""), digest(expected)) && expected !== "";
}

/** Reads a rest-hook as Medplum, HAPI, the R4 backport or R5 sends it. */
export function readHook({ method, path, headers, body }: HookRequest): Notification {
  const deletedOnMedplum = headers["x-medplum-deleted-resource"];
  if (deletedOnMedplum) return eventsFor(deletedOnMedplum, true);
  // HAPI names the resource in the path, so its body, JSON or XML, need not be parsed.
  if (method !== "POST") return eventsFor(path, method === "DELETE");
  const text = new TextDecoder().decode(body);
  if (text.trim() === "") return "unnamed";
  let resource: unknown;
  try {
    resource = JSON.parse(text);
  } catch {
    throw new InputError("The notification is not JSON. Set the Subscription's payload to application/fhir+json");
  }
  return readNotification(resource);
}

/** Reads an event that HealthLake sent through EventBridge. Undefined for any other event. */
export function readHealthLakeEvent(event: unknown): Notification | undefined {
  const bundle = at(event, "detail", "notificationBundlePayload");
  return at(event, "source") === "healthlake" && bundle ? readNotification(bundle) : undefined;
}

function readNotification(resource: unknown): Notification {
  const resourceType = at(resource, "resourceType");
  if (typeof resourceType !== "string") throw new InputError("The notification is not a FHIR resource");
  if (resourceType !== "Bundle" || at(resource, "type") === "document") return eventsFor(referenceOf(resource));

  const entries = listOf(at(resource, "entry"));
  const status = readStatus(at(entries[0], "resource"));
  if (status && status.type !== "event-notification" && status.type !== "query-event") return [];
  const changes = status ? entries.slice(1) : entries;
  if (status && status.focuses.length + changes.length === 0) return "unnamed";

  const events = [
    ...(status?.focuses ?? []).flatMap((focus) => eventsFor(at(focus, "reference") ?? focus)),
    ...changes.flatMap((entry) => {
      const urls = [referenceOf(at(entry, "resource")), at(entry, "fullUrl"), at(entry, "request", "url")];
      return eventsFor(urls.find(noteReference), at(entry, "request", "method") === "DELETE");
    }),
  ];
  return [...new Map(events.map((event) => [event.reference, event])).values()];
}

/** R5 and HealthLake open with a SubscriptionStatus; the R4 backport spells the same thing as Parameters. */
function readStatus(resource: unknown): { type: unknown; focuses: unknown[] } | undefined {
  if (at(resource, "resourceType") === "SubscriptionStatus") {
    const focuses = listOf(at(resource, "notificationEvent")).map((event) => at(event, "focus"));
    return { type: at(resource, "type"), focuses: focuses.filter(Boolean) };
  }
  if (at(resource, "resourceType") !== "Parameters") return undefined;
  const named = (parts: unknown[], name: string): unknown[] => parts.filter((part) => at(part, "name") === name);
  const parameters = listOf(at(resource, "parameter"));
  return {
    type: at(named(parameters, "type")[0], "valueCode"),
    focuses: named(parameters, "notification-event")
      .flatMap((event) => named(listOf(at(event, "part")), "focus"))
      .map((focus) => at(focus, "valueReference")),
  };
}

function eventsFor(url: unknown, deleted: boolean = false): NoteEvent[] {
  const reference = noteReference(url);
  return reference ? [deleted ? { reference, deleted } : { reference }] : [];
}

function referenceOf(resource: unknown): string | undefined {
  const [resourceType, id] = [at(resource, "resourceType"), at(resource, "id")];
  return typeof resourceType === "string" && typeof id === "string" ? `${resourceType}/${id}` : undefined;
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}
