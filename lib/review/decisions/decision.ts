/** `add` is a row of the site's lexicon. The others are its rules. */
export const ACTIONS = ["pin", "add", "forbid", "not-an-abbreviation", "never-resolve"] as const;

/** What a site has settled about a short form, for all its notes. */
export interface Decision {
  action: (typeof ACTIONS)[number];
  abbreviation: string;
  expansion?: string;
  cui?: string;
  /** Words that stand near an added meaning, parted by semicolons. */
  cues?: string;
  /** When it was made on the page. A row that was typed into the file may have none. */
  date?: string;
}

export function inWords({ action, abbreviation, expansion, cues }: Decision): string {
  switch (action) {
    case "pin":
      return `${abbreviation} always means “${expansion}”`;
    case "add":
      return `${abbreviation} can also mean “${expansion}”${cues ? `, near: ${cues}` : ""}`;
    case "forbid":
      return `${abbreviation} never means “${expansion}”`;
    case "not-an-abbreviation":
      return `${abbreviation} is not an abbreviation`;
    case "never-resolve":
      return `${abbreviation} is never resolved`;
  }
}
