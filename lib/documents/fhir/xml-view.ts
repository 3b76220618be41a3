/** FHIR XML as the objects that FHIR JSON would give, and back: https://hl7.org/fhir/R4/xml.html */
import { childElements, type XmlElement } from "../../io/xml-element.ts";
import { type FhirObject, isObject } from "./elements.ts";

/** Without a schema, only the lists that a patch can edit are known. Others show when they repeat. */
const LISTS = new Set(["entry", "contained", "extension", "tag", "relatesTo"]);

/** The resource that `<resource>` or `<contained>` wraps, or else the element itself. Only types are capitalised. */
export function unwrap(element: XmlElement): XmlElement {
  const [first] = childElements(element);
  return first && /^[A-Z]/.test(first.name) ? first : element;
}

function viewElement(element: XmlElement, source: string): unknown {
  if (element.name === "div") return source.slice(element.start, element.end);
  const { value } = element.attributes;
  if (value === undefined) return viewObject(unwrap(element), source);
  if (element.name === "valueInteger" || element.name === "valueDecimal") return Number(value);
  return element.name === "valueBoolean" ? value === "true" : value;
}

/** A view for reading. It leaves out what Longhand never looks at, so it is not printed: patches go to the source. */
export function viewObject(element: XmlElement, source: string): FhirObject {
  const members = new Map<string, unknown[]>();
  if (/^[A-Z]/.test(element.name)) members.set("resourceType", [element.name]);
  if (element.attributes.url !== undefined) members.set("url", [element.attributes.url]);
  for (const child of childElements(element)) {
    if (!members.has(child.name)) members.set(child.name, []);
    members.get(child.name)?.push(viewElement(child, source));
    // As in JSON, a primitive's extensions stand beside it. One of them may be a security label.
    const hasExtensions = "value" in child.attributes && childElements(child).length > 0;
    if (hasExtensions) members.set(`_${child.name}`, [viewObject(child, source)]);
  }
  return Object.fromEntries(
    [...members].map(([name, all]) => [name, LISTS.has(name) || all.length > 1 ? all : all[0]]),
  );
}

export function attribute(name: string, value: unknown): string {
  return ` ${name}="${String(value).replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`)}"`;
}

export interface XmlLayout {
  prefix: string;
  /** The white space before each element. */
  lead: string;
  indent: string;
}

/** Prints a value as one element, or a list as one element an item. */
export function printElements(name: string, value: unknown, layout: XmlLayout): string {
  if (Array.isArray(value)) return value.map((item) => printElements(name, item, layout)).join("");
  const { prefix, lead, indent } = layout;
  if (!isObject(value)) return `${lead}<${prefix}${name}${attribute("value", value)}/>`;
  const url = name === "extension" ? attribute("url", value.url) : "";
  const inner = { ...layout, lead: lead + indent };
  const children = Object.entries(value).map(([key, item]) =>
    url && key === "url" ? "" : printElements(key, item, inner),
  );
  return `${lead}<${prefix}${name}${url}>${children.join("")}${lead}</${prefix}${name}>`;
}
