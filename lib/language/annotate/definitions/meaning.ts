import { conceptOf } from "../../lexicon/concepts.ts";
import { findSense, type KnownSense, keysOf } from "../../lexicon/same-sense.ts";
import { shortFormKey, singularOf } from "../../lexicon/short-form.ts";
import { type Model, ORDINARY, PROPER_NAME } from "../../model/model.ts";
import { ABSENT, hashText, lookUp } from "../../text/int-table.ts";
import { LOWER, MIXED } from "../../text/token-ids.ts";
import { MARGIN, type Tokens } from "../../text/tokens.ts";
import type { Definition } from "./find.ts";

/** What is known of a long form beside its short form, in whichever note they stand. */
export interface Wording {
  /** The listed sense that it names, or ABSENT. */
  sense: number;
  cui: string | undefined;
  /** The corpus abbreviates this phrase so too. */
  isUsual: boolean;
  /** Of its words, the shares that are capitalised and that look like a person's name. */
  capitalised: number;
  names: number;
}

/** A definition in one note. */
export interface DefinedMeaning extends Omit<Definition, "shortForm" | "end">, Wording {
  /** The candidate that stands for it. */
  candidate: number;
  /** How well the best other sense fits the place of the definition. */
  rivalFit: number;
}

export const definitionHash = (shortForm: string, wording: string): number =>
  hashText(`${shortFormKey(singularOf(shortForm))} ${wording}`);

/** "left anterior descending" for "left anterior descending artery": one wording has all the words of the other. */
function findWider(senses: readonly KnownSense[], longForm: string): number {
  const stems = keysOf(longForm).stems;
  return senses.findIndex(({ expansion }) => {
    const [fewer, more] = [stems, keysOf(expansion).stems].sort((a, b) => a.length - b.length);
    return fewer.length > 1 && fewer.every((stem) => more.includes(stem));
  });
}

export function wordingOf(
  { concepts, usualDefinitions, wordFlags }: Model,
  senses: readonly KnownSense[],
  { shortForm, longForm }: Definition,
  scratch: Tokens,
): Wording {
  const key = keysOf(longForm).exact;
  const same = findSense(senses, [longForm], undefined, scratch);
  const { id, kind, limit } = scratch.read(longForm);
  let [words, capitalised, names] = [0, 0, 0];
  for (let token = MARGIN; token < limit; token++) {
    if (kind[token] > MIXED) continue;
    words++;
    capitalised += Number(kind[token] !== LOWER);
    names += Number(kind[token] !== LOWER && (wordFlags[id[token]] & (ORDINARY | PROPER_NAME)) !== ORDINARY);
  }
  const isExact = same !== ABSENT && keysOf(senses[same].expansion).exact === key;
  return {
    sense: same === ABSENT ? findWider(senses, longForm) : same,
    cui: isExact ? senses[same].cui : (conceptOf(concepts, key) ?? senses[same]?.cui),
    isUsual: usualDefinitions !== undefined && lookUp(usualDefinitions, definitionHash(shortForm, key)) !== ABSENT,
    capitalised: capitalised / (words || 1),
    names: names / (words || 1),
  };
}
