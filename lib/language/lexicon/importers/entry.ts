/** One sense of one abbreviation, as a site's file gives it. */
export interface SiteEntry {
  abbreviation: string;
  expansion: string;
  cui?: string;
}

export const CUI: RegExp = /^C\d{7}$/;
