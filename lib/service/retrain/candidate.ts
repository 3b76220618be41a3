import { Readable } from "node:stream";
import { type ObjectStore, WriteConflict } from "../../io/stores/object-store.ts";
import { readModelBytes, STARTER_MODEL_PATH } from "../../language/model/load.ts";
import type { Model } from "../../language/model/model.ts";
import { fitSiteModel, type TrainingReport } from "../../learning/training/site/fit.ts";
import type { LabelledRow, SampledNote } from "../../learning/training/site/harvest.ts";
import { itemsOf } from "../../learning/training/site/shelves.ts";
import type { Groundwork } from "./groundwork.ts";
import { addShard, emptyHarvests, type Harvests } from "./shard-file.ts";
import type { Shard } from "./shard-plan.ts";

export type SiteLabels = Record<keyof Harvests, LabelledRow[]>;

export interface Candidate {
  bytes: Uint8Array;
  model: Model;
  /** Absent when there is nothing to learn, and the candidate is the base model. */
  training?: TrainingReport;
  labels: SiteLabels;
  /** A sample of the site's notes. */
  notes: SampledNote[];
}

async function merge(store: ObjectStore, shards: readonly Shard[]): Promise<Harvests> {
  const harvests = emptyHarvests();
  const fetched = Readable.from(shards).map(async ({ key }: Shard) => ({ key, stored: await store.get(key) }), {
    concurrency: 2,
  });
  for await (const { key, stored } of fetched) {
    if (stored && addShard(stored.bytes, harvests)) continue;
    // A later run has removed it, or it is damaged. Either way the run starts again and harvests what is missing.
    await store.delete(key);
    throw new WriteConflict(store.address(key));
  }
  return harvests;
}

/** Always from the base model and all the shards, so that what is no longer in them leaves no trace. */
export async function buildCandidate(
  store: ObjectStore,
  shards: readonly Shard[],
  { base, search, lexicon }: Groundwork,
  baseModel: string = STARTER_MODEL_PATH,
): Promise<Candidate> {
  const { taught, corrections, heldBack, audit } = await merge(store, shards);
  const labels: SiteLabels = {
    taught: itemsOf(taught.labelled.contents()),
    corrections: itemsOf(corrections.labelled.contents()),
    heldBack: itemsOf(heldBack.labelled.contents()),
    audit: itemsOf(audit.labelled.contents()),
  };
  const notes = itemsOf(taught.notes.contents());
  taught.add(corrections).add(lexicon);
  if (taught.isEmpty) return { bytes: await readModelBytes(baseModel), model: base, labels, notes };
  const { bytes, model, report } = fitSiteModel(base, taught, search, { isReportStored: true });
  return { bytes, model, training: report, labels, notes };
}
