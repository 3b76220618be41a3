// Apart from the parser, which a start need not load.

export interface XmlElement {
  /** Without its prefix. */
  name: string;
  /** With its colon, or empty. */
  prefix: string;
  attributes: Record<string, string | undefined>;
  children: (XmlElement | string)[];
  /** Offsets in the source: `start`<a>`contentStart` … </a>`end`. For `<a/>`, `contentStart` equals `end`. */
  start: number;
  contentStart: number;
  end: number;
}

export function childElements(parent: XmlElement, name?: string): XmlElement[] {
  return parent.children.filter(
    (child): child is XmlElement => typeof child !== "string" && (name === undefined || child.name === name),
  );
}

export function textContent(node: XmlElement | string): string {
  return typeof node === "string" ? node : node.children.map(textContent).join("");
}
