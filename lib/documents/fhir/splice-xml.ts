import type { Resource } from "@medplum/fhirtypes";
import { InputError } from "../../io/input-error.ts";
import type { Emit } from "../../io/utf8-parts.ts";
import { parseXml } from "../../io/xml.ts";
import { childElements, type XmlElement } from "../../io/xml-element.ts";
import type { Patch } from "./patch.ts";
import { printElements, unwrap, viewObject, type XmlLayout } from "./xml-view.ts";

const FHIR_NAMESPACE = "http://hl7.org/fhir";

/** The schema's order, as far as it places the elements that a patch adds. `*` stands for every other element. */
const ORDER = "id meta implicitRules language text contained extension identifier * relatesTo event section tag".split(
  " ",
);

interface Splice {
  start: number;
  end: number;
  text: string;
}

function rankOf(name: string): number {
  return ORDER.indexOf(ORDER.includes(name) ? name : "*");
}

function spaceStart(source: string, end: number): number {
  let start = end;
  while (source.charCodeAt(start - 1) <= 0x20) start--;
  return start;
}

/** The line end and indentation before an element, or nothing if it does not start a line. */
function leadOf(source: string, element: XmlElement): string {
  const space = source.slice(spaceStart(source, element.start), element.start);
  const lineEnd = space.lastIndexOf("\n");
  return lineEnd < 0 ? "" : space.slice(lineEnd - Number(space[lineEnd - 1] === "\r"));
}

/** An element goes with the white space before it, which is how it was added, so removal restores the source. */
function planSplices(source: string, parent: XmlElement, patch: Patch, indent: string, splices: Splice[]): void {
  const children = childElements(parent);
  const lead = children.length > 0 ? leadOf(source, children[0]) : "";
  const layout: XmlLayout = { prefix: parent.prefix, lead, indent: lead && indent };
  const remove = ({ start, end }: XmlElement): void =>
    void splices.push({ start: spaceStart(source, start), end, text: "" });
  const changes = Object.entries(patch).sort(([a], [b]) => rankOf(a) - rankOf(b));
  let addedToEmpty = "";
  for (const [name, change] of changes) {
    const named = childElements(parent, name);
    if ("within" in change) {
      const items = name === "entry" || name === "contained" ? Object.entries(change.within) : [["0", change] as const];
      for (const [index, item] of items) {
        if ("within" in item) planSplices(source, unwrap(named[Number(index)]), item.within, indent, splices);
      }
      continue;
    }
    for (const element of "drop" in change ? change.drop.map((index) => named[index]) : named) remove(element);
    const added = "drop" in change ? change.append : change.set;
    if (added === undefined) continue;
    const text = printElements(name, added, layout);
    const later = children.findIndex((child) => rankOf(child.name) > rankOf(name));
    const at = (named.at(-1) ?? children[(later < 0 ? children.length : later) - 1])?.end ?? parent.contentStart;
    if (parent.contentStart === parent.end) addedToEmpty += text;
    else splices.push({ start: at, end: at, text });
  }
  if (addedToEmpty !== "") {
    splices.push({ start: parent.end - 2, end: parent.end, text: `>${addedToEmpty}</${parent.prefix}${parent.name}>` });
  }
}

function spliceXml(source: string, root: XmlElement, patch: Patch, emit: Emit): void {
  const [first] = childElements(root);
  const splices: Splice[] = [];
  planSplices(source, root, patch, (first && leadOf(source, first).replace(/[\r\n]/g, "")) || "  ", splices);
  let at = 0;
  for (const splice of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
    emit(source.slice(at, splice.start) + splice.text);
    at = splice.end;
  }
  emit(source.slice(at));
}

/** The resource, and what writes its source with a patch applied. */
export function parseXmlResource(source: string, name: string): [Resource, (patch: Patch, emit: Emit) => void] {
  const root = parseXml(source, name);
  if (root.name === "ClinicalDocument") {
    throw new InputError(`${name}: a CDA document, not a FHIR resource; attach it to a DocumentReference`);
  }
  if (root.attributes[root.prefix ? `xmlns:${root.prefix.slice(0, -1)}` : "xmlns"] !== FHIR_NAMESPACE) {
    throw new InputError(`${name}: not a FHIR resource: the root element is not in the namespace ${FHIR_NAMESPACE}`);
  }
  const resource = viewObject(root, source) as unknown as Resource;
  return [resource, (patch, emit) => spliceXml(source, root, patch, emit)];
}
