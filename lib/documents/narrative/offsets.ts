/** FHIR offsets count Unicode code points. JavaScript counts UTF-16 units, two for an emoji. */

import { countBelow } from "../../language/text/count-below.ts";

const SURROGATE_PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Where each character of two units starts. */
function pairStarts(text: string): number[] {
  const starts: number[] = [];
  while (SURROGATE_PAIRS.test(text)) starts.push(SURROGATE_PAIRS.lastIndex - 2);
  return starts;
}

/** Converts UTF-16 offsets in a text to code points. */
export function codePointCounter(text: string): (units: number) => number {
  const starts = pairStarts(text);
  return (units) => units - countBelow(starts.length, (at) => starts[at] < units);
}

/** Converts code point offsets in a text to UTF-16 units. */
export function unitCounter(text: string): (codePoints: number) => number {
  const starts = pairStarts(text).map((start, index) => start - index);
  return (codePoints) => codePoints + countBelow(starts.length, (at) => starts[at] < codePoints);
}
