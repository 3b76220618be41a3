/** Half of the promised minute, which leaves the other half for work already under way. */
const RECHECK_MS = 30_000;

/**
 * Gives what `look` last found, and looks again when that is half a minute old. When a look fails, `onFailure` is told
 * and the last finding goes on serving. With no finding yet the caller fails, and the next call looks again: a function
 * that went on without the site's model, rules or corrections would overwrite their annotations.
 */
export function rechecked<T extends object>(
  look: (last: T | undefined) => Promise<T>,
  onFailure: (error: unknown) => void,
): () => Promise<T> {
  let last: T | undefined;
  let latest: Promise<T> | undefined;
  let lookedAt = 0;
  return (): Promise<T> => {
    if (latest && Date.now() - lookedAt < RECHECK_MS) return latest;
    lookedAt = Date.now();
    latest = look(last).then(
      (found) => (last = found),
      (error: unknown) => {
        onFailure(error);
        if (last) return last;
        latest = undefined;
        throw error;
      },
    );
    return latest;
  };
}
