import { loadModel } from "../model/load.ts";
import type { ConceptAnnotator } from "./abbreviation.ts";
import { createAnnotator } from "./annotator.ts";
import { checkRules } from "./rules.ts";
import { type AnnotatorSettings, localeOf, type SiteRule, thresholdOf } from "./settings.ts";

export interface AnnotatorOptions extends Omit<AnnotatorSettings, "rules"> {
  /** A model file or `s3://bucket/key`. The default is the starter model. */
  model?: string;
  /** The site's rules, or the path of their CSV or TSV file. */
  rules?: string | readonly SiteRule[];
}

export async function readSettings({ locale, threshold, rules }: AnnotatorOptions): Promise<AnnotatorSettings> {
  const settings = { locale: localeOf(locale, "locale"), threshold: thresholdOf(threshold, "threshold") };
  if (typeof rules !== "string") return { ...settings, rules };
  const { readSiteRules } = await import("../lexicon/site-rules.ts");
  return { ...settings, rules: await readSiteRules(rules) };
}

/** Loads a model and a site's rules. Open one annotator and keep it. */
export async function openAnnotator(options: AnnotatorOptions = {}): Promise<ConceptAnnotator> {
  const settings = await readSettings(options);
  const model = await loadModel(options.model);
  checkRules(model, settings.rules);
  return createAnnotator(model, settings);
}
