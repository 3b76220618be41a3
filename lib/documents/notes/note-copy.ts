// The reading copy of a whole narrative or note, which adds the headings that its passages stand under.
import { html } from "../../io/markup.ts";
import { type CopyFormat, type Glossed, readingCopy, showable } from "../../language/views/reading-copy.ts";

export interface CopiedPassage {
  text: string;
  section?: string;
  mentions: readonly Glossed[];
}

/** Opens a page of copies. It needs no network and runs no script. HTML needs no closing tags after them. */
export const COPY_PAGE_START = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Reading copy</title>
<style>
:root { color-scheme: light dark; }
body { margin: 2rem auto; max-width: 48rem; padding: 0 1rem; font: 1rem/1.6 system-ui, sans-serif; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; font-size: 1.1rem; }
h3 { margin-bottom: 0; font-size: 1rem; }
.gloss { font-style: italic; }
mark { background: light-dark(#ffefb0, #5c4a00); color: inherit; }
</style>
`;

export const copyHeading = (title: string): string => showable(html`<h2>${title}</h2>\n`.source);

/** A heading such as "Family history" changes what its passage says, so it goes with the text. */
export function copyOfPassages(passages: readonly CopiedPassage[], format: CopyFormat): string {
  const copies = passages.map(({ text, section, mentions }, n) => {
    const copy = readingCopy(text, mentions, format);
    if (!section || section === passages[n - 1]?.section) return copy;
    return `${format === "html" ? showable(html`<h3>${section}</h3>`.source) : section}\n${copy}`;
  });
  return copies.join(format === "html" ? "\n" : "\n\n");
}
