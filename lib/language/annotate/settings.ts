export const LOCALES = ["US", "UK"] as const;
export type Locale = (typeof LOCALES)[number];

/** What a site decides about a short form without training. `pin` and `forbid` name a sense by its expansion. */
export type SiteRule =
  | { action: "pin"; abbreviation: string; expansion: string; cui?: string }
  | { action: "forbid"; abbreviation: string; expansion: string }
  | { action: "never-resolve"; abbreviation: string };

export interface AnnotatorSettings {
  /** Whose usage is expected: `OD` is mostly the right eye in the US and once daily in the UK. */
  locale?: Locale;
  /** The least confidence of a `resolved` mention. */
  threshold?: number;
  rules?: readonly SiteRule[];
}

export const DEFAULT_THRESHOLD = 0.85;
