import { InputError } from "../../io/input-error.ts";
import type { SiteRule } from "../lexicon/site-rule.ts";

export type { SiteRule };

const LOCALES = ["US", "UK"] as const;
export type Locale = (typeof LOCALES)[number];

export interface AnnotatorSettings {
  /** Whose usage is expected: `OD` is mostly the right eye in the US and once daily in the UK. */
  locale?: Locale;
  /** The least confidence of a `resolved` mention. */
  threshold?: number;
  rules?: readonly SiteRule[];
}

export const DEFAULT_THRESHOLD = 0.85;

/** Takes `us`, `en-GB` and the like too. `name` is what the user called the setting. */
export function localeOf(given: string | undefined, name: string): Locale | undefined {
  if (given === undefined) return undefined;
  const country = String(given)
    .toUpperCase()
    .replace(/^EN[-_]/, "")
    .replace("GB", "UK");
  const locale = LOCALES.find((known) => known === country);
  if (!locale) throw new InputError(`${name}: use ${LOCALES.join(" or ")}`);
  return locale;
}

export function thresholdOf(given: number | string | undefined, name: string): number | undefined {
  if (given === undefined) return undefined;
  const threshold = String(given).trim() === "" ? Number.NaN : Number(given);
  if (!(threshold >= 0 && threshold <= 1)) throw new InputError(`${name}: use a number from 0 to 1`);
  return threshold;
}
