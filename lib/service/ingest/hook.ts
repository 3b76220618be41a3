import { InputError } from "../../io/input-error.ts";
import { isAuthentic, type Notification, readHealthLakeEvent, readHook } from "../server/notifications.ts";
import { asServerError } from "../server/server-error.ts";
import { type HttpEvent, type HttpResult, RequestError, requestOf } from "../stack/http-event.ts";
import { noteMessage } from "../stack/jobs.ts";
import type { Services } from "../stack/services.ts";

async function enqueue(notification: Notification, { queue, report }: Services): Promise<void> {
  if (notification === "unnamed") return report("HooksEmpty");
  if (notification.length === 0) return;
  await (await queue().catch(asServerError)).send(notification.map(noteMessage));
  for (const { reference } of notification) report("NotesQueued", { reference });
}

/** Acknowledges a rest-hook only once the notes that it names are in the queue. */
export async function answerHook(event: HttpEvent, services: Services): Promise<HttpResult> {
  const { config, readSecret, report } = services;
  const request = requestOf(event);
  const secret = config.hookSecret && (await readSecret(config.hookSecret).catch(asServerError));
  if (!secret || !isAuthentic(request, secret)) {
    const cause = secret ? "The signature or secret is wrong or missing" : "The hook is closed until a secret is set";
    report("HooksRefused", { cause });
    throw new RequestError(401, "security", cause);
  }
  try {
    await enqueue(readHook(request), services);
  } catch (error) {
    if (error instanceof InputError) report("HooksRefused", { cause: error.message });
    throw error;
  }
  // HAPI takes a 200 without a FHIR resource for a failure.
  return { statusCode: 204 };
}

/** IAM has already proved the sender of an EventBridge event. */
export async function acceptHealthLakeEvent(event: unknown, services: Services): Promise<undefined> {
  const notification = readHealthLakeEvent(event);
  if (!notification) throw new InputError("The event is neither an HTTP request nor a HealthLake notification");
  await enqueue(notification, services);
}
