import { SaxesParser } from "saxes";
import { InputError } from "./input-error.ts";
import { inFigures, LIMITS } from "./limits.ts";
import type { XmlElement } from "./xml-element.ts";

export class XmlDepthError extends InputError {}
export class XmlSizeError extends InputError {}

/** Parses well-formed XML. Nothing is fetched, and a document that declares entities is refused. */
export function parseXml(source: string, name: string): XmlElement {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  let elementCount = 0;
  const here = (): string => `${name}, line ${parser.line}`;
  const addText = (text: string): void => void open.at(-1)?.children.push(text);
  // The parser's own messages quote the document.
  parser.on("error", () => {
    throw new InputError(`${here()}, column ${parser.column}: not well-formed XML`);
  });
  parser.on("doctype", (doctype) => {
    if (doctype.includes("<!ENTITY")) throw new InputError(`${here()}: XML that declares entities is not read`);
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", (tag) => {
    if (open.length >= LIMITS.markupDepth) {
      throw new XmlDepthError(`${here()}: elements are nested more than ${LIMITS.markupDepth} deep`);
    }
    if (++elementCount > LIMITS.markupNodes) {
      throw new XmlSizeError(`${here()}: more than the limit of ${inFigures(LIMITS.markupNodes)} elements`);
    }
    const nameStart = tag.name.indexOf(":") + 1;
    const element: XmlElement = {
      name: tag.name.slice(nameStart),
      prefix: tag.name.slice(0, nameStart),
      attributes: tag.attributes,
      children: [],
      start: source.lastIndexOf("<", parser.position - 1),
      contentStart: parser.position,
      end: parser.position,
    };
    open.at(-1)?.children.push(element);
    open.push(element);
    root ??= element;
  });
  parser.on("closetag", () => {
    (open.pop() as XmlElement).end = parser.position;
  });
  // Blank lines before the declaration are not well-formed, yet common and harmless. Offsets must still hold.
  const declaration = /^\s+<\?xml\s[^>]*>/.exec(source)?.[0];
  parser.write(declaration ? declaration.replace(/\S/g, " ") + source.slice(declaration.length) : source).close();
  return root as XmlElement;
}
