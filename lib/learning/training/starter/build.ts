import { withConcepts } from "../../../language/lexicon/concepts.ts";
import { groupByKey } from "../../../language/lexicon/lexicon.ts";
import { compileModel, type Draft, openDraft } from "../../../language/model/draft.ts";
import type { WordSpace } from "../../../language/model/model.ts";
import { draftForms, spaceFor } from "../draft-lexicon.ts";
import { type Corpus, openCorpus } from "./corpus.ts";
import { harvestCorpus } from "./corpus-harvest.ts";
import { type CorpusText, fitStarter } from "./fit.ts";
import type { Recipe } from "./recipe.ts";
import { learnWordSpace } from "./word-space.ts";

const CORPUS_PASSES = 5;
const COMPUTATIONS = 3;
/** A long computation takes about as long as reading this many sources. */
const STEPS_PER_COMPUTATION = 20;

export function draftFrom(words: WordSpace, recipe: Recipe): Draft {
  const space = spaceFor(words, recipe.lexicon);
  space.concepts = withConcepts(space.concepts, recipe.concepts);
  return { space, blend: recipe.blend, ...draftForms(space, recipe.lexicon) };
}

export async function labelledDocuments(corpus: Corpus, recipe: Recipe): Promise<CorpusText[]> {
  const labelsOf = groupByKey(recipe.labels.map((label) => ({ ...label, key: `${label.source} ${label.id}` })));
  const documents: CorpusText[] = [];
  await corpus(({ id, text, source }) => {
    const labels = labelsOf.get(`${source.name} ${id}`);
    if (labels) documents.push({ text, labels });
  });
  return documents;
}

/** Builds a model from nothing but a recipe and a corpus. The same inputs give the same bytes. */
export async function buildStarterModel(
  recipe: Recipe,
  folder: string,
  onProgress: (share: number) => void,
): Promise<Buffer> {
  const steps = CORPUS_PASSES * recipe.sources.length + COMPUTATIONS * STEPS_PER_COMPUTATION;
  let done = 0;
  const advance = (by: number): void => {
    done += by;
    onProgress(done / steps);
  };
  const corpus = await openCorpus(folder, recipe.sources, () => advance(1));
  const draft = draftFrom(await learnWordSpace(corpus, recipe, () => advance(STEPS_PER_COMPUTATION)), recipe);
  fitStarter(draft, recipe, await harvestCorpus(corpus, openDraft(draft)), await labelledDocuments(corpus, recipe));
  advance(STEPS_PER_COMPUTATION);
  return compileModel(draft);
}
