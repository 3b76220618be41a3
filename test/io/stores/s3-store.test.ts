import { Readable } from "node:stream";
import { GetObjectCommand, ListObjectsV2Command, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { mockClient } from "aws-sdk-client-mock";
import { beforeEach, describe, expect, it } from "vitest";
import { WriteConflict } from "../../../lib/io/stores/object-store.ts";
import { openStore, readObject } from "../../../lib/io/stores/open-store.ts";
import { keysOf } from "../../support/object-store-contract.ts";

const s3 = mockClient(S3Client);
const failure = (name: string) => Object.assign(new Error(name), { name });
beforeEach(() => void s3.reset());

describe("S3 as a store", () => {
  it("reads the object that an address names, taking its key literally", async () => {
    s3.on(GetObjectCommand, { Bucket: "b", Key: "a b/c#1%.lhm" }).resolves({
      ContentLength: 2,
      Body: Readable.from([Buffer.from("a"), Buffer.from("b")]),
    });
    expect(String(await readObject("s3://b/a b/c#1%.lhm"))).toBe("ab");
  });

  it("names a missing object, and never takes a refusal for absence", async () => {
    s3.on(GetObjectCommand).rejectsOnce(failure("NoSuchKey")).rejects(failure("AccessDenied"));
    await expect(readObject("s3://b/m.lhm")).rejects.toThrow("s3://b/m.lhm: no such object");
    await expect((await openStore("s3://b")).get("m.lhm")).rejects.toThrow("AccessDenied");
  });

  it("refuses a download that was cut short", async () => {
    s3.on(GetObjectCommand).resolves({ ContentLength: 9, Body: Readable.from([Buffer.from("ab")]) });
    await expect(readObject("s3://b/k")).rejects.toThrow(/cut short/);
  });

  it("takes S3's 409 between simultaneous writers as a conflict", async () => {
    s3.on(PutObjectCommand).rejects(failure("ConditionalRequestConflict"));
    await expect((await openStore("s3://b/p")).put("k", "x", { ifAbsent: true })).rejects.toThrow(WriteConflict);
  });

  it("follows a listing across pages and leaves out folder placeholders", async () => {
    s3.on(ListObjectsV2Command).resolves({ Contents: [{ Key: "p/" }, { Key: "p/a" }], NextContinuationToken: "more" });
    s3.on(ListObjectsV2Command, { ContinuationToken: "more" }).resolves({ Contents: [{ Key: "p/b" }] });
    expect(await keysOf(await openStore("s3://b/p"))).toEqual(["a", "b"]);
  });
});
