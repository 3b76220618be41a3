// Beside each version in S3 stands its difference from the starter model, which is far quicker to download. It is only
// a shortcut: under another release's starter, or after any fault, the whole version is read.
import { readInParts } from "../../io/shared-file.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { recordIn, recordText } from "../../io/stores/records.ts";
import { readModelBytes, STARTER_MODEL_PATH } from "./load.ts";
import type { Model } from "./model.ts";
import { applyDifference, differenceOf } from "./model-difference.ts";
import { readModelChecksum, viewModel } from "./model-file.ts";

/** The checksum tells two starters apart even if only their files' layout differs. */
const differenceKeyOf = (key: string): string => `${key}.from-${readModelChecksum(STARTER_MODEL_PATH)}`;

/** Room that a site's model does not grow into costs nothing. */
const withRoom = (size: number): ArrayBuffer => new ArrayBuffer(2 * size);

export class StoredDifferences {
  readonly #store: ObjectStore;
  #starter: Promise<Uint8Array | undefined> | undefined;

  constructor(store: ObjectStore) {
    this.#store = store;
  }

  /** It opens with the ETag of the whole version, so that it neither outlives that nor hides its damage. */
  async put(whole: { key: string; etag: string; bytes: Uint8Array }): Promise<void> {
    const starter = await readModelBytes(STARTER_MODEL_PATH);
    const difference = differenceOf(whole.bytes, starter);
    const isOfUse = difference.length < whole.bytes.length / 3;
    if (!isOfUse || Buffer.compare(applyDifference(difference, new Uint8Array(starter)), whole.bytes) !== 0) return;
    const opening = Buffer.from(`${recordText({ etag: whole.etag })}\n`);
    await this.#store.put(differenceKeyOf(whole.key), Buffer.concat([opening, difference]));
  }

  /** Starts to read the starter model, which the next `load` needs for any version. */
  readAhead(): void {
    this.#starter ??= readInParts(STARTER_MODEL_PATH, withRoom).catch(() => undefined);
  }

  /**
   * The version under a key, or the starter model for no key. Undefined where it must be read in the usual way.
   * The model's checksum is not worked out again: the starter is part of the package, and a difference has its own.
   */
  async load(key: string | undefined): Promise<Model | undefined> {
    this.readAhead();
    const starter = this.#starter;
    this.#starter = undefined;
    try {
      const [difference, base] = await Promise.all([key && this.#get(key), starter]);
      if (!base) return undefined;
      if (key === undefined) return viewModel(base);
      return difference ? viewModel(applyDifference(difference, base)) : undefined;
    } catch {
      return undefined;
    }
  }

  async #get(key: string): Promise<Uint8Array | undefined> {
    const [stored, listed] = await Promise.all([
      this.#store.get(differenceKeyOf(key)),
      Array.fromAsync(this.#store.list(key)),
    ]);
    const whole = listed.find((object) => object.key === key);
    if (!(stored && whole)) return undefined;
    const lineEnd = stored.bytes.indexOf(0x0a);
    const isCurrent = recordIn<{ etag: string }>(stored.bytes.subarray(0, lineEnd))?.etag === whole.etag;
    return isCurrent ? stored.bytes.subarray(lineEnd + 1) : undefined;
  }
}
