import type { S3Event } from "aws-lambda";
import { InputError } from "../../io/input-error.ts";
import { recordIn, recordText } from "../../io/stores/records.ts";
import { type NoteEvent, noteReference, readHealthLakeEvent } from "../server/notifications.ts";

export interface FileEvent {
  bucket: string;
  key: string;
  /** Tells one upload from the next, also of the same bytes. A repeated event has the same one. */
  sequencer?: string;
}

export type QueuedJob = { note: NoteEvent } | { file: FileEvent };

/** SQS in a stack; a list in memory on one machine. Messages hold references, never a note's text. */
export interface Queue {
  /** Throws unless every message was accepted. */
  send(bodies: string[]): Promise<void>;
  /** Sets when a message that is being worked on is delivered again. */
  postpone(receiptHandle: string, seconds: number): Promise<void>;
  /** About how many messages are ready for the worker. A backfill waits while there are many. */
  waiting?(): Promise<number>;
}

export function noteMessage({ reference, deleted }: NoteEvent): string {
  return recordText({ reference, deleted });
}

/** Reads our own message, an S3 event, or a HealthLake event that `notify` failed on and a person redrove. */
export function readMessage(body: string): QueuedJob[] {
  try {
    const message = JSON.parse(body);
    if (message.Event === "s3:TestEvent") return [];
    if (message.Records) return fileJobs(message);
    const notification = readHealthLakeEvent(message);
    if (notification) return notification === "unnamed" ? [] : notification.map((note) => ({ note }));
    const reference = noteReference(recordIn<NoteEvent>(body)?.reference);
    if (reference) return [{ note: message.deleted ? { reference, deleted: true } : { reference } }];
  } catch {
    // Reported below, without the parser's quotation of the body.
  }
  throw new InputError("The queue message names neither a note nor an S3 object");
}

function fileJobs({ Records }: S3Event): QueuedJob[] {
  return (
    Records.filter(({ eventName, s3 }) => eventName.startsWith("ObjectCreated") && !s3.object.key.endsWith("/"))
      // S3 form-encodes the key: https://docs.aws.amazon.com/AmazonS3/latest/userguide/notification-content-structure.html
      .map(({ s3 }) => ({
        file: {
          bucket: s3.bucket.name,
          key: decodeURIComponent(s3.object.key.replaceAll("+", " ")),
          sequencer: s3.object.sequencer,
        },
      }))
  );
}
