import type { Abbreviation } from "../annotate/abbreviation.ts";

/** The text with each resolved expansion in brackets after its abbreviation: "98% on RA [room air]". */
export function expandText(text: string, abbreviations: readonly Abbreviation[]): string {
  let expanded = "";
  let at = 0;
  for (const { end, status, expansion } of abbreviations) {
    if (status !== "resolved") continue;
    expanded += `${text.slice(at, end)} [${expansion}]`;
    at = end;
  }
  return expanded + text.slice(at);
}
