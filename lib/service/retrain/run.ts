// One run of retraining: harvest what is new, merge, check, promote, report. It keeps no state but what it stores,
// so the last step of the state machine is this same run, which then finds little left to harvest.

import { InputError } from "../../io/input-error.ts";
import { type ObjectStore, WriteConflict } from "../../io/stores/object-store.ts";
import { loadModel } from "../../language/model/load.ts";
import type { Model } from "../../language/model/model.ts";
import { ModelRegistry } from "../../language/model/registry.ts";
import { required } from "../stack/config.ts";
import { followRegistry } from "../stack/live-model.ts";
import type { Services } from "../stack/services.ts";
import { followSite, type Site } from "../stack/site.ts";
import { recordLearned } from "../stack/site-files.ts";
import { describeError, type Metric } from "../stack/telemetry.ts";
import { buildCandidate } from "./candidate.ts";
import { distribute } from "./distribute.ts";
import { layGroundwork } from "./groundwork.ts";
import { harvestShard } from "./harvest-shard.ts";
import { TRAINING_PROBLEMS } from "./layout.ts";
import { readSources, recordSources } from "./model-sources.ts";
import { type Decision, decide, type Live } from "./promotion.ts";
import { listReports, type RunReport, readReport, saveReport, type Verdict } from "./reports.ts";
import { listShards, planShards, pruneShards, workOf } from "./shard-plan.ts";
import { kindOf, listTrainingObjects, shortDigest } from "./training-objects.ts";

export interface FinishedRun extends RunReport {
  /** What could not be read. These name objects, so they are stored with the notes and never logged. */
  problems: string[];
}

export type RunResult = FinishedRun | { verdict: "sharded"; reason: string };

interface RunOptions {
  /** The number of state machine executions that have led here. */
  round?: number;
  /** Notes in which to count what changes, in place of a sample of the training notes. They teach nothing. */
  watched?: readonly { text: string }[];
}

const MOST_ATTEMPTS = 3;
/** The function does this many shards' work itself. */
const SHARDS_IN_PLACE = 4;
const MOST_PROBLEMS = 200;
const METRICS: Record<Verdict, Metric> = {
  promoted: "RetrainPromoted",
  refused: "RetrainRefused",
  waiting: "RetrainWaiting",
  unchanged: "RetrainUnchanged",
};

const without = (verdict: Verdict, reason: string): Decision => ({ verdict, reason, checks: [], changes: [] });

function sayWithheld(count = 0): string {
  if (count === 0) return "";
  const subject = count === 1 ? "1 correction holds for its own note" : `${count} corrections hold for their own notes`;
  return ` ${subject} only: a new sense is learned from the site's lexicon, or from five patients' corrections.`;
}

async function readLive({ config, openStore, report }: Services, notes: ObjectStore, base: Model): Promise<Live> {
  const store = await openStore(required(config.models, "MODELS"));
  const registry = new ModelRegistry(store);
  const pointer = await registry.pointer();
  const damaged = (error: unknown): void => report("ModelDamaged", { cause: describeError(error) });
  const model = await followRegistry(registry, { damaged, unreachable: damaged }, config.baseModel)();
  const sources = model.version === base.version ? [] : await readSources(notes, model.version);
  return { store, registry, pointer, model, sources };
}

/** Faulty rules are no reason not to train, and the functions that annotate raise their alarm. */
async function readSite({ config, openStore }: Services): Promise<Site | undefined> {
  const site = await followSite(config, () => {}, openStore);
  return site().catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

async function attempt(services: Services, { round = 0, watched }: RunOptions): Promise<RunResult> {
  const { config } = services;
  const store = await services.notes();
  const base = await loadModel(config.baseModel);
  // In this order: a run that has seen older data than another's cannot then move the pointer after it.
  const live = await readLive(services, store, base);
  const stored = await listShards(store);
  const objects = await listTrainingObjects(store);

  const lexicons = [...objects.values()].filter(({ key }) => kindOf(key) === "lexicon");
  const groundwork = await layGroundwork(store, lexicons, base, config);
  const isSound = groundwork.faults.length === 0;
  const { shards, left } = await pruneShards(store, stored, objects, isSound ? groundwork.basis : undefined);
  for (const source of groundwork.sources) left.delete(source);
  const plans = isSound ? planShards(left.values(), config.retrain.shardBytes) : [];
  const { machine, shardBytes, promotion } = config.retrain;
  const work = plans.flat().reduce((sum, object) => sum + workOf(object), 0);
  if (machine && work > SHARDS_IN_PLACE * shardBytes) {
    await distribute(services, machine, { plans, lexicons }, round + 1);
    services.report("RetrainSharded", { shards: plans.length });
    return { verdict: "sharded", reason: "There is too much for one function, so the state machine has taken over." };
  }
  for (const plan of plans) {
    const shard = await harvestShard(store, plan, groundwork);
    if (shard) shards.push(shard);
  }

  const headers = shards.map(({ header }) => header);
  const sources = [groundwork, ...headers].flatMap((part) => part.sources).sort();
  const faults = [groundwork, ...headers].flatMap((part) => part.faults);
  const inputsWith = (liveVersion: string): string =>
    shortDigest(groundwork.basis, sources, liveVersion, live.pointer.held, promotion, config.annotator);
  const last = await readReport(live.store, (await listReports(live.store)).at(-1));
  let decision: Decision;
  let refusal: Decision | undefined;
  if (faults.length > 0) {
    decision = without("refused", `A lexicon or a file of labels cannot be read: ${TRAINING_PROBLEMS} says why.`);
  } else if (last?.inputs === inputsWith(live.model.version)) {
    decision = without("unchanged", "Nothing has changed since the last run.");
  } else if (sources.length === 0 && (!live.sources || live.model.version === base.version)) {
    decision = without("unchanged", "There is nothing to learn from.");
  } else {
    const candidate = await buildCandidate(store, shards, groundwork, config.baseModel);
    const record = async (version: string): Promise<void> => {
      await recordSources(store, version, sources);
      await recordLearned(live.store, version, groundwork.learned);
    };
    const setting = { config, groundwork, record, site: await readSite(services), notes: watched ?? candidate.notes };
    [decision, refusal] = (await decide(live, candidate, setting)).reverse();
  }

  const isCandidateLive = decision.verdict === "promoted" || decision.candidateVersion === live.model.version;
  // Read again, since this run may have built the live version from what is there now.
  const held = isCandidateLive || !live.sources?.length ? [] : await readSources(store, live.model.version);
  const withdrawn = (held ?? []).filter((source) => !objects.has(source)).length;
  const warning = withdrawn > 0 ? " The live model still holds what it learned from deleted or replaced objects." : "";
  const now = services.clock.now();
  const reportOf = (decided: Decision, time: number, inputs: string): RunReport => ({
    time: new Date(time).toISOString(),
    currentVersion: live.model.version,
    ...decided,
    reason: decided.reason + warning + sayWithheld(decided.training?.withheld),
    objects: objects.size,
    skipped: headers.reduce((sum, { skipped }) => sum + skipped.count, 0),
    withdrawn,
    inputs,
  });
  if (refusal) {
    services.report(METRICS.refused, { version: refusal.candidateVersion });
    // Reports are listed by time, and the run's own verdict must come last.
    await saveReport(live.store, reportOf(refusal, now - 1, ""));
  }
  const report = reportOf(
    decision,
    now,
    inputsWith((isCandidateLive && decision.candidateVersion) || live.model.version),
  );
  const problems = [...faults, ...headers.flatMap(({ skipped }) => skipped.causes)].slice(0, MOST_PROBLEMS);
  await publishReport(services, live.store, report, problems);
  return { ...report, problems };
}

async function publishReport(
  services: Services,
  models: ObjectStore,
  report: RunReport,
  problems: readonly string[],
): Promise<void> {
  const { verdict, candidateVersion, skipped, withdrawn } = report;
  const store = await services.notes();
  await (problems.length > 0
    ? store.put(TRAINING_PROBLEMS, `${problems.join("\n")}\n`)
    : store.delete(TRAINING_PROBLEMS));
  // Before the report is saved, since after that a second try would find nothing to tell.
  services.report(METRICS[verdict], { version: candidateVersion });
  if (skipped > 0) services.report("TrainingSkipped", { skipped });
  if (withdrawn > 0) services.report("WithdrawnDataLive", { withdrawn });
  await saveReport(models, report);
}

export async function retrain(services: Services, options: RunOptions = {}): Promise<RunResult> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt(services, options);
    } catch (error) {
      // Another run, or a person, has changed what this one rested on.
      if (!(error instanceof WriteConflict) || attempts === MOST_ATTEMPTS) throw error;
    }
  }
}
