/** What a walk over the site's notes has met. */
export interface Coverage {
  /** The paths that were given. None stands for the samples. */
  source: string[];
  /** The notes of which any text was read. */
  notes: number;
  /** The files, lines and narratives that were left out, and the causes of the first. */
  unread: number;
  causes: string[];
}
