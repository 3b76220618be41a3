import {
  LEAST_CLIPPED_LETTERS,
  SHORTEST_CLIPPING,
  wordsStartingWith,
} from "../../../language/annotate/guess/clippings.ts";
import { Context, type Surroundings } from "../../../language/annotate/score/context.ts";
import { Meanings } from "../../../language/annotate/score/meanings.ts";
import {
  CLIPPED,
  DIMENSIONS,
  DRUG,
  HONORIFIC,
  LABEL,
  ORDINARY,
  PROPER_NAME,
  type WordSpace,
} from "../../../language/model/model.ts";
import { packStrings } from "../../../language/model/string-table.ts";
import { LEAST_TOPICAL_IDF, lengthOf } from "../../../language/model/vector-sum.ts";
import { ABSENT, hashText, packTable } from "../../../language/text/int-table.ts";
import { phraseHash } from "../../../language/text/phrases.ts";
import { CLIPPING, FIRST_WORD, LINE_BREAK } from "../../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import { appendWords, wordsOf } from "../new-words.ts";
import type { Corpus } from "./corpus.ts";
import type { Recipe } from "./recipe.ts";
import { type CorpusCounts, countWords, noCount, type WordCount } from "./word-counts.ts";
import { cluster, type IdStream, learnVectors } from "./word-vectors.ts";

const LEAST_DOCUMENTS = 5;
const MOST_VECTORS = 40_000;
const CLASS_COUNT = 300;
const CLASS_DIMENSIONS = 64;
/** Takes the parts of a unit vector to about the range of a byte. */
const VECTOR_SCALE = 320;
const SHORTEST_SINGULAR = 4;
const MEAN_CONTEXT_SPACING = 200;

function singularWordOf(word: string, counts: CorpusCounts): string | undefined {
  if (!/[^sui]s$/.test(word)) return undefined;
  const documents = counts.words.get(word)?.documents ?? 0;
  return [word.slice(0, -1), word.replace(/ies$/, "y")].find(
    (singular) =>
      singular !== word &&
      singular.length >= SHORTEST_SINGULAR &&
      (counts.words.get(singular)?.documents ?? 0) >= Math.max(LEAST_DOCUMENTS, documents / 20),
  );
}

/** Adds each plural's counts to its singular's, and returns the singular of each. */
function foldPlurals(counts: CorpusCounts): Map<string, string> {
  const singulars = new Map<string, string>();
  for (const word of counts.words.keys()) {
    const singular = singularWordOf(word, counts);
    if (singular) singulars.set(word, singular);
  }
  for (const [plural, singular] of singulars) {
    const [from, to] = [plural, singular].map((word) => counts.words.get(word) ?? noCount());
    for (const field of ["weightedDocuments", "occurrences"] as const) to[field] += from[field];
    counts.words.delete(plural);
  }
  return singulars;
}

function flagsOf(word: string, count: WordCount, lists: Recipe["wordLists"]): number {
  const small = count.lower + count.title;
  const isInProse =
    count.proseSmall >= 3 && count.proseSmall >= count.proseUpper / 4 && count.proseSmall >= count.lower / 25;
  const isDrug = count.dosed >= 0.02 * count.occurrences && count.dosed >= 0.5 && word.length > 3;
  const isName = count.title > 2 * count.lower && count.title > count.upper;
  return (
    (isInProse || (word.length > 6 && small > count.upper) || (isName && word.length > 3) ? ORDINARY : 0) |
    (isDrug ? DRUG : 0) |
    (isName && !isDrug && word.length > 1 ? PROPER_NAME : 0) |
    (lists.honorifics.includes(word) ? HONORIFIC : 0) |
    (lists.labels.includes(word) ? LABEL : 0)
  );
}

function beginningsOf(word: string): string[] {
  const count = Math.max(0, word.length - LEAST_CLIPPED_LETTERS - SHORTEST_CLIPPING + 1);
  return Array.from({ length: count }, (_, n) => word.slice(0, SHORTEST_CLIPPING + n));
}

function vocabularyFrom(counts: CorpusCounts, lists: Recipe["wordLists"]): WordSpace {
  const singulars = foldPlurals(counts);
  const kept = [...counts.words]
    .filter(([, { documents }]) => documents >= LEAST_DOCUMENTS)
    .sort((a, b) => b[1].weightedDocuments - a[1].weightedDocuments || (a[0] < b[0] ? -1 : 1));
  const rows = [...Array.from(counts.marks, (occurrences) => ["", { ...noCount(), occurrences }] as const), ...kept];
  const ids = new Map(kept.map(([word], n) => [word, FIRST_WORD + n]));
  const plurals = [...singulars].map(([plural, singular]) => [plural, ids.get(singular) ?? ABSENT] as const);
  const total = rows.reduce((sum, [, { occurrences }]) => sum + occurrences, 0);
  const wordFlags = Uint8Array.from(rows, ([word, count]) => (word ? flagsOf(word, count, lists) : 0));
  const isFullWord = (id: number): boolean => id < MOST_VECTORS / 3 && wordFlags[id] === ORDINARY;
  const fullWords = [...ids].filter(([, id]) => isFullWord(id)).sort((a, b) => (a[0] < b[0] ? -1 : 1));
  const clippings = fullWords.flatMap(([word]) => beginningsOf(word)).map((clipping) => [clipping, CLIPPING] as const);
  // The commonest words come first: each keeps its hash, and is found at the first probe.
  const vocabulary = new Map<number, number>();
  for (const [word, id] of [...ids, ...plurals.toReversed(), ...clippings]) vocabulary.getOrInsert(hashText(word), id);
  const space: WordSpace = {
    vocabulary: packTable(vocabulary),
    words: packStrings(rows.map(([word]) => word)),
    wordFlags,
    idf: Float32Array.from(rows, ([, count]) =>
      Math.max(0.05, Math.log(counts.weightedDocuments / (count.weightedDocuments + 3))),
    ),
    wordRates: Float32Array.from(rows, ([, { occurrences }]) => occurrences / total),
    wordClasses: new Uint16Array(rows.length),
    wordVectors: new Int8Array(),
    meanContext: new Float32Array(DIMENSIONS),
    alphabetical: Int32Array.from(fullWords, ([, id]) => id),
    headings: packTable(new Map()),
    concepts: packTable(new Map()),
  };
  wordFlags[CLIPPING] = CLIPPED;
  for (const [id, [word, count]] of rows.entries()) {
    const isNeverInProse = count.proseSmall < 3 && count.lower + count.title > count.upper;
    const mayBeClipped = isNeverInProse && (wordFlags[id] & ~ORDINARY) === 0 && word.length >= SHORTEST_CLIPPING;
    if (mayBeClipped && wordsStartingWith(space, word).some((full) => full < id)) wordFlags[id] = CLIPPED;
  }
  return space;
}

async function readIds(corpus: Corpus, space: WordSpace, length: number): Promise<IdStream> {
  const stream: IdStream = { ids: new Int32Array(length), stretches: [] };
  const tokens = new Tokens(space.vocabulary);
  let end = 0;
  await corpus(({ text, source: { weight } }) => {
    const { id, limit } = tokens.read(text);
    stream.ids.set(id.subarray(MARGIN, limit + 1), end);
    end += limit + 1 - MARGIN;
    if (stream.stretches.at(-1)?.weight === weight) stream.stretches.pop();
    stream.stretches.push({ end, weight });
  });
  return stream;
}

/** Drops, in place, all but the words that bear on a topic. */
function keepTopical({ ids, stretches }: IdStream, idf: Float32Array): IdStream {
  let at = 0;
  let length = 0;
  const kept = stretches.map(({ end, weight }) => {
    for (; at < end; at++) if (ids[at] >= FIRST_WORD && idf[ids[at]] >= LEAST_TOPICAL_IDF) ids[length++] = ids[at];
    return { end: length, weight };
  });
  return { ids: ids.subarray(0, length), stretches: kept };
}

async function meanContextOf(corpus: Corpus, space: WordSpace): Promise<Float32Array> {
  const tokens = new Tokens(space.vocabulary);
  const meanings = new Meanings();
  const passage: Surroundings = { tokens, meanings, sectionAt: () => ABSENT, headingAt: () => ABSENT };
  const context = new Context(space);
  const sum = new Float64Array(DIMENSIONS);
  let total = 0;
  await corpus(({ text, source }) => {
    meanings.restart(tokens.read(text, LINE_BREAK).limit + MARGIN);
    for (
      let token = MARGIN + (text.length % MEAN_CONTEXT_SPACING);
      token < tokens.limit;
      token += MEAN_CONTEXT_SPACING
    ) {
      const { vector } = context.read(passage, token, token);
      const weight = source.weight / (lengthOf(vector) || 1);
      for (let d = 0; d < DIMENSIONS; d++) sum[d] += weight * vector[d];
      total += source.weight;
    }
  });
  return Float32Array.from(sum, (value) => value / (total || 1));
}

function withHeadings(base: WordSpace, sections: Recipe["sections"]): WordSpace {
  const space = appendWords(
    base,
    sections.flatMap(({ name, headings }) => [name, ...headings].flatMap(wordsOf)),
  );
  const tokens = new Tokens(space.vocabulary);
  const headings = new Map<number, number>();
  for (const section of sections) {
    const { id, limit } = tokens.read(section.name);
    const rarestWord = id
      .subarray(MARGIN, limit)
      .reduce((a, b) => (b >= FIRST_WORD && space.idf[b] > space.idf[a] ? b : a));
    for (const heading of section.headings) headings.set(phraseHash(tokens.read(heading)), rarestWord);
  }
  return { ...space, headings: packTable(headings) };
}

/** Reads the corpus three times. `onStep` is called after each of the two long computations. */
export async function learnWordSpace(corpus: Corpus, recipe: Recipe, onStep: () => void): Promise<WordSpace> {
  const counts = await countWords(corpus, recipe.wordLists.doseUnits);
  const space = vocabularyFrom(counts, recipe.wordLists);
  counts.words.clear();
  const stream = await readIds(corpus, space, counts.tokens);
  const size = Math.min(MOST_VECTORS, space.idf.length);
  const classes = cluster(
    learnVectors(stream, { size, dimensions: CLASS_DIMENSIONS, reach: 1, isSided: true }),
    CLASS_COUNT,
  );
  space.wordClasses.set(classes.map((group) => group + 1));
  onStep();
  const vectors = learnVectors(keepTopical(stream, space.idf), {
    size,
    dimensions: DIMENSIONS,
    reach: 6,
    isSided: false,
  });
  space.wordVectors = Int8Array.from(vectors.to1DArray(), (value) =>
    Math.max(-127, Math.min(127, Math.round(value * VECTOR_SCALE))),
  );
  onStep();
  space.meanContext = await meanContextOf(corpus, space);
  return withHeadings(space, recipe.sections);
}
