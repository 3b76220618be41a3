import type { ObjectStore } from "../../io/stores/object-store.ts";
import type { Model } from "../../language/model/model.ts";
import type { ModelRegistry, Pointer } from "../../language/model/registry.ts";
import type { Config } from "../stack/config.ts";
import type { Site } from "../stack/site.ts";
import type { Candidate } from "./candidate.ts";
import { findChanges } from "./changes.ts";
import { Examiner } from "./examiner.ts";
import { type Check, runGate } from "./gate.ts";
import type { Groundwork } from "./groundwork.ts";
import { findLessons } from "./lessons.ts";
import type { RunReport, Verdict } from "./reports.ts";
import { setAside } from "./set-aside.ts";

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

export type Decision = Pick<
  RunReport,
  "verdict" | "reason" | "checks" | "changes" | "lessons" | "setAside" | "candidateVersion" | "training"
>;

const MOST_FORMS_NAMED = 5;

function named(forms: readonly string[]): string {
  const more = forms.length > MOST_FORMS_NAMED ? ` and ${forms.length - MOST_FORMS_NAMED} more` : "";
  return forms.slice(0, MOST_FORMS_NAMED).join(", ") + more;
}

const describeFailure = ({ name, worseOn }: Check): string => `the ${name} (${named(worseOn) || "overall"})`;

function reasonToWait({ pointer, sources }: Live, { retrain }: Config): string | undefined {
  if (pointer.held) return "a rollback holds the live model";
  if (retrain.promotion === "manual") return "this site promotes by hand";
  return sources ? undefined : "it would replace a model that was published by hand";
}

/** What a run gives to its decision besides the candidate. */
export interface Setting {
  config: Config;
  groundwork: Groundwork;
  /** The site as it reads before the run. Absent when its rules cannot be read. */
  site?: Site;
  /** The notes in which changes are counted. */
  notes: readonly { text: string }[];
  /** Stores what a version was built from. */
  record(version: string): Promise<void>;
}

interface Ruling {
  verdict: Verdict;
  reason: string;
  candidate: Candidate;
  checks: Check[];
  setAside?: string[];
}

/** Adds what a person would notice: whether each thing taught now reads so, and what else changes. */
function explained({ candidate, ...ruling }: Ruling, whole: Candidate, live: Live, setting: Setting): Decision {
  const { config, groundwork, site, notes } = setting;
  const { model, labels, training } = candidate;
  const rules = site?.rules ?? [];
  const before = new Examiner(site?.model ?? live.model, config.annotator, site?.settings.rules);
  const after = new Examiner(model, config.annotator, rules);
  const { changes, unsettled } =
    ruling.verdict === "unchanged"
      ? { changes: [], unsettled: 0 }
      : findChanges(before, after, notes, Object.values(labels).flat());
  const isRefused = ruling.verdict === "refused";
  const { lessons, taught } = findLessons(labels, groundwork.lexicon.senses(), notes, {
    whole: new Examiner(whole.model, config.annotator),
    serving: isRefused ? before : after,
    rules,
    setAside: ruling.setAside ?? [],
    isRefused,
  });
  const reason = [
    ruling.reason,
    taught.learned < taught.all && `Not learned: ${taught.all - taught.learned} of ${taught.all} taught.`,
    unsettled > 0 && `Resolved mentions in the site's notes that it reads otherwise or doubts: ${unsettled}.`,
  ];
  return {
    ...ruling,
    reason: reason.filter(Boolean).join(" "),
    changes,
    lessons,
    candidateVersion: model.version,
    training,
  };
}

/** Throws WriteConflict if the pointer moved. */
async function offer(live: Live, { model }: Candidate, config: Config): Promise<Pick<Ruling, "verdict" | "reason">> {
  const wait = reasonToWait(live, config);
  if (wait) {
    return {
      verdict: "waiting",
      reason: `The candidate passed, but ${wait}: run "longhand models promote ${model.version}".`,
    };
  }
  await live.registry.promote(model.version, live.pointer);
  return { verdict: "promoted", reason: "The candidate does no worse on any check, and is now live." };
}

/**
 * Publishes a candidate whatever the gate says, so that a person can try it. Where it is refused and passes without
 * some forms, there are two decisions: the refusal, and then the one on the rest.
 */
export async function decide(live: Live, whole: Candidate, setting: Setting): Promise<Decision[]> {
  const { config, groundwork, record } = setting;
  const explain = (ruling: Ruling): Decision => explained(ruling, whole, live, setting);
  await record(whole.model.version);
  if (whole.model.version === live.model.version) {
    const reason = "The training data gives the live model.";
    return [explain({ verdict: "unchanged", reason, candidate: whole, checks: [] })];
  }
  const examinerOf = (model: Model): Examiner => new Examiner(model, config.annotator);
  const [current, base, untrained] = [live.model, groundwork.base, groundwork.search].map(examinerOf);
  const gate = (model: Model): Promise<Check[]> =>
    runGate({ current, candidate: examinerOf(model), base, untrained }, whole.labels, groundwork.lexicon.senses());
  const checks = await gate(whole.model);
  await live.registry.publish(whole.bytes, "the candidate");
  const failures = checks.filter(({ passed }) => !passed).map(describeFailure);
  if (failures.length === 0) return [explain({ ...(await offer(live, whole, config)), candidate: whole, checks })];

  const worse = `worse on ${failures.join(" and ")}`;
  const refusal: Ruling = { verdict: "refused", reason: `The candidate does ${worse}.`, candidate: whole, checks };
  const rest = await setAside(whole, checks, { current, untrained: groundwork.search, gate });
  if (!rest) return [explain(refusal)];
  const { candidate, forms } = rest;
  await record(candidate.model.version);
  if (candidate.model.version === live.model.version) {
    return [explain({ ...refusal, reason: `${refusal.reason} All else is in the live model.`, setAside: forms })];
  }
  await live.registry.publish(candidate.bytes, "the candidate");
  const { verdict, reason } = await offer(live, candidate, config);
  const aside = `What was taught of ${named(forms)} is set aside: with it, version ${whole.model.version} does ${worse}.`;
  return [
    explain(refusal),
    explain({ verdict, reason: `${reason} ${aside}`, candidate, checks: rest.checks, setAside: forms }),
  ];
}
