/** Half of the promised minute, which leaves the other half for work already under way. */
const RECHECK_MS = 30_000;

/** Gives what `look` last found, and looks again when that is half a minute old or was a failure. */
export function rechecked<T>(look: () => Promise<T>): () => Promise<T> {
  let latest: Promise<T> | undefined;
  let lookedAt = 0;
  return (): Promise<T> => {
    if (!latest || Date.now() - lookedAt >= RECHECK_MS) {
      lookedAt = Date.now();
      latest = look().catch((error: unknown) => {
        latest = undefined;
        throw error;
      });
    }
    return latest;
  };
}
