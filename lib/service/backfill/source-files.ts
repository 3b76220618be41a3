import { dirname, resolve, sep } from "node:path";
import { FHIR_EXTENSIONS } from "../../documents/fhir/pieces.ts";
import { extensionOf, listFiles } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { inFigures } from "../../io/limits.ts";
import type { ObjectInfo } from "../../io/stores/object-store.ts";
import { isS3Address, splitS3Address } from "../../io/stores/open-store.ts";
import { type BatchFileInput, locate } from "../ingest/file-job.ts";
import { BACKFILL, BATCH, fileOutboxKey, INBOX } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import type { SourceFile } from "./run.ts";

const OWN_PREFIXES = ["outbox/", "errors/", BACKFILL, BATCH];
const MOST_FILES = 10_000;
/** Each turn reads a file from its start, and must have time left when it has found its place. */
const LARGEST_FILE_GIGABYTES = 20;

/** A bulk export's manifest stands beside its files, and so do the `._` files that macOS adds. Neither is FHIR. */
function isFhirFile(key: string): boolean {
  const isOther = /(?:^|\/)(?:[^/]*manifest[^/]*\.json|\.[^/]*)$/i.test(key);
  return !isOther && (FHIR_EXTENSIONS as readonly string[]).includes(extensionOf(key));
}

function sourceFile(store: string, { key, etag, size }: ObjectInfo, name: string): SourceFile {
  if (size <= LARGEST_FILE_GIGABYTES * 2 ** 30) return { store, key, etag, name };
  throw new InputError(`A file is larger than the limit of ${LARGEST_FILE_GIGABYTES} GB. Split it at line ends`);
}

/** The file that the worker hands over. */
export async function handedFile({ file }: BatchFileInput, services: Services): Promise<SourceFile> {
  const { store, name } = await locate(file, services);
  return sourceFile(store.address(""), file, name);
}

async function* filesInBucket(address: string, services: Services): AsyncGenerator<SourceFile> {
  const { notes, sourceBucket, batch } = services.config;
  const { bucket, key: prefix } = splitS3Address(address);
  const store = `s3://${bucket}`;
  const isInbox = store === notes && prefix.startsWith(INBOX);
  if (batch.machine && !isInbox && bucket !== sourceBucket) {
    throw new InputError(`The stack reads files from its inbox and from SourceBucket. Set SourceBucket to ${bucket}`);
  }
  for await (const object of (await services.openStore(store)).list(prefix)) {
    const { key } = object;
    if (key !== prefix && !isFhirFile(key)) continue;
    yield sourceFile(store, object, isInbox ? key.slice(INBOX.length) : `${bucket}/${key}`);
    if (key === prefix) return;
  }
}

async function* filesOnDisk(path: string, services: Services): AsyncGenerator<SourceFile> {
  if (services.config.batch.machine) throw new InputError("A stack reads files from S3: write s3://bucket/prefix");
  for (const file of listFiles([path], FHIR_EXTENSIONS)) {
    if (file.path !== path && !isFhirFile(file.path)) continue;
    const store = file.path === path ? dirname(resolve(path)) : resolve(path);
    const object = await (await services.openStore(store)).stream(file.relativePath);
    object?.body.destroy();
    if (object) yield sourceFile(store, object, file.relativePath);
  }
}

/**
 * The FHIR files below an S3 prefix or in a folder, or the one file that is named. Their results' names start with
 * `folder`. What earlier runs have left among them is passed over.
 */
export async function sourceFiles(location: string, folder: string, services: Services): Promise<SourceFile[]> {
  const notes = await services.notes();
  const isInBucket = isS3Address(location);
  const named = isInBucket ? location : `${resolve(location)}${sep}`;
  const own = OWN_PREFIXES.map((prefix) => notes.address(prefix)).filter((prefix) => !named.startsWith(prefix));
  const files: SourceFile[] = [];
  for await (const found of (isInBucket ? filesInBucket : filesOnDisk)(location, services)) {
    const address = (await services.openStore(found.store)).address(found.key);
    if (own.some((prefix) => address.startsWith(prefix))) continue;
    const file = { ...found, name: folder + found.name };
    if (address === notes.address(fileOutboxKey(file.name))) {
      throw new InputError("The results would overwrite these files. Name another folder with --out");
    }
    if (files.push(file) > MOST_FILES) {
      throw new InputError(`More than ${inFigures(MOST_FILES)} files. Name fewer, or join them into NDJSON`);
    }
  }
  if (files.length === 0) throw new InputError(`No ${FHIR_EXTENSIONS.join(", ")} files are there`);
  return files;
}
