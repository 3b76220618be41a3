import { Parser } from "htmlparser2";
import { LIMITS } from "../../../io/limits.ts";
import { once } from "../../../io/once.ts";
import { MarkupText } from "../markup-text.ts";
import type { Narrative } from "../narrative.ts";
import type { Refusal } from "../outcome.ts";
import { drawnIn } from "../symbol-fonts.ts";
import { type Look, lookOf, namesOf } from "./look.ts";

/** https://html.spec.whatwg.org/multipage/syntax.html#element-restrictions */
const DROPS_FIRST_NEWLINE = new Set(["pre", "textarea", "listing"]);

const css = once(() => import("./styles.ts"));

/** Reads HTML, or XHTML such as a FHIR `div`. Its text is the root element's `textContent`. */
export async function readHtml(source: string, syntax: "html" | "xhtml"): Promise<Narrative | Refusal> {
  const styles = /<style|\sstyle\s*=/i.test(source) ? new (await css()).Styles() : undefined;
  const text = new MarkupText();
  let look: Look = { names: [] };
  let depth = 0;
  let sheet: string | undefined;
  let sawForeignText = false;
  let refusal: Refusal | undefined;
  let nodeCount = 0;
  let started = false;
  let dropNewline = false;

  const countNode = (): void => {
    if (depth >= LIMITS.markupDepth) refusal = "too-deep";
    else if (++nodeCount > LIMITS.markupNodes) refusal = "past markupNodes";
    else if (styles?.isPastLimit) refusal = "past styleMatches";
    if (refusal) parser.pause();
  };
  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes): void {
        const name = tag.slice(tag.indexOf(":") + 1);
        const names = namesOf(name, attributes);
        look = lookOf(names, attributes, styles?.styleOf({ names, parent: look }, attributes.style) ?? {}, look);
        depth++;
        if (look.boundary) text.separate(look.boundary);
        if (name === "style" && /^$|screen|all/i.test(attributes.media ?? "")) sheet = "";
        started ||= name !== "html";
        dropNewline = syntax === "html" && DROPS_FIRST_NEWLINE.has(name);
        countNode();
      },
      onclosetag(): void {
        if (sheet) styles?.addSheet(sheet);
        sheet = undefined;
        dropNewline = false;
        if (look.boundary) text.separate(look.boundary);
        look = look.parent ?? look;
        depth = Math.max(0, depth - 1);
      },
      ontext(data): void {
        countNode();
        // A DOM has no white space outside an XML root, or before an HTML document's first content.
        if (syntax === "xhtml" && depth === 0 && data.trim() === "") return;
        let kept = started || syntax === "xhtml" ? data : data.replace(/^[ \t\n\f]+/, "");
        if (dropNewline && kept.startsWith("\n")) kept = kept.slice(1);
        dropNewline = false;
        if (kept === "") return;
        started = true;
        if (sheet !== undefined) sheet += kept;
        const { isUnread, isInvisible, hasNoSize, isForeign, isRaised, font } = look;
        if (isForeign) sawForeignText ||= kept.trim() !== "";
        if (isUnread || isInvisible || hasNoSize || isForeign) text.skip(kept);
        else text.add({ text: kept, drawn: drawnIn(font, kept), isRaised });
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
