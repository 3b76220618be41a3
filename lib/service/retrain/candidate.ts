import { Readable } from "node:stream";
import { type ObjectStore, WriteConflict } from "../../io/stores/object-store.ts";
import { readModelBytes, STARTER_MODEL_PATH } from "../../language/model/load.ts";
import type { Model } from "../../language/model/model.ts";
import { fitSiteModel, type TrainingReport } from "../../learning/training/site/fit.ts";
import { Harvest, type LabelledRow, type SampledNote } from "../../learning/training/site/harvest.ts";
import { itemsOf } from "../../learning/training/site/shelves.ts";
import { keyOf } from "./examiner.ts";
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
  /** Fits it again without some of the labels that it learned from. */
  without(isDropped: (label: LabelledRow) => boolean): Promise<Candidate>;
  /** Whether these labels are all that was taught. */
  restsOn(isMeant: (label: LabelledRow) => boolean): boolean;
}

function withoutLabels(harvest: Harvest, isDropped: (label: LabelledRow) => boolean): Harvest {
  const contents = harvest.contents();
  const kept = itemsOf(contents.labelled).filter((label) => !isDropped(label));
  const counts = { ...contents.counts, labelled: kept.length };
  const rest = new Harvest().add({ ...contents, counts, labelled: new Harvest().labelled.contents() });
  for (const label of kept) rest.labelled.offer(keyOf(label), label.rank, label.source, () => label);
  return rest;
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
  async function fit(harvest: Harvest): Promise<Candidate> {
    const rest: Omit<Candidate, "bytes" | "model"> = {
      labels,
      notes,
      without: (isDropped) => fit(withoutLabels(harvest, isDropped)),
      restsOn: (isMeant) => withoutLabels(harvest, isMeant).isEmpty,
    };
    if (harvest.isEmpty) return { bytes: await readModelBytes(baseModel), model: base, ...rest };
    const { bytes, model, report } = fitSiteModel(base, harvest, search, { isReportStored: true });
    return { bytes, model, training: report, ...rest };
  }
  return fit(taught.add(corrections).add(lexicon));
}
