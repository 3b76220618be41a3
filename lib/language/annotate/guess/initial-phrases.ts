import { singularOf } from "../../lexicon/short-form.ts";
import { type Model, ORDINARY } from "../../model/model.ts";
import { LEAST_TOPICAL_IDF } from "../../model/vector-sum.ts";
import { foldedCode, foldText } from "../../text/characters.ts";
import { HYPHEN, TITLE, UPPER } from "../../text/token-ids.ts";
import { MARGIN, type Tokens } from "../../text/tokens.ts";
import type { Reading } from "../abbreviation.ts";

const SHORTEST_WORD = 3;

/** The last token of the phrase from `first` whose initials are the letters, or 0. */
function phraseEnd({ wordFlags, idf }: Model, tokens: Tokens, first: number, letters: string): number {
  const { id, kind, start, text } = tokens;
  let token = first;
  for (let n = 0; n < letters.length; n++, token++) {
    // Two initials agree too easily to allow a word such as "of" between them.
    const isLink =
      kind[token] <= TITLE && tokens.lengthOf(token) <= SHORTEST_WORD && idf[id[token]] < LEAST_TOPICAL_IDF;
    if (n > 0 && (id[token] === HYPHEN || (isLink && letters.length > 2))) token++;
    const isWord = kind[token] <= TITLE || (kind[token] === UPPER && wordFlags[id[token]] & ORDINARY);
    if (!isWord || foldedCode[text.charCodeAt(start[token])] !== letters.charCodeAt(n)) return 0;
    if (tokens.lengthOf(token) <= SHORTEST_WORD + 1 && idf[id[token]] < LEAST_TOPICAL_IDF) return 0;
  }
  return token - 1;
}

/** The phrases in a stretch of tokens whose initials spell a short form, the most often written first. They may agree by chance. */
export function findInitialPhrases(
  model: Model,
  tokens: Tokens,
  shortForm: string,
  from: number = MARGIN,
  to: number = tokens.limit,
): Reading[] {
  const letters = foldText(singularOf(shortForm));
  const initial = letters.charCodeAt(0);
  const { start, text } = tokens;
  const phrases: string[] = [];
  for (let first = Math.max(MARGIN, from); first < Math.min(tokens.limit, to); first++) {
    const last = foldedCode[text.charCodeAt(start[first])] === initial && phraseEnd(model, tokens, first, letters);
    if (last) phrases.push(tokens.slice(first, last).replace(/\s+/g, " "));
  }
  const readings = new Map<string, Reading>();
  for (const expansion of phrases) {
    const reading = readings.get(expansion.toLowerCase()) ?? { expansion, confidence: 0 };
    reading.confidence += 1 / phrases.length;
    readings.set(expansion.toLowerCase(), reading);
  }
  return [...readings.values()].sort((a, b) => b.confidence - a.confidence);
}
