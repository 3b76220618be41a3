import { hash } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { WriteConflict } from "../../lib/io/stores/object-store.ts";

/** A store whose ETags follow from the content, as S3's do, so that records which name them hold in a copy. */
export class MemoryBucket {
  readonly objects = new Map<string, Buffer>();
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  address(key: string) {
    return `s3://${this.#name}/${key}`;
  }

  #info(key: string) {
    const bytes = this.objects.get(key);
    return bytes && { key, size: bytes.length, etag: `"${hash("md5", bytes)}"` };
  }

  async get(key: string) {
    const info = this.#info(key);
    return info && { ...info, bytes: this.objects.get(key) };
  }

  async stream(key: string) {
    const info = this.#info(key);
    return info && { ...info, body: Readable.from([this.objects.get(key)]) };
  }

  async put(key: string, body, condition?) {
    const bytes = body[Symbol.asyncIterator] ? await buffer(body) : Buffer.from(body);
    if (condition && condition.ifMatch !== this.#info(key)?.etag) throw new WriteConflict(this.address(key));
    this.objects.set(key, bytes);
    return this.#info(key).etag;
  }

  async *list(prefix = "") {
    const keys = [...this.objects.keys()].filter((key) => key.startsWith(prefix));
    yield* keys.sort().map((key) => this.#info(key));
  }

  async delete(key: string) {
    this.objects.delete(key);
  }
}
