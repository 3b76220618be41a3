/** FHIR offsets count Unicode code points. JavaScript counts UTF-16 units, two for an emoji. */

const SURROGATE_PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Where each character of two units starts. */
function pairStarts(text: string): number[] {
  const starts: number[] = [];
  while (SURROGATE_PAIRS.test(text)) starts.push(SURROGATE_PAIRS.lastIndex - 2);
  return starts;
}

/** A binary search: how many items at the start of an ordered list are below some limit. */
export function countBelow(length: number, isBelow: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (isBelow(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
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
