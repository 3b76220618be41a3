// One site, whichever interface asks: the live model, with the rules and the lexicon as they stand now.
import type { ObjectStore } from "../../io/stores/object-store.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import { createAnnotator } from "../../language/annotate/annotator.ts";
import { checkRules } from "../../language/annotate/rules.ts";
import type { AnnotatorSettings, SiteRule } from "../../language/annotate/settings.ts";
import { findSense } from "../../language/lexicon/same-sense.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import type { SiteEntry } from "../../language/lexicon/site-lexicon.ts";
import { loadModel } from "../../language/model/load.ts";
import type { Model } from "../../language/model/model.ts";
import { ModelRegistry } from "../../language/model/registry.ts";
import type { Config } from "./config.ts";
import { followRegistry } from "./live-model.ts";
import { followLearned, followLexicon, followRules, type LearnedLexicon, NOTHING_LEARNED } from "./site-files.ts";
import { describeError, type Report } from "./telemetry.ts";

/** What the site's two files hold. */
interface Decisions {
  rules: readonly SiteRule[];
  entries: readonly SiteEntry[];
}

interface Parts extends Decisions {
  live: Model;
  learned: LearnedLexicon;
}

export interface Site {
  /** The live model, with the lexicon's rows that it has not learned yet. */
  model: Model;
  /** Those rows. */
  pending: SiteEntry[];
  /** The files' rules and the options', and a `forbid` for each learned row that has been withdrawn. */
  settings: AnnotatorSettings;
  /** The rules that people wrote. */
  rules: readonly SiteRule[];
  annotator: Annotator;
  /** What would annotate if the files held these. Throws InputError for a new `forbid` that matches no sense. */
  annotatorWith(change: Partial<Decisions>): Promise<Annotator>;
}

const formOf = ({ abbreviation }: { abbreviation: string }): string => shortFormKey(abbreviation);

function without<Row>(rows: readonly Row[], others: readonly Row[]): Row[] {
  const known = new Set(others.map((row) => JSON.stringify(row)));
  return rows.filter((row) => !known.has(JSON.stringify(row)));
}

/** The rows of a form are weighed against each other, so a new one brings the others with it. */
function pendingOf({ entries, learned }: Parts): SiteEntry[] {
  const changed = new Set(without(entries, learned.entries).map(formOf));
  return entries.filter((entry) => changed.has(formOf(entry)));
}

function withdrawnOf({ entries, learned }: Parts): SiteRule[] {
  const listed = Map.groupBy(entries, formOf);
  return learned.added
    .filter((entry) => findSense(listed.get(formOf(entry)) ?? [], [entry.expansion]) < 0)
    .map(({ abbreviation, expansion }) => ({ action: "forbid", abbreviation, expansion }));
}

/** The code that edits a model is loaded only where a row waits to be learned. */
export async function withPending(live: Model, pending: readonly SiteEntry[]): Promise<Model> {
  if (pending.length === 0) return live;
  return (await import("../../learning/training/site/with-entries.ts")).withEntries(live, pending);
}

/** Rules among the `options` take the place of the file's rules for the same forms. */
async function siteOf(parts: Parts, options: AnnotatorSettings): Promise<Site> {
  const given = options.rules ?? [];
  const overruled = new Set(given.map(formOf));
  const rules = [...parts.rules.filter((rule) => !overruled.has(formOf(rule))), ...given];
  const pending = pendingOf(parts);
  const model = await withPending(parts.live, pending);
  const settings = { ...options, rules: [...withdrawnOf(parts), ...rules] };
  async function annotatorWith(change: Partial<Decisions>): Promise<Annotator> {
    const changed = await siteOf({ ...parts, ...change }, options);
    // A faulty rule that is stored already must not keep a person from withdrawing another.
    checkRules(changed.model, without(changed.rules, rules));
    return changed.annotator;
  }
  return { model, pending, settings, rules, annotator: createAnnotator(model, settings), annotatorWith };
}

async function followParts(
  config: Config,
  report: Report,
  openStore: (location: string) => Promise<ObjectStore>,
): Promise<() => Promise<Parts>> {
  if (config.models === undefined) {
    const parts = { live: await loadModel(config.baseModel), learned: NOTHING_LEARNED, rules: [], entries: [] };
    return async () => parts;
  }
  const models = await openStore(config.models);
  const liveRules = followRules(models, report);
  const liveEntries = config.notes === undefined ? undefined : followLexicon(await openStore(config.notes), report);
  const records = new Map<string, () => Promise<LearnedLexicon>>();
  function loading(version: string): void {
    if (!liveEntries) return;
    const record = records.getOrInsertComputed(version, () => followLearned(models, version, report));
    // Whoever needs it asks again, and meets the failure then.
    record().catch(() => {});
  }
  const liveModel = followRegistry(
    new ModelRegistry(models),
    {
      damaged: (error) => report("ModelDamaged", { cause: describeError(error) }),
      unreachable: (error) => report("ModelUnreachable", { cause: describeError(error) }),
      loading,
    },
    config.baseModel,
  );
  return async () => {
    const [live, rules, entries] = await Promise.all([liveModel(), liveRules(), liveEntries?.()]);
    // Without the lexicon in sight, nothing shows that a row was withdrawn.
    if (!entries) return { live, rules, learned: NOTHING_LEARNED, entries: NOTHING_LEARNED.entries };
    const learned = (await records.get(live.version)?.()) ?? NOTHING_LEARNED;
    return { live, rules, learned, entries };
  };
}

/** Returns a function that gives the site, which is built anew only when one of its parts changes. */
export async function followSite(
  config: Config,
  report: Report,
  openStore: (location: string) => Promise<ObjectStore>,
): Promise<() => Promise<Site>> {
  async function build(parts: Parts): Promise<Site> {
    const site = await siteOf(parts, config.annotator);
    checkRules(site.model, config.annotator.rules);
    try {
      checkRules(site.model, site.rules);
    } catch (error) {
      // A rollback can take a forbidden sense out of the model, which is no reason to stop annotating.
      report("RulesDamaged", { cause: describeError(error) });
    }
    return site;
  }
  const currentParts = await followParts(config, report, openStore);
  let built: { parts: Parts; site: Promise<Site> } | undefined;
  return async (): Promise<Site> => {
    const parts = await currentParts();
    const isSame = (["live", "learned", "rules", "entries"] as const).every(
      (name) => built?.parts[name] === parts[name],
    );
    if (!(built && isSame)) built = { parts, site: build(parts) };
    return built.site;
  };
}
