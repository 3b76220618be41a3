import { createAnnotator } from "../../lib/language/annotate/annotator.ts";
import { shortFormKey } from "../../lib/language/lexicon/short-form.ts";
import { openSiteLexicon } from "../../lib/language/lexicon/site-lexicon.ts";
import { openDraft, readDraft } from "../../lib/language/model/draft.ts";
import { loadModel } from "../../lib/language/model/load.ts";
import { fitSiteModel } from "../../lib/learning/training/site/fit.ts";
import { Harvest } from "../../lib/learning/training/site/harvest.ts";
import { NoteHarvester } from "../../lib/learning/training/site/note-harvester.ts";
import { harvestConcepts, harvestLabelled, harvestLexicon } from "../../lib/learning/training/site/object-harvest.ts";
import { searchModel } from "../../lib/learning/training/site/search-model.ts";
import { jsonLines } from "./command.ts";

const KEPT = new Set(["RA", "MS", "PT", "CT", "US", "mg", "po", "GERD", "q#h"].map(shortFormKey));
const draft = readDraft(await loadModel());

/** The starter model with a few of its forms, which trains in a tenth of the time. */
export const BASE = openDraft({ ...draft, forms: draft.forms.filter(({ key }) => KEPT.has(key)) });

export async function harvestOfNotes(notes, search = BASE) {
  const harvest = new Harvest();
  await new NoteHarvester(search, harvest).read([Buffer.from(jsonLines(...notes))], "notes.jsonl");
  return harvest;
}

/** Trains as the command does, on lexicon files' contents, labelled samples and note records. */
export async function train({ lexicons = [], labelled = [], notes = [] }) {
  const harvest = new Harvest();
  const opened = await Promise.all(lexicons.map((text) => openSiteLexicon([Buffer.from(text)])));
  for (const lexicon of opened) if (lexicon.kind !== "mrconso") await harvestLexicon(harvest, lexicon);
  await harvestLabelled(harvest, labelled);
  const search = searchModel(BASE, harvest);
  for (const lexicon of opened) if (lexicon.kind === "mrconso") await harvestConcepts(harvest, lexicon, search);
  return fitSiteModel(BASE, harvest.add(await harvestOfNotes(notes, search)), search);
}

/** What a model makes of the first mention that is written so. */
export const reading = (model, text, written) =>
  createAnnotator(model)
    .annotate(text, { alternatives: "all" })
    .find((abbreviation) => abbreviation.text === written);
