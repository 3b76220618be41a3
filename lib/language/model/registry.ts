import { InputError } from "../../io/input-error.ts";
import { type ObjectStore, unchangedSince, WriteConflict } from "../../io/stores/object-store.ts";
import { isS3Address } from "../../io/stores/open-store.ts";
import { RECORD_FORMAT, recordIn, recordText } from "../../io/stores/records.ts";
import type { Model } from "./model.ts";
import { parseModel } from "./model-file.ts";
import { StoredDifferences } from "./stored-differences.ts";

const POINTER_KEY = "pointer.json";
const VERSIONS = "versions/";
const EXTENSION = ".lhm";

/** Which model is live. An absent version stands for the packaged starter model. */
export interface Pointer {
  current?: string;
  /** Used when `current` is damaged, and restored by a rollback. */
  previous?: string;
  /** Set by a rollback: retraining may not promote until a person does. */
  held: boolean;
  /** The stored pointer that this was read from. Absent when there is none yet. */
  stored?: { etag: string };
}

/** Immutable model versions, and a pointer to the live one, in S3 or a folder. */
export class ModelRegistry {
  readonly #store: ObjectStore;
  /** A folder has none, since reading a whole version from it is as quick. */
  readonly #differences: StoredDifferences | undefined;

  constructor(store: ObjectStore) {
    this.#store = store;
    if (isS3Address(store.address(""))) this.#differences = new StoredDifferences(store);
  }

  /** Stores a sound model under its own version, without making it live. Publishing it again mends a damaged copy. */
  async publish(bytes: Uint8Array, name: string): Promise<string> {
    const { version } = parseModel(bytes, name);
    const etag = await this.#putWhole(version, bytes);
    await this.#differences?.put({ key: keyOf(version), etag, bytes });
    return version;
  }

  /** Returns the ETag of the stored copy. */
  async #putWhole(version: string, bytes: Uint8Array): Promise<string> {
    try {
      return await this.#store.put(keyOf(version), bytes, { ifAbsent: true });
    } catch (error) {
      if (!(error instanceof WriteConflict)) throw error;
      const existing = await this.#store.get(keyOf(version));
      if (existing && Buffer.compare(existing.bytes, bytes) === 0) return existing.etag;
      if (await this.#isSound(version)) {
        throw new InputError(
          `${this.#store.address(keyOf(version))}: already holds other bytes; versions never change`,
        );
      }
      return this.#store.put(keyOf(version), bytes, unchangedSince(existing));
    }
  }

  async versions(): Promise<string[]> {
    const versions: string[] = [];
    for await (const { key } of this.#store.list(VERSIONS)) {
      if (key.endsWith(EXTENSION)) versions.push(key.slice(VERSIONS.length, -EXTENSION.length));
    }
    return versions;
  }

  /** Throws InputError when the version is missing, fails its checksum or holds another version. */
  async load(version: string): Promise<Model> {
    const address = this.#store.address(keyOf(version));
    const object = await this.#store.get(keyOf(version));
    if (!object) throw new InputError(`${address}: no such model version`);
    const model = parseModel(object.bytes, address);
    if (model.version !== version) throw new InputError(`${address}: holds version ${model.version}`);
    return model;
  }

  /** Begins the work of `loadQuickly` that does not depend on the version. */
  readAhead(): void {
    this.#differences?.readAhead();
  }

  /** A version, or the starter model for none, where there is a quicker way than `load` or `loadModel`. */
  async loadQuickly(version: string | undefined): Promise<Model | undefined> {
    const model = await this.#differences?.load(version === undefined ? undefined : keyOf(version));
    return version === undefined || model?.version === version ? model : undefined;
  }

  /** Where a version's file is, unless it is missing or damaged. */
  async soundAddressOf(version: string): Promise<string | undefined> {
    return (await this.#isSound(version)) ? this.#store.address(keyOf(version)) : undefined;
  }

  async pointer(): Promise<Pointer> {
    const object = await this.#store.get(POINTER_KEY);
    if (!object) return { held: false };
    const fields = parsePointer(object.bytes);
    if (!fields) {
      throw new InputError(
        `${this.#store.address(POINTER_KEY)}: not a format ${RECORD_FORMAT} pointer; delete it and promote a version`,
      );
    }
    return { ...fields, stored: { etag: object.etag } };
  }

  /**
   * Makes a published version live and lifts a rollback's hold. `from` is the pointer that the decision rested on:
   * if it has moved since, this throws WriteConflict. Automatic callers check `from.held` first.
   */
  async promote(version: string, from: Pointer): Promise<Pointer> {
    await this.load(version);
    // A damaged version is nothing to fall back on.
    const keepsPrevious = from.current === version || (from.current && !(await this.#isSound(from.current)));
    const previous = keepsPrevious ? from.previous : from.current;
    return this.#move(from, { current: version, previous, held: false });
  }

  /** Makes the previous version live, and holds it there. A second rollback reaches the starter model. */
  async rollback(from: Pointer): Promise<Pointer> {
    if (from.current === undefined) throw new InputError("The starter model is live: there is nothing to roll back");
    if (from.previous !== undefined) await this.load(from.previous);
    return this.#move(from, { current: from.previous, held: true });
  }

  async #isSound(version: string): Promise<boolean> {
    try {
      await this.load(version);
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  async #move(from: Pointer, to: Pointer): Promise<Pointer> {
    const body = `${recordText(to)}\n`;
    return { ...to, stored: { etag: await this.#store.put(POINTER_KEY, body, unchangedSince(from.stored)) } };
  }
}

function keyOf(version: string): string {
  if (!/^\w[\w.+-]*$/.test(version)) throw new InputError(`${JSON.stringify(version)} is not a model version`);
  return VERSIONS + version + EXTENSION;
}

function parsePointer(bytes: Uint8Array): Pointer | undefined {
  const stored = recordIn<Pointer>(bytes);
  if (!stored) return undefined;
  const { current, previous, held } = stored;
  const isNamed = [current, previous].every((version) => version === undefined || typeof version === "string");
  return isNamed ? { current, previous, held: held === true } : undefined;
}
