// Where things stand in the notes bucket. infra/buckets.yml and infra/policies.yml name the same prefixes.

/** Files to enrich. */
export const INBOX = "inbox/";
/** What retraining reads. */
export const TRAINING = "training/";
/** The one lexicon that holds at once, before any retraining. The worklist writes it. */
export const SITE_LEXICON = `${TRAINING}lexicon/site-lexicon.csv`;
/** What people corrected on the review page, one object for each narrative. */
export const CORRECTIONS = `${TRAINING}corrections/`;
/** The places of corrections that were undone, which a note may still carry. No note text, and hidden from retraining. */
export const UNDONE = `${TRAINING}.undone/`;
/** A clinician's labels of random samples, which check a retrained model and never train one. */
export const AUDIT_LABELS = `${TRAINING}audit/`;
/** The samples themselves, with the model's answers. */
export const AUDIT_DRAWS = "audits/";
/** One small record for each write to the FHIR server whose result is not known yet. */
export const JOURNAL = "journal/";
/** The records of backfills: references, counts and places, with no note text. */
export const BACKFILL = "backfill/";
/** What a state machine keeps while it works, notes included. */
export const BATCH = "batch/";

/** An empty object for each note that was removed from the server, which files made earlier may still hold. */
export const REMOVED_NOTES = "removals/notes/";
/** Which of the outbox's files hold which notes. */
export const FILE_INDEX = "removals/index/";

/** How the FHIR server can be written to without undoing an edit. */
export const WRITE_GUARD = "server/write-guard.json";

/** Names the companion of a note. */
export function companionKey(reference: string): string {
  return `server/companions/${reference}.json`;
}

export function sweepKey(type: string): string {
  return `sweep/${type}.json`;
}

export function noteOutboxKey(reference: string): string {
  return `outbox/notes/${reference}.json`;
}

export function noteTrainingKey(reference: string): string {
  return `${TRAINING}enriched/${reference}.json`;
}

/** `name` is a file's key below the inbox, or its bucket and key when it comes from the source bucket. */
export function fileOutboxKey(name: string): string {
  return `outbox/files/${name}`;
}

export function fileErrorsKey(name: string): string {
  return `errors/${name}.json`;
}
