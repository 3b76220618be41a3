import { HONORIFIC, ORDINARY, PROPER_NAME } from "../../model/model.ts";
import * as Id from "../../text/token-ids.ts";
import type { Tokens } from "../../text/tokens.ts";

// What the spelling of a token's neighbours says about whether it can be an abbreviation.

const LOOK_AROUND = 6;
const LONGEST_INITIALS = 3;

/** Counts for (+1) or against (−1) text in capitals, by the nearest word on one side that tells. */
function capitalsOnSide(tokens: Tokens, flags: Uint8Array, from: number, step: number): number {
  const { kind, id } = tokens;
  for (let token = from, n = 0; n < LOOK_AROUND && kind[token] !== Id.BREAK; token += step, n++) {
    // Neither a heading in capitals nor another sentence says anything of this one.
    if (id[token] === Id.COLON || (id[token] === Id.FULL_STOP && !tokens.isGlued(token + 1))) break;
    if (tokens.lengthOf(token) < 2) continue;
    if (kind[token] === Id.UPPER && flags[id[token]] & ORDINARY) return tokens.lengthOf(token) > 3 ? 2 : 1;
    if (kind[token] <= Id.TITLE && flags[id[token]] & ORDINARY) return -1;
  }
  return 0;
}

/** The words around are written in capitals, so that the case of this one is no evidence. */
export function isAmongCapitals(tokens: Tokens, flags: Uint8Array, first: number, last: number): boolean {
  return capitalsOnSide(tokens, flags, first - 1, -1) + capitalsOnSide(tokens, flags, last + 1, 1) > 0;
}

function isName({ kind, id }: Tokens, flags: Uint8Array, token: number): boolean {
  if (kind[token] !== Id.TITLE) return id[token] === Id.NAME_MARK;
  return id[token] === Id.UNSEEN_WORD || (flags[id[token]] & PROPER_NAME) !== 0;
}

export function followsHonorific(tokens: Tokens, flags: Uint8Array, token: number): boolean {
  const hasStop = tokens.id[token - 1] === Id.FULL_STOP;
  const before = hasStop ? token - 2 : token - 1;
  if (!(flags[tokens.id[before]] & HONORIFIC)) return false;
  return tokens.kind[before] === Id.TITLE || (hasStop && tokens.slice(before) === "DR");
}

function isInitials(tokens: Tokens, flags: Uint8Array, first: number, last: number): boolean {
  const { kind, id } = tokens;
  const hasStop = id[last + 1] === Id.FULL_STOP;
  const after = hasStop ? last + 2 : last + 1;
  if (kind[after] !== Id.TITLE && id[after] !== Id.NAME_MARK) return false;
  // "the U.S. Embassy": initials take no article.
  if (first !== last) return isName(tokens, flags, after) && !/^the$/i.test(tokens.slice(first - 1));
  const [nameBefore, nameAfter] = [isName(tokens, flags, first - 1), isName(tokens, flags, after)];
  return hasStop ? nameBefore || nameAfter : nameBefore && nameAfter;
}

/**
 * `Dr. Ed`, `Mary A. Lee`, `J.R. Smith`, or a capitalised word beside a name.
 * `isUsual`: written just so, it is nearly always an abbreviation.
 */
export function isPartOfName(
  tokens: Tokens,
  flags: Uint8Array,
  first: number,
  last: number,
  isUsual: boolean,
): boolean {
  const { kind, id } = tokens;
  if (kind[first] === Id.UPPER) {
    if (followsHonorific(tokens, flags, first)) return tokens.end[last] - tokens.start[first] <= LONGEST_INITIALS;
    return tokens.lengthOf(first) === 1 && isInitials(tokens, flags, first, last);
  }
  if (kind[first] !== Id.TITLE) return false;
  // "Seen by Dr. Pt says" ends a sentence with the honorific.
  if (followsHonorific(tokens, flags, first))
    return !isUsual || id[first - 1] !== Id.FULL_STOP || isName(tokens, flags, first);
  if (first !== last) return false;
  if (isName(tokens, flags, first)) return kind[first - 1] === Id.TITLE || kind[last + 1] === Id.TITLE;
  if (isUsual) return false;
  const opensCapitalisedPair = kind[first - 1] === Id.LOWER && kind[last + 1] === Id.TITLE;
  return opensCapitalisedPair || isName(tokens, flags, first - 1) || isName(tokens, flags, last + 1);
}

const POSTAL_CODE =
  /(?:(?<=[a-z],? )[A-Z]{2},? {1,2}\d{5}\b|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|(?<=\b[A-Z]{1,2}\d[A-Z\d]? \d)[A-Z]{2}\b)/y;

/** A state before its ZIP code, or either half of a British postcode. */
export function isInPostalCode(tokens: Tokens, token: number): boolean {
  if (tokens.kind[token] !== Id.UPPER || tokens.lengthOf(token) > 2) return false;
  const next = tokens.id[token + 1] === Id.COMMA ? token + 2 : token + 1;
  if (tokens.kind[next] !== Id.NUMBER && tokens.kind[token - 1] !== Id.NUMBER) return false;
  POSTAL_CODE.lastIndex = tokens.start[token];
  return (
    POSTAL_CODE.test(tokens.text) &&
    (tokens.kind[next] !== Id.NUMBER ||
      tokens.isGlued(next) ||
      tokens.kind[token - 1] === Id.TITLE ||
      tokens.kind[token - 2] === Id.TITLE ||
      tokens.isGlued(token))
  );
}

/** The `s` of `patient's` or the `t` of `don't`, and the `O` of `O'Brien`. */
export function isPartOfWord(tokens: Tokens, token: number): boolean {
  const { id, kind } = tokens;
  if (id[token - 1] === Id.APOSTROPHE && tokens.isGlued(token) && tokens.isGlued(token - 1)) {
    return kind[token - 2] <= Id.NUMBER;
  }
  if (id[token - 1] === Id.OPEN_BRACKET && id[token + 1] === Id.CLOSE_BRACKET && tokens.isGlued(token - 1)) {
    return kind[token - 2] <= Id.MIXED && tokens.lengthOf(token) === 1;
  }
  return id[token + 1] === Id.APOSTROPHE && tokens.lengthOf(token) === 1 && kind[token + 2] === Id.TITLE;
}
