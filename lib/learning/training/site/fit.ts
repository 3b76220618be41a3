import { compileModel, readDraft } from "../../../language/model/draft.ts";
import type { Model } from "../../../language/model/model.ts";
import { parseModel } from "../../../language/model/model-file.ts";
import { adaptToNotes } from "./adapt.ts";
import { applyConcepts, type ConceptReport } from "./concepts.ts";
import type { Harvest } from "./harvest.ts";
import { learnLabels } from "./learn-labels.ts";
import { isNamed } from "./patients.ts";
import { learnableWords } from "./privacy.ts";
import { searchModel } from "./search-model.ts";
import { itemsOf } from "./shelves.ts";
import { findUnknownForms, type UnknownForm } from "./unknown-forms.ts";

/** What training did. Of the notes it holds only words that five patients share. */
export interface TrainingReport {
  version: string;
  baseVersion: string;
  /** The narratives read, duplicates included. */
  notes: number;
  /** The samples learned from, without duplicates and within the caps. */
  longForms: number;
  mentions: number;
  labelled: number;
  /** The corrections that were left out, since too few patients share their wording. Absent in release 0.1.0's reports. */
  withheld?: number;
  lexiconEntries: number;
  addedForms: number;
  addedSenses: number;
  concepts: ConceptReport;
  unknown: UnknownForm[];
}

export interface TrainedModel {
  /** The model file. */
  bytes: Buffer;
  model: Model;
  report: TrainingReport;
}

/**
 * Learns all that a harvest teaches on top of a base model. A caller that has the search model may pass it. A report
 * that is stored outlives the notes, so it lists no abbreviation on the strength of those that name no patient.
 */
export function fitSiteModel(
  base: Model,
  harvest: Harvest,
  search: Model = searchModel(base, harvest),
  { isReportStored = false }: { isReportStored?: boolean } = {},
): TrainedModel {
  harvest.useBasis(search.version);
  const contents = harvest.contents();
  const draft = readDraft(search);
  const { space, vocabulary } = learnableWords(draft.space, contents);
  draft.space = space;
  const concepts = applyConcepts(draft, contents.concepts);
  adaptToNotes(search, draft, contents, vocabulary);
  const { labelled, withheld } = learnLabels(search, draft, itemsOf(contents.labelled), vocabulary);
  const bytes = compileModel(draft);
  const model = parseModel(bytes, "the trained model");
  const reported = itemsOf(contents.notes).filter(({ patient }) => !isReportStored || isNamed(patient));
  const report: TrainingReport = {
    version: model.version,
    baseVersion: base.version,
    notes: contents.counts.notes,
    longForms: itemsOf(contents.longForms).length,
    mentions: itemsOf(contents.mentions).length,
    labelled,
    withheld,
    lexiconEntries: contents.senses.length,
    addedForms: model.firstSense.length - base.firstSense.length,
    addedSenses: (model.firstSense.at(-1) ?? 0) - (base.firstSense.at(-1) ?? 0),
    concepts,
    unknown: findUnknownForms(model, reported, vocabulary),
  };
  return { bytes, model, report };
}
