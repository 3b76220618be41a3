import { type FhirObject, isObject, listOf, objectOf } from "../../documents/fhir/elements.ts";
import { isOwnExtension } from "../../documents/fhir/extensions.ts";
import { applyPatch, type Patch } from "../../documents/fhir/patch.ts";
import { digestOf } from "../../io/digest.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { recordIn, recordText } from "../../io/stores/records.ts";
import type { FhirClient, StoredResource } from "../server/client.ts";
import { toJsonPatch } from "../server/json-patch.ts";
import { recordProvenance } from "../server/provenance.ts";
import { ServerError } from "../server/server-error.ts";
import { JOURNAL } from "../stack/layout.ts";
import type { Clock } from "../stack/services.ts";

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

/** `stale`: read again. `too-large`: past the server's limit. `not-kept`: the server refuses or drops the extensions. */
export type WriteResult = "written" | "stale" | "too-large" | "not-kept";

/** Servers order an object's members as they like. */
function digestOfExtensions(note: object): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;
  return digestOf(JSON.stringify(listOf(objectOf(note).extension).filter(isOwnExtension), sorted));
}

/** Patches one note on the server, with exactly one Provenance for each write. */
export class NoteWriter {
  readonly #server: FhirClient;
  readonly #journal: ObjectStore;
  readonly #clock: Clock;
  readonly #prefix: string;
  /** Keys that mark extensions which the server did not keep. Writing them again would loop through its hook. */
  readonly #notKept = new Set<string>();

  constructor(reference: string, server: FhirClient, journal: ObjectStore, clock: Clock) {
    this.#server = server;
    this.#journal = journal;
    this.#clock = clock;
    this.#prefix = `${JOURNAL}${reference}@`;
  }

  /** Finishes earlier writes whose sender never learned the result. Call it after each read, before `write`. */
  async settle({ reference, version }: StoredResource): Promise<void> {
    for await (const { key } of this.#journal.list(this.#prefix)) {
      if (key.startsWith(this.#prefix + NOT_KEPT)) {
        this.#notKept.add(key);
        continue;
      }
      const intent = recordIn<Intent>((await this.#journal.get(key))?.bytes ?? "");
      // A patch of the current version may still be on its way.
      if (!intent || intent.from === version) continue;
      const next = await this.#server.successor(reference, intent.from);
      // The intent may be newer than the version that was read.
      const current = next ? undefined : await this.#server.read(reference);
      if (typeof current === "object" && current.version === intent.from) continue;
      await this.#conclude(key, intent, next ?? objectOf(objectOf(current).resource));
    }
  }

  async write(stored: StoredResource, patch: Patch, model: string): Promise<WriteResult> {
    const { reference, version: from } = stored;
    const digest = digestOfExtensions(applyPatch(stored.resource, patch));
    const notKeptKey = this.#prefix + NOT_KEPT + digest;
    // Without a version, nothing would protect a concurrent edit.
    if (from === undefined || this.#notKept.has(notKeptKey)) return "not-kept";
    const sentAt = new Date(this.#clock.now()).toISOString();
    const intent: Intent = { from, digest, model, sentAt };
    const key = this.#prefix + digestOf(`${from} ${digest}`);
    await this.#journal.put(key, recordText(intent));

    let written: FhirObject | undefined;
    try {
      written = await this.#server.patch(stored, toJsonPatch(patch));
    } catch (error) {
      return this.#explain(error, stored);
    }
    written ??= await this.#server.successor(reference, from);
    written ??= objectOf(objectOf(await this.#server.read(reference)).resource);
    if (digestOfExtensions(written) !== digest) await this.#journal.put(notKeptKey, "");
    return (await this.#conclude(key, intent, written)) ? "written" : "not-kept";
  }

  async #conclude(key: string, { digest, model, sentAt }: Intent, next: FhirObject): Promise<boolean> {
    const isOurs = next.id !== undefined && digestOfExtensions(next) === digest;
    if (isOurs) await recordProvenance(this.#server, next, model, sentAt);
    await this.#journal.delete(key);
    return isOurs;
  }

  async #explain(error: unknown, { reference, version }: StoredResource): Promise<WriteResult> {
    const status = (error instanceof ServerError && error.status) || 0;
    if (status === 413) return "too-large";
    if (STALE_STATUSES.has(status)) return "stale";
    if (!REJECTED_STATUSES.has(status)) throw error;
    const current = await this.#server.read(reference);
    return typeof current === "object" && current.version === version ? "not-kept" : "stale";
  }
}
