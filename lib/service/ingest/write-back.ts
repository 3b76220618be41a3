import { type FhirObject, isObject, listOf, objectOf } from "../../documents/fhir/elements.ts";
import { isOwnExtension } from "../../documents/fhir/extensions.ts";
import { applyPatch, type Patch } from "../../documents/fhir/patch.ts";
import { digestOf } from "../../io/digest.ts";
import { recordIn, recordText } from "../../io/stores/records.ts";
import type { StoredResource } from "../server/client.ts";
import { recordProvenance } from "../server/provenance.ts";
import { isRefusal, ServerError } from "../server/server-error.ts";
import { JOURNAL } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { describeError } from "../stack/telemetry.ts";

const NOT_KEPT = "not-kept-";
const STALE_STATUSES = new Set([404, 409, 410, 412]);
/** A failed `test` is a 400 or a 422, as is a patch that the server will never take. */
const REJECTED_STATUSES = new Set([400, 405, 415, 422, 501]);

/** Stored before a patch is sent, so that its Provenance is created even if the sender dies. It holds no note text. */
interface Intent {
  /** The version that is patched. */
  from: string;
  /** Of the extensions that the patch leaves. */
  digest: string;
  model: string;
  sentAt: string;
}

/** Why a result could not be stored on the server. It quotes neither the note nor the server. */
export interface NotKept {
  cause: string;
}

/** `stale`: read again. `too-large`: past the server's limit. */
export type WriteResult = "written" | "stale" | "too-large" | NotKept;

const DROPPED: NotKept = { cause: "The server accepts the write and drops the extensions" };

/** Servers order an object's members as they like. */
function digestOfExtensions(note: object): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;
  return digestOf(JSON.stringify(listOf(objectOf(note).extension).filter(isOwnExtension), sorted));
}

/** Writes to one note on the server, with one Provenance for each write. A Provenance never holds up a write. */
export class NoteWriter {
  /** Why a Provenance is still to be made. Its intent stays in the journal, for the next look at the note. */
  postponedBy: unknown;
  readonly #services: Services;
  readonly #reference: string;
  readonly #prefix: string;
  /** Keys that mark extensions which the server did not keep. Writing them again would loop through its hook. */
  readonly #notKept = new Set<string>();

  constructor(reference: string, services: Services) {
    this.#services = services;
    this.#reference = reference;
    this.#prefix = `${JOURNAL}${reference}@`;
  }

  /** Finishes earlier writes whose sender never learned the result. Call it after each read, before `write`. */
  async settle({ reference, version }: StoredResource): Promise<void> {
    const [server, journal] = await Promise.all([this.#services.server(), this.#services.notes()]);
    this.postponedBy = undefined;
    for await (const { key } of journal.list(this.#prefix)) {
      if (key.startsWith(this.#prefix + NOT_KEPT)) {
        this.#notKept.add(key);
        continue;
      }
      const intent = recordIn<Intent>((await journal.get(key))?.bytes ?? "");
      // A patch of the current version may still be on its way.
      if (!intent || intent.from === version) continue;
      await this.#conclude(key, intent, async () => {
        const next = await server.successor(reference, intent.from);
        if (next) return next;
        const current = await server.read(reference);
        // The intent may be newer than the version that was read.
        if (typeof current === "string") return {};
        return current.version === intent.from ? undefined : objectOf(current.resource);
      });
    }
  }

  async write(stored: StoredResource, patch: Patch, model: string): Promise<WriteResult> {
    const { clock, config, writeGuard } = this.#services;
    const [server, journal] = await Promise.all([this.#services.server(), this.#services.notes()]);
    const { reference, version: from } = stored;
    const digest = digestOfExtensions(applyPatch(stored.resource, patch));
    const notKeptKey = this.#prefix + NOT_KEPT + digest;
    if (from === undefined) return { cause: "The server keeps no versions, so a write could undo an edit" };
    if (this.#notKept.has(notKeptKey)) return DROPPED;
    const guard = await writeGuard(stored);
    if (!guard.method) return { cause: guard.cause };
    const intent: Intent = { from, digest, model, sentAt: new Date(clock.now()).toISOString() };
    const key = this.#prefix + digestOf(`${from} ${digest}`);
    if (config.writeBack.recordsProvenance) await journal.put(key, recordText(intent));

    let written: FhirObject | undefined;
    try {
      written = await server.write(stored, patch, guard.method);
    } catch (error) {
      return this.#explain(error, stored);
    }
    written ??= await server.successor(reference, from);
    written ??= objectOf(objectOf(await server.read(reference)).resource);
    const isKept = digestOfExtensions(written) === digest;
    if (!isKept) await journal.put(notKeptKey, "");
    if (config.writeBack.recordsProvenance) await this.#conclude(key, intent, async () => written);
    return isKept ? "written" : DROPPED;
  }

  /** `findNext` gives the version that followed the intent's, or undefined if there is none yet. */
  async #conclude(key: string, intent: Intent, findNext: () => Promise<FhirObject | undefined>): Promise<void> {
    const { config, report, server, notes } = this.#services;
    try {
      const next = config.writeBack.recordsProvenance ? await findNext() : {};
      if (next === undefined) return;
      const isOurs = next.id !== undefined && digestOfExtensions(next) === intent.digest;
      if (isOurs) await recordProvenance(await server(), next, intent.model, intent.sentAt);
    } catch (error) {
      if (!isRefusal(error)) {
        this.postponedBy = error;
        return;
      }
      report("ProvenanceMissed", { reference: this.#reference, cause: describeError(error) });
    }
    await (await notes()).delete(key);
  }

  async #explain(error: unknown, { reference, version }: StoredResource): Promise<WriteResult> {
    if (!(error instanceof ServerError)) throw error;
    if (error.isTooLarge) return "too-large";
    if (STALE_STATUSES.has(error.status ?? 0)) return "stale";
    if (!REJECTED_STATUSES.has(error.status ?? 0)) throw error;
    const current = await (await this.#services.server()).read(reference);
    return typeof current === "object" && current.version === version ? { cause: error.message } : "stale";
  }
}
