/** The whole words on each side of a span, within `reach` characters and on the span's own line. */
export function wordsAround(
  text: string,
  { start, end }: { start: number; end: number },
  reach: number,
): [before: string, after: string] {
  const before = text.slice(Math.max(0, start - reach), start);
  const after = text.slice(end, end + reach);
  return [
    (start > reach ? before.replace(/^\S*/, "") : before).replace(/^.*[\r\n]/s, ""),
    (end + reach < text.length ? after.replace(/\S*$/, "") : after).replace(/[\r\n].*$/s, ""),
  ];
}
