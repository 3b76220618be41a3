import { Readable } from "node:stream";
import {
  type ObjectBody,
  type ObjectInfo,
  type ObjectStore,
  type WriteCondition,
  WriteConflict,
} from "./object-store.ts";
import { getDirectly, listDirectly, readBody } from "./s3-direct.ts";

/** Once the SDK is loaded, a direct read has nothing to save. */
let loadedSdk: Promise<typeof import("./s3-sdk.ts")> | undefined;
const sdk = (): Promise<typeof import("./s3-sdk.ts")> => (loadedSdk ??= import("./s3-sdk.ts"));

// https://docs.aws.amazon.com/AmazonS3/latest/userguide/conditional-writes.html#conditional-error-response
const CONFLICTS = new Set(["PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"]);

export class S3Store implements ObjectStore {
  readonly #bucket: string;
  readonly #prefix: string;

  constructor(bucket: string, prefix: string) {
    this.#bucket = bucket;
    this.#prefix = prefix;
  }

  address(key: string): string {
    return `s3://${this.#bucket}/${this.#prefix}${key}`;
  }

  async get(key: string): Promise<(ObjectInfo & { bytes: Uint8Array }) | undefined> {
    const direct = loadedSdk ? undefined : await getDirectly(this.#bucket, this.#prefix + key);
    if (direct !== undefined) return direct ? { key, size: direct.bytes.length, ...direct } : undefined;
    const object = await this.stream(key);
    if (!object) return undefined;
    const { body, ...info } = object;
    return { ...info, bytes: await readBody(body, info.size, this.address(key)) };
  }

  async stream(key: string): Promise<(ObjectInfo & { body: Readable }) | undefined> {
    const { client, GetObjectCommand } = await sdk();
    try {
      const reply = await client.send(new GetObjectCommand(this.#locate(key)));
      return { key, size: reply.ContentLength ?? 0, etag: reply.ETag ?? "", body: reply.Body as Readable };
    } catch (error) {
      if ((error as Error).name === "NoSuchKey") return undefined;
      throw error;
    }
  }

  async put(key: string, body: ObjectBody, condition?: WriteCondition): Promise<string> {
    const { client, PutObjectCommand } = await sdk();
    const params = {
      ...this.#locate(key),
      ...(condition && ("ifMatch" in condition ? { IfMatch: condition.ifMatch } : { IfNoneMatch: "*" })),
    };
    try {
      if (typeof body === "string" || body instanceof Uint8Array) {
        return (await client.send(new PutObjectCommand({ ...params, Body: body }))).ETag ?? "";
      }
      const { Upload } = await import("@aws-sdk/lib-storage");
      const Body = Readable.from(body, { objectMode: false });
      return (await new Upload({ client, params: { ...params, Body }, queueSize: 2 }).done()).ETag ?? "";
    } catch (error) {
      throw condition && CONFLICTS.has((error as Error).name) ? new WriteConflict(this.address(key)) : error;
    }
  }

  async *list(prefix: string = ""): AsyncIterable<ObjectInfo> {
    const Prefix = this.#prefix + prefix;
    const direct = loadedSdk ? undefined : await listDirectly(this.#bucket, Prefix);
    for await (const { key, ...info } of direct ?? this.#listBySdk(Prefix)) {
      // The console's "create folder" leaves an empty object whose key ends in a slash.
      if (!key.endsWith("/")) yield { key: key.slice(this.#prefix.length), ...info };
    }
  }

  async delete(key: string): Promise<void> {
    const { client, DeleteObjectCommand } = await sdk();
    await client.send(new DeleteObjectCommand(this.#locate(key)));
  }

  async *#listBySdk(Prefix: string): AsyncIterable<ObjectInfo> {
    const { client, paginateListObjectsV2 } = await sdk();
    for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket: this.#bucket, Prefix })) {
      for (const { Key = "", Size = 0, ETag = "" } of Contents) yield { key: Key, size: Size, etag: ETag };
    }
  }

  #locate(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + key };
  }
}
