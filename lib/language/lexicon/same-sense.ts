// The one place that says whether two wordings name one sense.
import { phraseHash } from "../text/phrases.ts";
import { remembering } from "../text/remembering.ts";
import type { Tokens } from "../text/tokens.ts";
import { PLAIN_WORD } from "./lexicon.ts";
import { keyOfStems, wordingStems } from "./wording.ts";

export interface KnownSense {
  expansion: string;
  cui?: string;
  /** The phrase hashes of its other wordings. */
  longForms?: number[];
}

/** Says whether an answer is right. No answer is wrong. */
export type Acceptor = (answer: string | undefined) => boolean;

/** Endings that turn one word into a near relative: "embolus" and "embolism", "therapy" and "therapies". */
const DERIVATION = /(?<=\p{L}{5})(?:ically|ical|ism|ing|ion|ive|al|ed|ic|us|um|a|e|i|y)s?(?!\p{L})/gu;

/** Word order is harmless ("lung cancer", "cancer of the lung"), except in a rate, a range or among numbers. */
function inAnyOrder(stems: readonly string[]): string {
  const isOrdered =
    stems.some((stem) => /^(?:per|to|over)$/.test(stem)) || stems.filter((stem) => /^\d/.test(stem)).length > 1;
  return (isOrdered ? stems : stems.toSorted()).join(" ");
}

/** What a wording is known by, from the strictest key to the loosest. */
class Keys {
  readonly stems: readonly string[];
  readonly exact: string;
  readonly #wording: string;
  #reordered: string | undefined;
  #related: string | undefined;

  constructor(wording: string) {
    this.#wording = wording;
    this.stems = wording === PLAIN_WORD ? [wording] : wordingStems(wording);
    this.exact = keyOfStems(this.stems);
  }

  get reordered(): string {
    this.#reordered ??= inAnyOrder(this.stems);
    return this.#reordered;
  }

  get related(): string {
    if (this.#wording === PLAIN_WORD) return this.exact;
    this.#related ??= inAnyOrder(wordingStems(this.#wording.toLowerCase().replace(DERIVATION, "")));
    return this.#related;
  }
}

export const keysOf: (wording: string) => Keys = remembering((wording) => new Keys(wording));

/** The strict test that published figures use: the same words, in any harmless order. */
export function acceptorOf(wordings: readonly string[]): Acceptor {
  const accepted = new Set(wordings.map(keysOf).flatMap(({ exact, reordered }) => [exact, reordered]));
  return (answer) =>
    answer !== undefined && (accepted.has(keysOf(answer).exact) || accepted.has(keysOf(answer).reordered));
}

/**
 * The index of the sense that the wordings or the CUI name, or -1. The surest kind of agreement is tried first.
 * With `tokens` of the senses' model, their other wordings count too.
 */
export function findSense(
  senses: readonly KnownSense[],
  wordings: readonly string[],
  cui?: string,
  tokens?: Tokens,
): number {
  // Most questions have this answer, and get it without the tests being set up.
  const same = senses.findIndex(({ expansion }) => expansion === wordings[0]);
  if (same >= 0) return same;
  const sharing = (key: "exact" | "reordered" | "related") => (sense: KnownSense, wording: string) =>
    keysOf(sense.expansion)[key] === keysOf(wording)[key];
  const tests: ((sense: KnownSense, wording: string) => boolean | undefined)[] = [
    sharing("exact"),
    (sense) => cui !== undefined && sense.cui === cui,
    sharing("reordered"),
    sharing("related"),
    ({ longForms }, wording) => tokens && longForms?.includes(phraseHash(tokens.read(wording))),
  ];
  for (const test of tests) {
    for (const wording of wordings) {
      const index = senses.findIndex((sense) => test(sense, wording));
      if (index >= 0) return index;
    }
  }
  return -1;
}
