// What the spelling of a span and its neighbours says about whether it is an abbreviation.
// Each sign is only evidence: the decision weighs it.
import { HONORIFIC, LABEL, ORDINARY, PROPER_NAME } from "../../model/model.ts";
import * as Id from "../../text/token-ids.ts";
import type { Tokens } from "../../text/tokens.ts";

/** In the order of their bits. */
export const SIGNS = [
  /** `Dr. Ed` */
  "afterHonorific",
  /** `Mary A. Lee`, `Dr Lee MD` */
  "afterName",
  "beforeName",
  /** `J. Smith`, `J.R. SMITH` */
  "likeInitials",
  /** `Med Rec` */
  "inCapitalisedPair",
  /** `Al Smith`, `seen by Ed Park` */
  "likeFullName",
  "postalCode",
  /** `CD117`: digits follow that are not this form's usual value. */
  "runsOn",
  /** `H5N1`, `B.PT.RA.7A02` */
  "inCode",
  /** `SP-24-01877`, `AGN 55210` */
  "nearLongNumber",
  /** `@PMH@`, `__BP__` */
  "fenced",
] as const;

const bit = (sign: (typeof SIGNS)[number]): number => 1 << SIGNS.indexOf(sign);
const AFTER_HONORIFIC = bit("afterHonorific");
const AFTER_NAME = bit("afterName");
const BEFORE_NAME = bit("beforeName");
const LIKE_INITIALS = bit("likeInitials");
const IN_CAPITALISED_PAIR = bit("inCapitalisedPair");
const LIKE_FULL_NAME = bit("likeFullName");
const POSTAL_CODE = bit("postalCode");
export const RUNS_ON: number = bit("runsOn");
const IN_CODE: number = bit("inCode");
const NEAR_LONG_NUMBER = bit("nearLongNumber");
const FENCED = bit("fenced");

const LOOK_AROUND = 6;
/** So many runs of letters and digits, with nothing between them, look like an identifier. */
const LONG_CHAIN = 4;
const FENCES = new Set(["@", "_", "\\", "$"].map((mark) => mark.charCodeAt(0)));

/** Counts for (+1) or against (−1) text in capitals, by the nearest word on one side that tells. */
function capitalsOnSide(tokens: Tokens, flags: Uint8Array, from: number, step: number): number {
  const { kind, id } = tokens;
  for (let token = from, n = 0; n < LOOK_AROUND && kind[token] !== Id.BREAK; token += step, n++) {
    // Neither a heading in capitals nor another sentence says anything of this one.
    if (id[token] === Id.COLON || (id[token] === Id.FULL_STOP && !tokens.isGlued(token + 1))) break;
    if (tokens.lengthOf(token) < 2) continue;
    if (kind[token] === Id.UPPER && flags[id[token]] & ORDINARY) return tokens.lengthOf(token) > 3 ? 2 : 1;
    if (kind[token] <= Id.TITLE && flags[id[token]] & ORDINARY) return -2;
  }
  return 0;
}

/** The words around are written in capitals, so that the case of this one is no evidence. */
export function isAmongCapitals(tokens: Tokens, flags: Uint8Array, first: number, last: number): boolean {
  return capitalsOnSide(tokens, flags, first - 1, -1) + capitalsOnSide(tokens, flags, last + 1, 1) > 0;
}

function isName(tokens: Tokens, flags: Uint8Array, token: number): boolean {
  const id = tokens.id[token];
  const kind = tokens.kind[token];
  if (kind !== Id.TITLE && kind !== Id.UPPER) return id === Id.NAME_MARK;
  const isNameLike = id === Id.UNSEEN_WORD || (flags[id] & PROPER_NAME) !== 0;
  return isNameLike && tokens.lengthOf(token) > (kind === Id.UPPER ? 4 : 2) && !(flags[id] & LABEL);
}

function nameSigns(tokens: Tokens, flags: Uint8Array, first: number, last: number, isOftenWord: boolean): number {
  const { kind, id } = tokens;
  const before = id[first - 1] === Id.FULL_STOP ? first - 2 : first - 1;
  const hasStop = id[last + 1] === Id.FULL_STOP;
  let signs = 0;
  // `MS` and `MR` in capitals are seldom titles.
  if (flags[id[before]] & HONORIFIC && (kind[before] !== Id.UPPER || tokens.text[tokens.start[before]] !== "M"))
    signs |= AFTER_HONORIFIC;
  if (kind[first] !== Id.UPPER && kind[first] !== Id.TITLE) return signs;
  if (isName(tokens, flags, first - 1)) signs |= AFTER_NAME;
  if (isName(tokens, flags, last + 1)) signs |= BEFORE_NAME;
  if (hasStop && tokens.lengthOf(last) === 1 && isName(tokens, flags, last + 2)) signs |= LIKE_INITIALS;
  if (kind[first] !== Id.TITLE || (kind[first - 1] !== Id.TITLE && kind[last + 1] !== Id.TITLE)) return signs;
  const opensPair = kind[first - 1] === Id.LOWER && kind[last + 1] === Id.TITLE;
  const isNameLike = first === last && (flags[id[first]] & PROPER_NAME || (opensPair && isOftenWord));
  signs |= isNameLike ? LIKE_FULL_NAME : IN_CAPITALISED_PAIR;
  return signs;
}

const POSTAL_CODES =
  /(?<=[A-Z][a-z]+,? )[A-Z]{2},? {1,2}\d{5}\b|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|(?<=\b[A-Z]{1,2}\d[A-Z\d]? \d)[A-Z]{2}\b/y;

/** A state before its ZIP code, or either half of a British postcode. */
function isInPostalCode(tokens: Tokens, token: number): boolean {
  const { id, kind } = tokens;
  if (kind[token] !== Id.UPPER || tokens.lengthOf(token) > 2) return false;
  const next = id[token + 1] === Id.COMMA ? token + 2 : token + 1;
  const touchesDigit =
    (kind[next] === Id.NUMBER && tokens.isGlued(next)) || (kind[token - 1] === Id.NUMBER && tokens.isGlued(token));
  if (!touchesDigit && id[next] !== Id.MANY_DIGITS) return false;
  POSTAL_CODES.lastIndex = tokens.start[token];
  return POSTAL_CODES.test(tokens.text);
}

/** How many runs of letters or digits are chained to a token on one side, directly or by a full stop. */
function chained(tokens: Tokens, from: number, step: number): number {
  const { id, kind } = tokens;
  const side = step < 0 ? 0 : 1;
  let count = 0;
  for (let token = from; count < LONG_CHAIN && tokens.isGlued(token + side); count++) {
    token += step;
    if (id[token] === Id.FULL_STOP && tokens.isGlued(token + side)) token += step;
    if (kind[token] > Id.NUMBER) break;
  }
  return count;
}

function codeSigns(tokens: Tokens, first: number, last: number, valueDigits: number): number {
  const { id, kind } = tokens;
  const before = chained(tokens, first, -1);
  const after = chained(tokens, last, 1);
  let signs = before + after >= LONG_CHAIN || (last > first && id[last] === Id.MANY_DIGITS) ? IN_CODE : 0;
  // In `H5N1` the letter after the digit belongs to the code; in `x3wks` and `2x3cm` it is a unit.
  if (before >= 2 && kind[first] === Id.UPPER && kind[first - 2] === Id.UPPER && tokens.lengthOf(first) === 1)
    signs |= IN_CODE;
  if (after > 0 && kind[last + 1] === Id.NUMBER) {
    const isMeasured = id[last + 1] === Id.DECIMAL || id[last + 2] === Id.PERCENT;
    const isValue = tokens.lengthOf(last + 1) >= valueDigits && id[last + 1] !== Id.MANY_DIGITS;
    if (!isMeasured && !isValue && !(before > 0 && kind[first] === Id.LOWER)) signs |= RUNS_ON;
  }
  const next = id[last + 1] === Id.HYPHEN ? last + 2 : last + 1;
  const isLong = id[next] === Id.MANY_DIGITS || (id[next + 1] === Id.HYPHEN && id[next + 2] === Id.MANY_DIGITS);
  if (isLong && kind[first] === Id.UPPER && kind[next] === Id.NUMBER) signs |= NEAR_LONG_NUMBER;
  if (tokens.isGlued(first) && kind[first - 1] === Id.MARK && FENCES.has(id[first - 1]) && FENCES.has(id[last + 1]))
    signs |= FENCED;
  return signs;
}

/** The bits of the signs that a span shows. `valueDigits` is the fewest digits of a value that may be glued to it. */
export function signsOf(
  tokens: Tokens,
  flags: Uint8Array,
  first: number,
  last: number,
  valueDigits = Infinity,
  isOftenWord = true,
): number {
  const postal = isInPostalCode(tokens, first) ? POSTAL_CODE : 0;
  return nameSigns(tokens, flags, first, last, isOftenWord) | codeSigns(tokens, first, last, valueDigits) | postal;
}

/** The `s` of `patient's` or the `t` of `don't`, and the `O` of `O'Brien`: no span of its own. */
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

const isLetter = (tokens: Tokens, token: number): boolean =>
  tokens.kind[token] <= Id.MIXED && tokens.lengthOf(token) === 1;

/** The token and the next letter are joined by a dot, as all those of `P.O.W.H` are. */
export const opensDottedPair = (tokens: Tokens, left: number): boolean =>
  tokens.id[left + 1] === Id.FULL_STOP &&
  isLetter(tokens, left) &&
  isLetter(tokens, left + 2) &&
  tokens.end[left] + 1 === tokens.start[left + 2];
