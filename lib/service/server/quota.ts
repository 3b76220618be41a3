// The RateLimit header, as Medplum sends it: https://www.medplum.com/docs/rate-limits

/** A backfill leaves this share of a quota to live notes. */
const RESERVE = 0.2;

interface Allowance {
  policy: string;
  remaining: number;
  resetSeconds: number;
}

/** Reads `"requests";r=59999;t=60, "fhirInteractions";r=49894;t=60`. */
function allowancesIn(headers: Headers): Allowance[] {
  return (headers.get("ratelimit") ?? "").split(",").flatMap((item) => {
    const [remaining, resetSeconds] = [/;\s*r=(\d+)/, /;\s*t=(\d+)/].map((part) => Number(part.exec(item)?.[1]));
    return resetSeconds >= 0 ? [{ policy: item.split(";")[0].trim(), remaining: remaining || 0, resetSeconds }] : [];
  });
}

/** When the quota that has the least left starts afresh. */
export function secondsUntilReset(headers: Headers): number | undefined {
  return allowancesIn(headers).sort((a, b) => a.remaining - b.remaining)[0]?.resetSeconds;
}

/** What a server's replies have said of its quotas. */
export class Quota {
  /** The header does not state a quota's size, so the most that was ever left stands for it. */
  readonly #sizes = new Map<string, number>();
  #waitSeconds = 0;

  observe(headers: Headers): void {
    this.#waitSeconds = 0;
    for (const { policy, remaining, resetSeconds } of allowancesIn(headers)) {
      const size = Math.max(remaining, this.#sizes.get(policy) ?? 0);
      this.#sizes.set(policy, size);
      if (remaining < RESERVE * size) this.#waitSeconds = Math.max(this.#waitSeconds, resetSeconds);
    }
  }

  /** How long work that can wait should do so. The wait is given once. */
  takeWait(): number {
    const seconds = this.#waitSeconds;
    this.#waitSeconds = 0;
    return seconds;
  }
}
