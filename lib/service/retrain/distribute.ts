// Hands shards to the state machine of infra/retrain.yml, whose Distributed Map calls `harvestPlanned` for each.

import type { ObjectInfo } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import { loadModel } from "../../language/model/load.ts";
import type { Services } from "../stack/services.ts";
import { layGroundwork } from "./groundwork.ts";
import { harvestShard } from "./harvest-shard.ts";
import { SHARD_PLANS } from "./layout.ts";
import { shortDigest } from "./training-objects.ts";

interface ShardPlan {
  lexicons: ObjectInfo[];
  objects: ObjectInfo[];
}

/** Their names fit the 256 KiB of an execution's input. The rest go in a further round. */
const MOST_SHARDS = 10_000;
/** A merge starts another round when much has changed since the last. This keeps it from doing so for ever. */
const MOST_ROUNDS = 3;

/** `round` counts the executions of this run, from 1. An execution's history holds no key, since one can name a patient. */
export async function distribute(
  services: Services,
  machine: string,
  work: { plans: ObjectInfo[][]; lexicons: ObjectInfo[] },
  round: number,
): Promise<void> {
  if (round > MOST_ROUNDS) throw new Error("The training objects change faster than they are harvested");
  const store = await services.notes();
  const shards: string[] = [];
  for (const objects of work.plans.slice(0, MOST_SHARDS)) {
    const plan: ShardPlan = { lexicons: work.lexicons, objects };
    shards.push(shortDigest(plan));
    await store.put(SHARD_PLANS + shards.at(-1), recordText(plan));
  }
  // An event that is delivered twice starts one execution, and a failed one can be tried again a minute later.
  const name = `${Math.floor(services.clock.now() / 60_000)}-${round}-${shortDigest(shards)}`;
  await services.startExecution(machine, name, { shards, round });
}

/** A plan that is gone has been carried out. Whatever is passed over here, the merge finds left to harvest. */
export async function harvestPlanned(services: Services, shard: string): Promise<void> {
  const store = await services.notes();
  const plan = (await readRecord<ShardPlan>(store, SHARD_PLANS + shard))?.value;
  if (!plan) return;
  const base = await loadModel(services.config.baseModel);
  await harvestShard(store, plan.objects, await layGroundwork(store, plan.lexicons, base, services.config));
  await store.delete(SHARD_PLANS + shard);
}
