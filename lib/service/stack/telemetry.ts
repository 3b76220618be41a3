import { InputError } from "../../io/input-error.ts";
import { ServerError } from "../server/server-error.ts";

/** The counters that infra/monitoring.yml charts and raises alarms on. */
export type Metric =
  | "BackfillsFinished"
  | "FilesToBatch"
  | "FilesEnriched"
  | "FilesWithErrors"
  | "FunctionFailures"
  | "HooksEmpty"
  | "HooksRefused"
  | "ModelDamaged"
  | "ModelUnreachable"
  | "NotesNotFound"
  | "NotesQueued"
  | "NotesRemoved"
  | "NotesToOutbox"
  | "NotesUnchanged"
  | "NotesWritten"
  | "ProvenanceMissed"
  | "Requests"
  | "RetrainPromoted"
  | "RetrainRefused"
  | "RetrainSharded"
  | "RetrainUnchanged"
  | "RetrainWaiting"
  | "Retries"
  | "RulesDamaged"
  | "SweepRefused"
  | "Sweeps"
  | "TrainingSkipped"
  | "WithdrawnDataLive"
  | "WritesNotKept";

/** References, counts and codes. Never a note's text, a file's name or a URL: each can name a patient. */
export type Fields = Record<string, string | number | undefined>;

/** Records that something happened: one log line, and one count of the metric. */
export type Report = (metric: Metric, fields?: Fields) => void;

/** Writes JSON lines, which CloudWatch also reads as metrics. */
export function reportAsJsonLines(stack: string, write: (line: string) => void): Report {
  return (metric: Metric, fields: Fields = {}): void => {
    // https://docs.aws.amazon.com/AmazonCloudWatch/latest/monitoring/CloudWatch_Embedded_Metric_Format_Specification.html
    const _aws = {
      Timestamp: Date.now(),
      CloudWatchMetrics: [
        { Namespace: "Longhand", Dimensions: [["Stack"]], Metrics: [{ Name: metric, Unit: "Count" }] },
      ],
    };
    write(`${JSON.stringify({ event: metric, ...fields, Stack: stack, [metric]: 1, _aws })}\n`);
  };
}

/** What may be logged of an error. Only our own messages are: parsers and servers quote their input in theirs. */
export function describeError(error: unknown): string {
  if (error instanceof InputError || error instanceof ServerError) return error.message;
  if (!(error instanceof Error)) return "a thrown value that is not an Error";
  const { code } = error as NodeJS.ErrnoException;
  const frame = /^ +at .*?([\w.-]+\.m?[jt]s:\d+:\d+)\)?$/m.exec(error.stack?.replace(error.message, "") ?? "")?.[1];
  return [error.name, code, frame && `at ${frame}`].filter(Boolean).join(" ");
}

/** An error that is safe to log. One that is not the caller's fault is counted as a failure. */
export function redacted(error: unknown, report: Report): Error {
  if (error instanceof InputError) return error;
  const cause = describeError(error);
  report("FunctionFailures", { cause });
  return new Error(cause);
}
