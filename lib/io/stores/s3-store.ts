import { Readable } from "node:stream";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from "@aws-sdk/client-s3";
import { AWS_TIMEOUTS } from "./aws-timeouts.ts";
import {
  type ObjectBody,
  type ObjectInfo,
  type ObjectStore,
  type WriteCondition,
  WriteConflict,
} from "./object-store.ts";

let sharedClient: S3Client | undefined;

function client(): S3Client {
  sharedClient ??= new S3Client({
    // Emulators and other S3-compatible stores have no host name per bucket.
    forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL),
    requestHandler: AWS_TIMEOUTS,
    // TLS guards a download, and a model has its own checksum. moto also misstates that of a multipart upload.
    responseChecksumValidation: "WHEN_REQUIRED",
  });
  return sharedClient;
}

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
    const object = await this.stream(key);
    if (!object) return undefined;
    // One buffer of its own: half the peak memory of joining chunks, and aligned for typed-array views.
    const bytes = Buffer.allocUnsafeSlow(object.size);
    let filled = 0;
    for await (const chunk of object.body as AsyncIterable<Buffer>) filled += chunk.copy(bytes, filled);
    if (filled !== object.size) throw new Error(`${this.address(key)}: the download was cut short`);
    return { key, size: object.size, etag: object.etag, bytes };
  }

  async stream(key: string): Promise<(ObjectInfo & { body: Readable }) | undefined> {
    try {
      const reply = await client().send(new GetObjectCommand(this.#locate(key)));
      return { key, size: reply.ContentLength ?? 0, etag: reply.ETag ?? "", body: reply.Body as Readable };
    } catch (error) {
      if ((error as Error).name === "NoSuchKey") return undefined;
      throw error;
    }
  }

  async put(key: string, body: ObjectBody, condition?: WriteCondition): Promise<string> {
    const params = {
      ...this.#locate(key),
      ...(condition && ("ifMatch" in condition ? { IfMatch: condition.ifMatch } : { IfNoneMatch: "*" })),
    };
    try {
      if (typeof body === "string" || body instanceof Uint8Array) {
        return (await client().send(new PutObjectCommand({ ...params, Body: body }))).ETag ?? "";
      }
      const { Upload } = await import("@aws-sdk/lib-storage");
      const Body = Readable.from(body, { objectMode: false });
      return (await new Upload({ client: client(), params: { ...params, Body }, queueSize: 2 }).done()).ETag ?? "";
    } catch (error) {
      throw condition && CONFLICTS.has((error as Error).name) ? new WriteConflict(this.address(key)) : error;
    }
  }

  async *list(prefix: string = ""): AsyncIterable<ObjectInfo> {
    const listing = { Bucket: this.#bucket, Prefix: this.#prefix + prefix };
    for await (const page of paginateListObjectsV2({ client: client() }, listing)) {
      for (const { Key = "", Size = 0, ETag = "" } of page.Contents ?? []) {
        // The console's "create folder" leaves an empty object whose key ends in a slash.
        if (!Key.endsWith("/")) yield { key: Key.slice(this.#prefix.length), size: Size, etag: ETag };
      }
    }
  }

  async delete(key: string): Promise<void> {
    await client().send(new DeleteObjectCommand(this.#locate(key)));
  }

  #locate(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + key };
  }
}
