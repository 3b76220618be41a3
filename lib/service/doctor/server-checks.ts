import { type FhirObject, listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { narrativeElements } from "../../documents/fhir/notes.ts";
import { OUTCOMES } from "../../documents/narrative/outcome.ts";
import { searchPath } from "../backfill/search.ts";
import { createAttachmentFetcher } from "../server/attachments.ts";
import { type FhirClient, resourceIn } from "../server/client.ts";
import { refusal, succeeded } from "../server/http.ts";
import { readMatches, SearchRefused } from "../server/search-page.ts";
import { ServerError } from "../server/server-error.ts";
import type { Services } from "../stack/services.ts";
import { type CheckResult, type CheckVerdict, examine, failed, ok, skipped, warning } from "./finding.ts";

const NOTES_LOOKED_AT = 20;
const MOST_SUBSCRIPTION_PAGES = 10;
const DAY_MS = 86_400_000;
const REACH_FIX = "Check FhirBaseUrl, and that the network (SubnetIds, SecurityGroupIds) lets Longhand reach it.";
const SIGN_IN_FIX = "Check FhirAuth, FhirTokenUrl, FhirClientId, FhirSecret and FhirScope against the server's client.";

async function matches(server: FhirClient, type: string, query: Record<string, string>): Promise<FhirObject[]> {
  const page = await readMatches(server, type, searchPath({ type }, query));
  if (!page) throw new ServerError(`Search of ${type}: the reply is too large`);
  return page.resources;
}

export function checkCredentials({ server, config }: Services): Promise<CheckResult> {
  return examine("credentials", SIGN_IN_FIX, async () => {
    const client = await server();
    const what = "Request to the FHIR server";
    try {
      // Most servers show their CapabilityStatement to anyone, so it proves only that this is a FHIR base.
      const metadata = await client.request(what, "GET", "metadata");
      if (metadata.status === 404 || (metadata.status >= 300 && metadata.status < 400)) {
        return failed(`${client.base.href}metadata: HTTP ${metadata.status}`, "Set FhirBaseUrl to the FHIR base.");
      }
      const reply = await client.request(what, "GET", "DocumentReference?_count=1");
      if (reply.status === 401) return failed("The server does not accept the sign-in (HTTP 401)", SIGN_IN_FIX);
      if (reply.status >= 500) throw refusal(what, reply);
      if (succeeded(reply)) resourceIn(what, reply);
    } catch (error) {
      if (error instanceof ServerError && error.message.startsWith(what)) return failed(error.message, REACH_FIX);
      throw error;
    }
    const { auth } = config.server ?? {};
    return ok(`${client.base.href} answers ${auth === "none" ? "without a sign-in" : `to a sign-in by ${auth}`}`);
  });
}

/** Asks what the sweep and the backfill ask. The newest notes go into `found`, for the check of attachments. */
export function checkSearch({ server }: Services, type: string, found: FhirObject[]): Promise<CheckResult> {
  const fix = `Let the client search ${type} by _lastUpdated (scope system/${type}.rs), or take it out of SweepTypes.`;
  return examine(`search ${type}`, fix, async () => {
    const client = await server();
    const _count = `${NOTES_LOOKED_AT}`;
    const without =
      "Use the hook for new notes, and backfill --patients, --group or a bulk export for old ones. Empty SweepSchedule.";
    /** Undefined when the server refuses the parameters, and not the client. */
    const ask = (query: Record<string, string>): Promise<FhirObject[] | undefined> =>
      matches(client, type, query).catch((error: unknown) => {
        if (error instanceof SearchRefused && error.status !== 403 && error.status !== 404) return undefined;
        throw error;
      });
    const newest = (await ask({ _sort: "-_lastUpdated", _count })) ?? (await ask({ _count }));
    if (!newest) return failed("The server refuses a search across all patients", without);
    found.push(...newest);
    const future = await ask({ _lastUpdated: `ge${new Date(Date.now() + 7 * DAY_MS).toISOString()}` });
    if (!future || future.length > 0)
      return failed(`The server ${future ? "ignores" : "refuses"} _lastUpdated`, without);
    if (newest.length > 0) return ok("by _lastUpdated");
    const again = `Save a ${type} and check again, or see that the client may read them. If you have none, take it out of SweepTypes.`;
    return warning("It finds nothing, so it is not known whether the server obeys _lastUpdated", again);
  });
}

export function checkAttachments({ server, config }: Services, notes: FhirObject[]): Promise<CheckResult> {
  return examine("Binary access", "Check that Longhand can reach the host that attachments name.", async () => {
    const client = await server();
    const fetchAttachment = createAttachmentFetcher(config.attachments, client);
    // One attachment from each origin.
    const samples = new Map<string, { url: string; contentType?: string }>();
    for (const element of notes.flatMap(narrativeElements)) {
      const { url, data, contentType } =
        element.kind === "attachment" ? objectOf(element.attachment) : objectOf(undefined);
      if (data !== undefined || typeof url !== "string" || url.startsWith("#") || !URL.canParse(url, client.base.href))
        continue;
      const { origin, protocol } = new URL(url, client.base);
      if (/^https?:$/.test(protocol) && !samples.has(origin))
        samples.set(origin, { url, contentType: stringOf(contentType) });
    }
    if (samples.size === 0) return skipped("none of the newest notes keeps its text behind a URL");
    for (const [origin, { url, contentType }] of samples) {
      const content = await fetchAttachment(url, contentType);
      if (typeof content !== "string") continue;
      const detail = `An attachment on ${origin}: ${OUTCOMES[content]}`;
      const isOwn = origin === client.base.origin;
      if (content === "origin-not-allowed") {
        const which = isOwn ? "the origin that the server redirects to" : origin;
        return failed(detail, `If it holds your notes, add ${which} to AttachmentOrigins.`);
      }
      if (content === "access-denied" && isOwn)
        return failed(detail, "Let the client read Binary (scope system/Binary.r).");
      return warning(detail, "Look at the newest notes' attachments. Such a note is marked as not read.");
    }
    return ok(`read an attachment from ${[...samples.keys()].join(" and ")}`);
  });
}

async function ownSubscriptions(server: FhirClient, hookUrl: string | undefined): Promise<FhirObject[]> {
  const isOurs = (subscription: FhirObject): boolean => {
    const endpoint =
      stringOf(objectOf(subscription.channel).endpoint ?? subscription.endpoint)?.replace(/\/$/, "") ?? "";
    // HealthLake's go to an event bus.
    return /^arn:[\w-]+:events:/.test(endpoint) || (hookUrl ? endpoint === hookUrl : endpoint.endsWith("/hook"));
  };
  const own: FhirObject[] = [];
  let path: string | undefined = "Subscription?_count=100";
  for (let pages = 0; path && pages < MOST_SUBSCRIPTION_PAGES; pages++) {
    const page: Awaited<ReturnType<typeof readMatches>> = await readMatches(server, "Subscription", path);
    own.push(...(page?.resources.filter(isOurs) ?? []));
    path = page?.link;
  }
  return own;
}

/** A backport Subscription states its content in an extension, and R5 in an element. */
function namesNoNote(subscription: FhirObject): boolean {
  const channel = objectOf(subscription.channel);
  const contents = listOf(objectOf(channel._payload).extension).map(({ valueCode }) => valueCode);
  return subscription.content === "empty" || contents.includes("empty");
}

async function judgeSubscriptions({ server, config, readSecret }: Services): Promise<CheckVerdict> {
  const hook = config.hookUrl ?? "the stack's HookUrl";
  // Outside a stack, it is not known whether a sweep covers the gap.
  const gap = config.sweep.isScheduled || !config.hookUrl ? warning : failed;
  const meanwhile = config.sweep.isScheduled ? "Until then the sweep finds new notes." : "Or set SweepSchedule.";
  const own = await ownSubscriptions(await server(), config.hookUrl).catch(() => undefined);
  if (!own) return warning("Subscriptions cannot be searched", `See by hand that one sends to ${hook}.`);
  if (own.length === 0)
    return gap("No Subscription sends to Longhand", `Create one that sends to ${hook}. ${meanwhile}`);
  const active = own.filter(({ status }) => status === "active");
  const stalled =
    own.find(({ status }) => status === "error" || status === "requested") ?? (active[0] ? undefined : own[0]);
  if (stalled) {
    const fix = "See that its secret is the one in HookSecret, then set its status to requested or active again.";
    return failed(`Subscription/${stalled.id} is not active`, fix);
  }
  const empty = active.find(namesNoNote);
  if (empty) return failed(`Subscription/${empty.id} names no note`, "Set its content to id-only or full-resource.");
  const isHooked = active.some(({ channel, endpoint }) => /^http/.test(`${objectOf(channel).endpoint ?? endpoint}`));
  if (config.hookUrl && isHooked) {
    if (!config.hookSecret) return failed("The hook is closed", "Store the Subscription's secret and set HookSecret.");
    await readSecret(config.hookSecret);
  }
  return ok(`active: ${active.map(({ id }) => `Subscription/${id}`).join(", ")}`);
}

export function checkSubscription(services: Services): Promise<CheckResult> {
  return examine("Subscription", "Check that HookSecret names a secret that exists.", () =>
    judgeSubscriptions(services),
  );
}
