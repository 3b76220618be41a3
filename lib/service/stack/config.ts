import { type FhirObject, isObject } from "../../documents/fhir/elements.ts";
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import { type AnnotatorSettings, localeOf, thresholdOf } from "../../language/annotate/settings.ts";
import type { AttachmentConfig } from "../server/attachments.ts";
import type { ServerConfig } from "../server/server-config.ts";

export type Environment = Record<string, string | undefined>;

export interface WriteBackConfig {
  mode: "off" | "on" | "companion" | "paused";
  /** In lower case: resource types, or codes of the note's type as `code` or `system|code`. Empty for all. */
  types: string[];
  /** Empty for all but drafts. */
  statuses: string[];
  recordsProvenance: boolean;
  maxBytes: number;
}

export interface Config {
  stack: string;
  /** The registry, as `s3://…` or a folder. Without one, the starter model serves. */
  models?: string;
  /** Stands in for the starter model: a file or `s3://bucket/key`. */
  baseModel?: string;
  /** Holds inbox/, outbox/ and the rest of lib/service/stack/layout.ts, as `s3://bucket` or a folder. */
  notes?: string;
  sourceBucket?: string;
  queueUrl?: string;
  hookSecret?: string;
  hookUrl?: string;
  annotator: AnnotatorSettings;
  allowRestricted: boolean;
  conceptTags: boolean;
  learnFromNotes: boolean;
  filesFromServer: boolean;
  server?: ServerConfig;
  attachments: AttachmentConfig;
  /** The state machine that takes over large files. Without one, the worker streams a file of any size itself. */
  batch: { machine?: string; aboveBytes: number };
  sweep: { isScheduled: boolean; types: string[]; overlapMinutes: number };
  /** Without a state machine, the function harvests any amount itself. */
  retrain: { promotion: "automatic" | "manual"; machine?: string; shardBytes: number };
  maxReplyBytes?: number;
  writeBack: WriteBackConfig;
}

export const LAMBDA_REPLY_BYTES: number = 6 * 2 ** 20;

function metaOf(json: string | undefined): FhirObject | undefined {
  if (json === undefined) return undefined;
  const meta = parseJson(json, "LONGHAND_CREATED_META");
  const isListOrAbsent = (list: unknown): boolean =>
    list === undefined || (Array.isArray(list) && list.every(isObject));
  if (isObject(meta) && !("meta" in meta) && [meta.security, meta.tag].every(isListOrAbsent)) return meta;
  throw new InputError('LONGHAND_CREATED_META must be a FHIR Meta, such as {"source": "…", "security": [{…}]}');
}

/** Reads the `LONGHAND_…` variables, one for each stack parameter. An empty variable is an unset one. */
export function readConfig(environment: Environment): Config {
  const text = (name: string): string | undefined => environment[`LONGHAND_${name}`]?.trim() || undefined;
  const list = (name: string): string[] => (text(name) ?? "").split(/[\s,;]+/).filter(Boolean);

  function choice<T extends string>(name: string, choices: readonly T[]): T {
    const value = (text(name) ?? choices[0]).toLowerCase();
    const chosen = choices.find((candidate) => candidate.toLowerCase() === value);
    if (!chosen) throw new InputError(`LONGHAND_${name} must be one of ${choices.join(", ")}`);
    return chosen;
  }

  function number(name: string, least: number, most: number): number | undefined {
    if (text(name) === undefined) return undefined;
    const value = Number(text(name));
    if (value >= least && value <= most) return value;
    throw new InputError(`LONGHAND_${name} must be a number from ${least} to ${most}`);
  }

  const flag = (name: string): boolean => choice(name, ["false", "true"]) === "true";
  const baseUrl = text("FHIR_BASE_URL");
  const timeoutMs = 1000 * (number("FHIR_TIMEOUT_SECONDS", 0.01, 60) ?? 20);
  return {
    stack: text("STACK") ?? "local",
    models: text("MODELS"),
    baseModel: text("BASE_MODEL"),
    notes: text("NOTES"),
    sourceBucket: text("SOURCE_BUCKET"),
    queueUrl: text("QUEUE_URL"),
    hookSecret: text("HOOK_SECRET"),
    hookUrl: text("HOOK_URL"),
    annotator: {
      locale: localeOf(text("LOCALE"), "LONGHAND_LOCALE"),
      threshold: thresholdOf(text("THRESHOLD"), "LONGHAND_THRESHOLD"),
    },
    allowRestricted: flag("ALLOW_RESTRICTED"),
    conceptTags: flag("CONCEPT_TAGS"),
    learnFromNotes: flag("LEARN_FROM_NOTES"),
    filesFromServer: flag("FILES_FROM_SERVER"),
    server:
      baseUrl === undefined
        ? undefined
        : {
            baseUrl,
            auth: choice("FHIR_AUTH", ["none", "client-credentials", "smart", "sigv4"]),
            tokenUrl: text("FHIR_TOKEN_URL"),
            clientId: text("FHIR_CLIENT_ID"),
            secret: text("FHIR_SECRET"),
            keyId: text("FHIR_KEY_ID"),
            scope: text("FHIR_SCOPE"),
            timeoutMs,
            createdMeta: metaOf(text("CREATED_META")),
          },
    attachments: { origins: list("ATTACHMENT_ORIGINS"), timeoutMs },
    batch: { machine: text("BATCH_MACHINE"), aboveBytes: 2 ** 20 * (number("MAX_FILE_MEGABYTES", 0, 10_000) ?? 200) },
    sweep: {
      isScheduled: text("SWEEP_SCHEDULE") !== undefined,
      types: text("SWEEP_TYPES") ? list("SWEEP_TYPES") : ["DocumentReference", "Composition", "DiagnosticReport"],
      overlapMinutes: number("SWEEP_OVERLAP_MINUTES", 1, 1440) ?? 15,
    },
    retrain: {
      promotion: choice("PROMOTION", ["automatic", "manual"]),
      machine: text("RETRAIN_MACHINE"),
      shardBytes: 2 ** 20 * (number("RETRAIN_SHARD_MEGABYTES", 0, 1000) ?? 64),
    },
    maxReplyBytes: environment.AWS_LAMBDA_FUNCTION_NAME ? LAMBDA_REPLY_BYTES : undefined,
    writeBack: {
      mode: choice("WRITE_BACK", ["off", "on", "companion", "paused"]),
      types: list("WRITE_BACK_TYPES").map((type) => type.toLowerCase()),
      statuses: list("WRITE_BACK_STATUSES").map((status) => status.toLowerCase()),
      recordsProvenance: choice("WRITE_PROVENANCE", ["true", "false"]) === "true",
      maxBytes: number("MAX_WRITE_BYTES", 1000, 2 ** 31) ?? 5_000_000,
    },
  };
}

/** A setting that this piece of work cannot do without. */
export function required<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new InputError(`LONGHAND_${name} is not set`);
  return value;
}
