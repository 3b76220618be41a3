/** What a site decides about a short form without training. `pin` and `forbid` name a sense by its expansion. */
export type SiteRule =
  | { action: "pin"; abbreviation: string; expansion: string; cui?: string }
  | { action: "forbid"; abbreviation: string; expansion: string }
  | { action: "never-resolve" | "not-an-abbreviation"; abbreviation: string };
