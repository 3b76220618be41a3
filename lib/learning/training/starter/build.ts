import { withConcepts } from "../../../language/lexicon/concepts.ts";
import { compileModel, type Draft, openDraft } from "../../../language/model/draft.ts";
import type { WordSpace } from "../../../language/model/model.ts";
import { draftAnyForm, draftForms, spaceFor } from "../draft-lexicon.ts";
import { openCorpus } from "./corpus.ts";
import { harvestCorpus } from "./corpus-harvest.ts";
import { readCorpusNotes } from "./corpus-notes.ts";
import { fitDecisionApart, fitForms } from "./fit.ts";
import type { Recipe } from "./recipe.ts";
import { applySenses } from "./senses.ts";
import { addShortcuts } from "./shortcuts.ts";
import { learnWordSpace } from "./word-space.ts";

const CORPUS_PASSES = 5;
const COMPUTATIONS = 3;
/** A long computation takes about as long as reading this many sources. */
const STEPS_PER_COMPUTATION = 20;

function draftFrom(words: WordSpace, recipe: Recipe): Draft {
  const space = spaceFor(words, recipe.lexicon);
  space.concepts = withConcepts(space.concepts, recipe.concepts);
  const { forms, longForms } = draftForms(space, recipe.lexicon);
  return { space, blend: recipe.blend, forms: [...forms, draftAnyForm()], longForms };
}

/** Builds a model from nothing but a recipe and a corpus. The same inputs give the same bytes. */
export async function buildStarterModel(
  recipe: Recipe,
  folders: readonly string[],
  onProgress: (share: number) => void,
): Promise<Buffer> {
  const steps = CORPUS_PASSES * recipe.sources.length + COMPUTATIONS * STEPS_PER_COMPUTATION;
  let done = 0;
  const advance = (by: number): void => {
    done += by;
    onProgress(done / steps);
  };
  const corpus = openCorpus(folders, recipe.sources, () => advance(1));
  const draft = draftFrom(await learnWordSpace(corpus, recipe, () => advance(STEPS_PER_COMPUTATION)), recipe);
  const { notes, sample, usualDefinitions } = await readCorpusNotes(corpus, recipe, draft.space.vocabulary);
  draft.space.usualDefinitions = usualDefinitions;
  const labelled = [...recipe.notes, ...notes];
  const heldApart = fitForms(draft, recipe, await harvestCorpus(corpus, openDraft(draft)), labelled);
  fitDecisionApart(draft, heldApart, labelled);
  addShortcuts(draft.forms, openDraft(draft), [...labelled, ...sample]);
  advance(STEPS_PER_COMPUTATION);
  applySenses(draft, { ...recipe, ...recipe.senseTables });
  return compileModel(draft);
}
