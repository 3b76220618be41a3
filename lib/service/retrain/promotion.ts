import type { ObjectStore } from "../../io/stores/object-store.ts";
import type { Model } from "../../language/model/model.ts";
import type { ModelRegistry, Pointer } from "../../language/model/registry.ts";
import type { Config } from "../stack/config.ts";
import type { Candidate } from "./candidate.ts";
import { findChanges } from "./changes.ts";
import { Examiner } from "./examiner.ts";
import { type Check, runGate } from "./gate.ts";
import type { Groundwork } from "./groundwork.ts";
import type { RunReport } from "./reports.ts";

/** The registry as a run found it, before it listed anything. */
export interface Live {
  store: ObjectStore;
  registry: ModelRegistry;
  pointer: Pointer;
  /** What the functions use: an older model when the pointer's is damaged. */
  model: Model;
  /** What that was built from. Absent for a model that a person trained and published. */
  sources?: string[];
}

export type Decision = Pick<RunReport, "verdict" | "reason" | "checks" | "changes" | "candidateVersion" | "training">;

const MOST_FORMS_NAMED = 5;

function describeFailure({ name, worseOn }: Check): string {
  const more = worseOn.length > MOST_FORMS_NAMED ? ` and ${worseOn.length - MOST_FORMS_NAMED} more` : "";
  return `the ${name} (${worseOn.slice(0, MOST_FORMS_NAMED).join(", ") || "overall"}${more})`;
}

function reasonToWait({ pointer, sources }: Live, { retrain }: Config): string | undefined {
  if (pointer.held) return "a rollback holds the live model";
  if (retrain.promotion === "manual") return "this site promotes by hand";
  return sources ? undefined : "it would replace a model that was published by hand";
}

/** Publishes a candidate whatever the gate says, so that a person can try it. Throws WriteConflict if the pointer moved. */
export async function decide(live: Live, built: Candidate, groundwork: Groundwork, config: Config): Promise<Decision> {
  const { model, labels, training } = built;
  const about = { candidateVersion: model.version, training };
  if (model.version === live.model.version) {
    return {
      verdict: "unchanged",
      reason: "The training data gives the live model.",
      checks: [],
      changes: [],
      ...about,
    };
  }
  const [current, candidate, base, untrained] = [live.model, model, groundwork.base, groundwork.search].map(
    (each) => new Examiner(each, config.annotator),
  );
  const checks = await runGate({ current, candidate, base, untrained }, labels, groundwork.lexicon.senses());
  const changes = findChanges(current, candidate, built.notes, Object.values(labels).flat());
  const findings = { checks, changes, ...about };
  await live.registry.publish(built.bytes, "the candidate");

  const failures = checks.filter(({ passed }) => !passed).map(describeFailure);
  if (failures.length > 0) {
    return { verdict: "refused", reason: `The candidate does worse on ${failures.join(" and ")}.`, ...findings };
  }
  const wait = reasonToWait(live, config);
  if (wait) {
    const reason = `The candidate passed, but ${wait}: run "longhand models promote ${model.version}".`;
    return { verdict: "waiting", reason, ...findings };
  }
  await live.registry.promote(model.version, live.pointer);
  return { verdict: "promoted", reason: "The candidate does no worse on any check, and is now live.", ...findings };
}
