/** Notes bring new words without end. The bound keeps memory flat. */
const MOST_REMEMBERED = 50_000;

/** For keeping, since a piece of a note would keep the whole note in memory. */
export const ownCopy = (text: string): string => ` ${text}`.slice(1);

/** `work`, done once for each text for as long as there is room. */
export function remembering<Result extends NonNullable<unknown> | null>(
  work: (text: string) => Result,
): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    let result = results.get(text);
    if (result === undefined) {
      const own = ownCopy(text);
      result = work(own);
      if (results.size === MOST_REMEMBERED) results.clear();
      results.set(own, result);
    }
    return result;
  };
}
