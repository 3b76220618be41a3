import { addCounts, emptyCounts, type Problem, problemOf } from "../../documents/fhir/counts.ts";
import { enrichStream } from "../../documents/notes/stream.ts";
import { asFileNamed, type ByteSource } from "../../io/bytes.ts";
import { digestOf } from "../../io/digest.ts";
import { InputError } from "../../io/input-error.ts";
import type { ObjectInfo, ObjectStore } from "../../io/stores/object-store.ts";
import { ServerError } from "../server/server-error.ts";
import type { FileEvent } from "../stack/jobs.ts";
import { fileOutboxKey, INBOX } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { addToReport, finishFile, reportOf } from "./file-report.ts";
import { readingOptions } from "./reading.ts";

/** What the batch state machine is started with. `outbox` is the key of the result in the notes bucket. */
export interface BatchFileInput {
  file: FileEvent & { etag: string; size: number; outbox: string };
}

class OutOfTime extends ServerError {}

/** Any bucket of the account can send events to the queue, so only the two that are configured are read. */
export async function locate(
  { bucket, key }: FileEvent,
  services: Services,
): Promise<{ store: ObjectStore; name: string }> {
  const { notes, sourceBucket } = services.config;
  const isOwnBucket = notes === `s3://${bucket}` || !notes?.startsWith("s3://");
  if (isOwnBucket && key.startsWith(INBOX)) return { store: await services.notes(), name: key.slice(INBOX.length) };
  if (isOwnBucket || bucket !== sourceBucket) {
    throw new InputError(`An event names a file of the bucket ${bucket}, outside the inbox and SourceBucket`);
  }
  return { store: await services.openStore(`s3://${bucket}`), name: `${bucket}/${key}` };
}

export async function infoOf(store: ObjectStore, key: string): Promise<ObjectInfo | undefined> {
  for await (const first of store.list(key)) return first.key === key ? first : undefined;
  return undefined;
}

async function enrichInto(name: string, body: ByteSource, services: Services, hasTime: () => boolean): Promise<void> {
  const [notes, { fetchAttachment, ...options }] = await Promise.all([
    services.notes(),
    readingOptions("file", services),
  ]);
  const counts = emptyCounts();
  const found = reportOf();
  const onProblem = (problem: Problem): void => addToReport(found, reportOf([problem]));
  const checkTime = (): void => {
    if (!hasTime()) throw new OutOfTime("A file could not be finished in the worker's time");
  };
  const output = enrichStream(body, {
    ...options,
    name,
    onProblem,
    onCounts: (more) => {
      addCounts(counts, more);
      checkTime();
    },
    fetchAttachment: async (url, contentType) => {
      checkTime();
      return fetchAttachment(url, contentType);
    },
  });
  try {
    await notes.put(fileOutboxKey(name), asFileNamed(name, output));
  } catch (error) {
    onProblem(problemOf(error));
    await notes.delete(fileOutboxKey(name));
  }
  await finishFile(name, found, counts.notes, services);
}

/** Streams a file, as it is now, into the outbox. One that is too large or too slow goes to the batch path. */
export async function syncFile(event: FileEvent, services: Services, hasTime: () => boolean): Promise<void> {
  const { machine, aboveBytes } = services.config.batch;
  const { store, name } = await locate(event, services);
  const object = await store.stream(event.key);
  if (!object) return;
  const { body, etag, size } = object;
  const handOver = async (to: string): Promise<void> => {
    const input: BatchFileInput = { file: { ...event, etag, size, outbox: fileOutboxKey(name) } };
    const execution = `file-${digestOf(JSON.stringify(input))}`;
    await services.startExecution(to, execution, input);
    services.report("FilesToBatch", { execution, size });
  };
  try {
    if (machine && size > aboveBytes) return await handOver(machine);
    await enrichInto(name, body, services, hasTime);
  } catch (error) {
    if (machine && error instanceof OutOfTime) return await handOver(machine);
    throw error;
  } finally {
    body.destroy();
  }
  // If the file was replaced meanwhile, this result may have landed on top of its successor's.
  const current = await infoOf(store, event.key);
  if (current && current.etag !== etag) throw new ServerError("A file was replaced while it was enriched");
}
