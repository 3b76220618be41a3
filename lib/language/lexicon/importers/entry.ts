/** One sense of one abbreviation, as a site's file gives it. */
export interface SiteEntry {
  abbreviation: string;
  expansion: string;
  cui?: string;
  /** Words and phrases that stand near this sense. */
  cues?: string[];
}

export type SenseColumn = Exclude<keyof SiteEntry, "cues">;

export const CUI: RegExp = /^C\d{7}$/;
