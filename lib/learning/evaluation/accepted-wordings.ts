import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { wordingKey, wordingStems } from "../../language/lexicon/wording.ts";

/** Says whether an answer is right. No answer is wrong. */
export type Acceptor = (answer: string | undefined) => boolean;

/** The same few wordings come up in every fold. */
const remembered = new Map<string, string[]>();

/** Word order is harmless ("lung cancer", "cancer of the lung"), except in a rate, a range or among numbers. */
function keysOf(wording: string): string[] {
  if (wording === PLAIN_WORD) return [wording];
  let keys = remembered.get(wording);
  if (!keys) {
    const stems = wordingStems(wording);
    const isOrdered =
      stems.includes("per") || stems.includes("to") || stems.filter((stem) => /^\d/.test(stem)).length > 1;
    keys = [wordingKey(wording), (isOrdered ? stems : stems.toSorted()).join(" ")];
    remembered.set(wording, keys);
  }
  return keys;
}

export function acceptorOf(wordings: readonly string[]): Acceptor {
  const accepted = new Set(wordings.flatMap(keysOf));
  return (answer) => answer !== undefined && keysOf(answer).some((key) => accepted.has(key));
}
