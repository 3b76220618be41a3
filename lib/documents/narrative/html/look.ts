import type { Boundary } from "../markup-text.ts";
import { isOtherLanguage } from "../narrative.ts";
import { type SymbolFont, symbolFontNamed } from "../symbol-fonts.ts";
import type { Style, StyledElement } from "./styles.ts";

/** How an element's text appears to a reader. */
export interface Look extends StyledElement {
  /** What sets it apart from its neighbours. Absent where it can stand inside a word. */
  boundary?: Boundary;
  /** Not shown or struck out, with all that it holds. */
  isUnread?: boolean;
  /** Not shown, although what it holds may be. */
  isInvisible?: boolean;
  hasNoSize?: boolean;
  isForeign?: boolean;
  isRaised?: boolean;
  /** A flex box or grid, whose children are blocks. */
  laysOut?: boolean;
  font?: SymbolFont;
}

export type Attributes = Record<string, string | undefined>;

/** Elements that can stand inside a word, as in SpO<sub>2</sub>. Every other element separates words. */
const INLINE = new Set(
  `a abbr acronym b bdi bdo big cite code data dfn em font i ins kbd label mark nobr samp small span strong sub sup
  time tt u var wbr`.split(/\s+/),
);
const SAME_LINE = new Set(["img", "q", "del", "s", "strike"]);
/** Text that is not shown, or that its author struck out. */
const UNREAD = new Set(["script", "style", "title", "template", "xml", "datalist", "del", "s", "strike"]);
const ZERO = /^0(?:\.0*)?[a-z%]*$/;

function boundaryOf(name: string, { display, float, position }: Style, parent: Look): Boundary | undefined {
  if (name === "td" || name === "th" || display === "table-cell") return "\t";
  if (!INLINE.has(name)) return SAME_LINE.has(name) || (display === "inline" && name !== "br") ? " " : "\n";
  if (display && /^(?:block|flex|grid|list-item|table|flow-root)/.test(display)) return "\n";
  if (parent.laysOut || /left|right/.test(float ?? "") || /absolute|fixed/.test(position ?? "")) return "\t";
  return display?.startsWith("inline-") ? " " : undefined;
}

function isUnread({ names }: StyledElement, attributes: Attributes, style: Style): boolean {
  const isHidden = style.display ? style.display === "none" : attributes.hidden !== undefined;
  return (
    isHidden ||
    UNREAD.has(names[0]) ||
    // https://hl7.org/fhir/R4/narrative.html#css
    names.includes(".strikethrough") ||
    `${style["text-decoration"]} ${style["text-decoration-line"]}`.includes("line-through") ||
    style["mso-hide"] === "all" ||
    ZERO.test(style.opacity ?? "")
  );
}

export function namesOf(tag: string, { class: classes, id }: Attributes): string[] {
  const names = [tag];
  for (const name of classes ? new Set(classes.toLowerCase().match(/\S+/g)) : []) names.push(`.${name}`);
  if (id) names.push(`#${id.toLowerCase()}`);
  return names;
}

export function lookOf(names: string[], attributes: Attributes, style: Style, parent: Look): Look {
  const language = attributes["xml:lang"] ?? attributes.lang;
  // In the shorthand, the families follow the size.
  const family = style["font-family"] ?? style.font?.replace(/^.*\d(?:p[tx]|r?em|%)\S*\s/, "") ?? attributes.face;
  const { visibility, "font-size": size, "vertical-align": alignment } = style;
  const boundary = boundaryOf(names[0], style, parent);
  return {
    names,
    parent,
    boundary,
    isUnread: parent.isUnread || isUnread({ names }, attributes, style),
    isInvisible: visibility ? /hidden|collapse/.test(visibility) : parent.isInvisible,
    hasNoSize: size ? ZERO.test(size) : parent.hasNoSize,
    isForeign: language === undefined ? parent.isForeign : isOtherLanguage(language),
    isRaised: boundary !== "\n" && (parent.isRaised || names[0] === "sup" || alignment === "super"),
    laysOut: /flex|grid/.test(style.display ?? ""),
    font: family === undefined || family === "inherit" ? parent.font : symbolFontNamed(family),
  };
}
