// A word is learned from a site's text only if it occurs for five distinct patients. Training reads that text through
// a vocabulary that lacks every other word. A number is never more than "a number" to the feature extractor.
import type { WordSpace } from "../../../language/model/model.ts";
import { foldText } from "../../../language/text/characters.ts";
import { packTable, unpackTable } from "../../../language/text/int-table.ts";
import * as Id from "../../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import { appendWords } from "../new-words.ts";
import type { HarvestContents } from "./harvest.ts";
import { isNamed, PatientTally } from "./patients.ts";

const LONGEST_NEW_WORD = 30;

/** Letters that touch a long number, directly or by a hyphen, as in `MRN48213` and `48213-qx`. */
export function isInIdentifier(tokens: Tokens, token: number): boolean {
  const { id } = tokens;
  for (let step = -1; step <= 1; step += 2) {
    const glue = (step + 1) / 2;
    const next = id[token + step] === Id.HYPHEN && tokens.isGlued(token + glue) ? token + step : token;
    if (id[next + step] === Id.MANY_DIGITS && tokens.isGlued(next + glue)) return true;
  }
  return false;
}

/** Only a word in small letters that touches no digit joins the vocabulary, so no name or code does, however common. */
function mayBeAdded(tokens: Tokens, token: number): boolean {
  const { kind } = tokens;
  const touchesNumber =
    (kind[token - 1] === Id.NUMBER && tokens.isGlued(token)) ||
    (kind[token + 1] === Id.NUMBER && tokens.isGlued(token + 1));
  return kind[token] === Id.LOWER && !touchesNumber && tokens.lengthOf(token) <= LONGEST_NEW_WORD;
}

export interface LearnableWords {
  /** The space with the site's own words appended. */
  space: WordSpace;
  /** Its vocabulary without the words that may not be learned. */
  vocabulary: Int32Array;
}

/** `space` is that of the search model. */
export function learnableWords(space: WordSpace, harvest: HarvestContents): LearnableWords {
  const known = new PatientTally<number>();
  const unseen = new PatientTally<string>();
  known.add(harvest.words);
  const tokens = new Tokens(space.vocabulary);
  const count = ({ text, patient }: { text: string; patient: number }, countsKnown: boolean): void => {
    const { id, kind, limit } = tokens.read(text);
    for (let token = MARGIN; token < limit; token++) {
      const isUnseen = id[token] === Id.UNSEEN_WORD;
      if (kind[token] > Id.MIXED || !(isUnseen || countsKnown) || isInIdentifier(tokens, token)) continue;
      if (!isUnseen) known.count(id[token], patient);
      else if (isNamed(patient) && mayBeAdded(tokens, token)) unseen.count(foldText(tokens.slice(token)), patient);
    }
  };
  for (const [, rows] of harvest.labelled.shelves) for (const row of rows) count(row, true);
  for (const { shelves } of [harvest.longForms, harvest.mentions, harvest.notes]) {
    for (const [, samples] of shelves) for (const sample of samples) count(sample, false);
  }
  const grown = appendWords(space, unseen.common());
  const common = new Set(known.common());
  const entries = [...unpackTable(grown.vocabulary)].filter(([, id]) => id >= space.idf.length || common.has(id));
  return { space: grown, vocabulary: packTable(new Map(entries)) };
}
