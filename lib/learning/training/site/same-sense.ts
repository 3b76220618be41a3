import { wordingKey } from "../../../language/lexicon/wording.ts";
import type { SenseRecord } from "../../../language/model/model.ts";
import { phraseHash } from "../../../language/text/phrases.ts";
import type { Tokens } from "../../../language/text/tokens.ts";
import { isPlain } from "../draft-lexicon.ts";

type KnownSense = Pick<SenseRecord, "expansion" | "cui" | "longForms">;

/** Endings that turn one word into a near relative: "embolus" and "embolism", "therapy" and "therapies". */
const DERIVATION = /(?<=\p{L}{5})(?:ically|ical|ism|ing|ion|ive|al|ed|ic|us|um|a|e|i|y)s?$/u;

/** The same for wordings with related words in any order, unless the order carries the meaning. */
function looseKey(wording: string): string {
  const words = wording.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const stems = words
    .filter((word) => !/^(?:and|of|the)$/.test(word))
    .map((word) => wordingKey(word.replace(DERIVATION, "")));
  return (/\b(?:per|to|over|by)\b|\d.*\d/.test(wording) ? stems : stems.sort()).join(" ");
}

interface WordingKeys {
  wording: string;
  exact: string;
  loose: string;
}

const keysOf = (wording: string): WordingKeys => ({ wording, exact: wordingKey(wording), loose: looseKey(wording) });

/** An inventory compares each of a form's hundred senses with all the others. */
const keysBySense = new WeakMap<KnownSense, WordingKeys>();

function keysOfSense(sense: KnownSense): WordingKeys {
  let keys = keysBySense.get(sense);
  if (keys?.wording !== sense.expansion) {
    keys = keysOf(sense.expansion);
    keysBySense.set(sense, keys);
  }
  return keys;
}

/** The index of the sense that the wordings or the CUI name, or -1. The surest kind of agreement is tried first. */
export function findSense(
  senses: readonly KnownSense[],
  wordings: readonly string[],
  cui: string | undefined,
  tokens: Tokens,
): number {
  const named = wordings.map((wording) => ({ ...keysOf(wording), hash: phraseHash(tokens.read(wording)) }));
  const tests: ((sense: KnownSense, name: (typeof named)[number]) => boolean)[] = [
    (sense, { exact }) => keysOfSense(sense).exact === exact,
    (sense) => cui !== undefined && sense.cui === cui,
    (sense, { loose }) => keysOfSense(sense).loose === loose,
    ({ longForms }, { hash }) => longForms?.includes(hash) === true,
  ];
  for (const test of tests) {
    for (const name of named) {
      const index = senses.findIndex((sense) => !isPlain(sense) && test(sense, name));
      if (index >= 0) return index;
    }
  }
  return -1;
}
