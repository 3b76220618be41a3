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
