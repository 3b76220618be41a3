// What retraining keeps in the notes bucket. infra/retrain.yml names the same prefixes.
import { BATCH } from "../stack/layout.ts";

/** Harvests, which hold note text. */
export const SHARDS = "retraining/shards/";
/** For each model version, digests of the objects that it was built from. */
export const MODEL_SOURCES = "retraining/sources/";
/** What the last run could not read. It names objects, and a key can name a patient. */
export const TRAINING_PROBLEMS = "retraining/problems.txt";
/** The objects that each step of the state machine is to harvest. What a failed execution leaves here expires. */
export const SHARD_PLANS = `${BATCH}retrain/`;
