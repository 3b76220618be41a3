import { foldText } from "../../../language/text/characters.ts";
import { packTable } from "../../../language/text/int-table.ts";
import * as Id from "../../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import type { Corpus } from "./corpus.ts";

export interface WordCount {
  documents: number;
  /** These two are weighted by source. */
  weightedDocuments: number;
  occurrences: number;
  lower: number;
  /** In the middle of a sentence. */
  title: number;
  /** Outside runs of capitals. */
  upper: number;
  proseSmall: number;
  proseUpper: number;
  /** Followed by a dose. */
  dosed: number;
  lastDocument: number;
}

export interface CorpusCounts {
  words: Map<string, WordCount>;
  /** Weighted occurrences of the ids below the first word's. */
  marks: Float64Array;
  weightedDocuments: number;
  tokens: number;
}

export const noCount = (): WordCount => ({
  documents: 0,
  weightedDocuments: 0,
  occurrences: 0,
  lower: 0,
  title: 0,
  upper: 0,
  proseSmall: 0,
  proseUpper: 0,
  dosed: 0,
  lastDocument: -1,
});

const LONGEST_WORD = 30;

export async function countWords(corpus: Corpus, doseUnits: readonly string[]): Promise<CorpusCounts> {
  const counts: CorpusCounts = {
    words: new Map(),
    marks: new Float64Array(Id.FIRST_WORD),
    weightedDocuments: 0,
    tokens: 0,
  };
  const tokens = new Tokens(packTable(new Map()));
  let document = 0;
  await corpus(({ text, source }) => {
    const { id, kind, limit } = tokens.read(text);
    const isProse = source.style === "prose";
    document++;
    counts.weightedDocuments += source.weight;
    counts.tokens += limit - MARGIN + 1;
    for (let token = MARGIN; token < limit; token++) {
      if (kind[token] > Id.MIXED) {
        counts.marks[id[token]] += source.weight;
        continue;
      }
      if (tokens.lengthOf(token) > LONGEST_WORD) continue;
      const word = tokens.slice(token).toLowerCase();
      let count = counts.words.get(word);
      if (!count) {
        count = noCount();
        counts.words.set(foldText(word), counts.words.get(foldText(word)) ?? count);
      }
      if (count.lastDocument !== document) {
        count.lastDocument = document;
        count.documents++;
        count.weightedDocuments += source.weight;
      }
      count.occurrences += source.weight;
      if (kind[token] === Id.LOWER) count.lower++;
      else if (kind[token] === Id.TITLE) count.title += Number(kind[token - 1] <= Id.TITLE);
      else count.upper += Number(kind[token - 1] !== Id.UPPER && kind[token + 1] !== Id.UPPER);
      if (isProse && kind[token] <= Id.TITLE) count.proseSmall++;
      else if (isProse) count.proseUpper++;
      const isMeasured = kind[token + 1] === Id.NUMBER && kind[token + 2] <= Id.UPPER && id[token + 3] !== Id.SLASH;
      if (isMeasured && doseUnits.includes(tokens.slice(token + 2).toLowerCase())) count.dosed += source.weight;
    }
  });
  return counts;
}
