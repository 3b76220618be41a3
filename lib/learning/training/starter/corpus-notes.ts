// What the corpus gives the decision: its labelled mentions, its definitions, and a sample of its text.
import { DefinedForms } from "../../../language/annotate/definitions/defined-forms.ts";
import { type Definition, findDefinitions } from "../../../language/annotate/definitions/find.ts";
import { definitionHash } from "../../../language/annotate/definitions/meaning.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import { hashText, packTable } from "../../../language/text/int-table.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import type { Corpus } from "./corpus.ts";
import { FOLDS, type Recipe } from "./recipe.ts";
import type { NoteLabel, TrainingNote } from "./training-notes.ts";

const LEAST_DEFINING_DOCUMENTS = 2;
/** One in so many edited documents teaches what a true definition looks like. It is left out of the usual ones. */
const DEFINING_SPACING = 40;
const DEFINING_WEIGHT = 0.4;
/** Real text is scarce beside the written notes. */
const LABELLED_WEIGHT = 2;

/** The share of a source's documents, for each unit of its weight, in which shortcuts are looked for. */
const SAMPLE_SHARE = { notes: 0.5, prose: 0.08 };
const OPENING_LENGTH = 2500;

/** Through bytes, since a slice would keep the whole document in memory. */
const openingOf = (text: string): string => Buffer.from(text.slice(0, OPENING_LENGTH)).toString();

/** Edited prose keeps to its definitions, so each mention of a defined form is taken to mean what it says. */
function definedMentions(tokens: Tokens, forms: DefinedForms, definitions: readonly Definition[]): NoteLabel[] {
  const labels: NoteLabel[] = [];
  forms.replace(definitions);
  for (let token = MARGIN; token < tokens.limit; token++) {
    const found = forms.mentionAt(tokens, token);
    if (found)
      labels.push({ start: tokens.start[token], end: tokens.end[found.last], meaning: found.defined.longForm });
  }
  return labels;
}

export async function readCorpusNotes(
  corpus: Corpus,
  recipe: Recipe,
  vocabulary: Int32Array,
): Promise<{ notes: TrainingNote[]; sample: TrainingNote[]; usualDefinitions: Int32Array }> {
  const labelled = Map.groupBy(recipe.labels, ({ source, id }) => `${source} ${id}`);
  const [tokens, forms] = [new Tokens(vocabulary), new DefinedForms(vocabulary)];
  const notes: TrainingNote[] = [];
  const sample: TrainingNote[] = [];
  const counts = new Map<number, number>();
  await corpus(({ id, text, source }) => {
    const name = `${source.name} ${id}`;
    const hash = hashText(name) >>> 8;
    const common = { isPartial: true, fold: hash % FOLDS };
    const labels = labelled
      .get(name)
      ?.filter(({ start, written }) => text.startsWith(written, start))
      .map(({ start, written, expansion }) => ({ start, end: start + written.length, meaning: expansion }));
    if (!labels && hash < 2 ** 24 * SAMPLE_SHARE[source.style] * source.weight)
      sample.push({ ...common, text: openingOf(text), labels: [], weight: 0 });
    if (labels) notes.push({ ...common, text, labels, weight: LABELLED_WEIGHT });
    else if (source.style === "prose" && Math.floor(hash / FOLDS) % DEFINING_SPACING === 0) {
      const opening = openingOf(text);
      const defined = definedMentions(tokens.read(opening), forms, findDefinitions(opening));
      if (defined.length > 0)
        notes.push({ ...common, text: opening, labels: defined, weight: DEFINING_WEIGHT, isDistant: true });
    } else {
      const hashes = findDefinitions(text).map(({ shortForm, longForm }) =>
        definitionHash(shortForm, wordingKey(longForm)),
      );
      for (const defined of new Set(hashes)) counts.set(defined, (counts.get(defined) ?? 0) + 1);
    }
  });
  const usual = [...counts].filter(([, count]) => count >= LEAST_DEFINING_DOCUMENTS);
  return { notes, sample, usualDefinitions: packTable(new Map(usual.map(([hash]) => [hash, 1]))) };
}
