import { Parser } from "htmlparser2";
import { LIMITS } from "../../io/limits.ts";
import { MarkupText } from "./markup-text.ts";
import { isOtherLanguage, type Narrative } from "./narrative.ts";
import type { NotRead } from "./outcome.ts";

/** Elements that can stand inside a word, as in SpO<sub>2</sub>. Every other element separates words. */
const INLINE = new Set(
  `a abbr acronym b bdi bdo big cite code data dfn em font i ins kbd label mark nobr samp small span strong sub sup
  time tt u var wbr`.split(/\s+/),
);
const SAME_LINE = new Set(["img", "q", "del", "s", "strike"]);
const CELLS = new Set(["td", "th"]);
/** Text that is not shown, or that its author struck out. */
const UNREAD = new Set(["script", "style", "title", "template", "xml", "del", "s", "strike"]);
/** https://html.spec.whatwg.org/multipage/syntax.html#element-restrictions */
const DROPS_FIRST_NEWLINE = new Set(["pre", "textarea", "listing"]);

/** Reads HTML, or XHTML such as a FHIR `div`. Its text is the root element's `textContent`. */
export function readHtml(source: string, syntax: "html" | "xhtml"): Narrative | NotRead {
  const text = new MarkupText();
  const open = [{ unread: false, foreign: false }];
  let sawForeignText = false;
  let refusal: NotRead | undefined;
  let nodeCount = 0;
  let started = false;
  let dropNewline = false;

  const separateAt = (name: string): void => {
    if (!INLINE.has(name)) text.separate(CELLS.has(name) ? "\t" : SAME_LINE.has(name) ? " " : "\n");
  };
  const countNode = (): void => {
    if (open.length > LIMITS.markupDepth) refusal = "too-deep";
    else if (++nodeCount > LIMITS.markupNodes) refusal = "too-large";
    if (refusal) parser.pause();
  };
  const localName = (name: string): string => name.slice(name.indexOf(":") + 1);
  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes): void {
        const name = localName(tag);
        const parent = open[open.length - 1];
        const language = attributes["xml:lang"] ?? attributes.lang;
        open.push({
          unread: parent.unread || UNREAD.has(name),
          foreign: language === undefined ? parent.foreign : isOtherLanguage(language),
        });
        separateAt(name);
        started ||= name !== "html";
        dropNewline = syntax === "html" && DROPS_FIRST_NEWLINE.has(name);
        countNode();
      },
      onclosetag(tag): void {
        if (open.length > 1) open.pop();
        dropNewline = false;
        separateAt(localName(tag));
      },
      ontext(data): void {
        countNode();
        // A DOM has no white space outside an XML root, or before an HTML document's first content.
        if (syntax === "xhtml" && open.length === 1 && data.trim() === "") return;
        let kept = started || syntax === "xhtml" ? data : data.replace(/^[ \t\n\f]+/, "");
        if (dropNewline && kept.startsWith("\n")) kept = kept.slice(1);
        dropNewline = false;
        if (kept === "") return;
        started = true;
        const { unread, foreign } = open[open.length - 1];
        if (foreign) sawForeignText ||= kept.trim() !== "";
        if (unread || foreign) text.skip(kept);
        else text.add(kept);
      },
    },
    // Not `xmlMode`: real XHTML holds HTML's entities, such as &nbsp;.
    { recognizeSelfClosing: syntax === "xhtml", recognizeCDATA: syntax === "xhtml" },
  );
  text.begin();
  // HTML and XML parsers both turn every line end into a line feed.
  parser.end(source.replace(/\r\n?/g, "\n"));
  if (refusal) return refusal;
  const narrative = text.finish();
  return typeof narrative !== "string" && narrative.passages.length === 0 && sawForeignText
    ? "other-language"
    : narrative;
}
