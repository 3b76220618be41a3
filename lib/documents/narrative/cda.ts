import { inflateRawSync, unzipSync } from "node:zlib";
import { LIMITS } from "../../io/limits.ts";
import { childElements, textContent, type XmlElement } from "../../io/xml-element.ts";
import { decodeBase64 } from "./base64.ts";
import { isRestrictingCode } from "./confidentiality.ts";
import type { MediaType, ReadOptions } from "./format.ts";
import { parseMediaType } from "./format.ts";
import { readHtml } from "./html/html.ts";
import { MarkupText } from "./markup-text.ts";
import { isOtherLanguage, type Narrative } from "./narrative.ts";
import type { Refusal } from "./outcome.ts";
import { readXml } from "./xml.ts";

/** CDA R2 §4.3.5, the narrative block: the elements that can stand inside a word. */
const INLINE = new Set(["content", "linkHtml", "sub", "sup"]);
/** The elements that may carry their own language and confidentiality. */
const CONTEXTS = new Set(["ClinicalDocument", "structuredBody", "nonXMLBody", "section"]);

function codeOf(element: XmlElement, name: string): string | undefined {
  return childElements(element, name)[0]?.attributes.code;
}

function holdsRestricted(element: XmlElement): boolean {
  if (element.name === "confidentialityCode") return isRestrictingCode(element.attributes.code);
  return childElements(element).some(holdsRestricted);
}

function addNarrativeBlock(element: XmlElement, text: MarkupText, isRaised = false): void {
  if (element.attributes.revised === "delete" || /strike|line-?through/i.test(element.attributes.styleCode ?? "")) {
    text.skip(textContent(element));
    return;
  }
  const boundary = INLINE.has(element.name) ? undefined : /^t[dh]$/.test(element.name) ? "\t" : "\n";
  if (boundary) text.separate(boundary);
  for (const child of element.children) {
    if (typeof child === "string") text.add({ text: child, isRaised });
    else addNarrativeBlock(child, text, isRaised || child.name === "sup");
  }
  if (boundary) text.separate(boundary);
}

function readSections(root: XmlElement): Narrative | Refusal {
  const text = new MarkupText();
  const blocks = { english: 0, foreign: 0 };
  const visit = (element: XmlElement, inherited: string | undefined): void => {
    const language = (CONTEXTS.has(element.name) && codeOf(element, "languageCode")) || inherited;
    const title = element.name === "section" ? childElements(element, "title").map(textContent)[0]?.trim() : undefined;
    for (const child of element.children) {
      if (typeof child === "string") text.skip(child);
      else if (element.name !== "section" || child.name !== "text") visit(child, language);
      else if (isOtherLanguage(language)) {
        blocks.foreign++;
        text.skip(textContent(child));
      } else {
        blocks.english++;
        text.begin(title);
        addNarrativeBlock(child, text);
      }
    }
  };
  visit(root, undefined);
  if (blocks.english > 0) return text.finish();
  return blocks.foreign > 0 ? "other-language" : "no-content";
}

/** The ED data type's `compression`: DF is deflate, GZ gzip and ZL zlib. */
function decompress(bytes: Buffer, compression: string): Buffer | Refusal {
  if (!/^(DF|GZ|ZL)$/.test(compression)) return "unsupported-type";
  try {
    return (compression === "DF" ? inflateRawSync : unzipSync)(bytes, { maxOutputLength: LIMITS.attachmentBytes });
  } catch (error) {
    return error instanceof RangeError ? "past attachmentBytes" : "malformed";
  }
}

/** Reads the content that a document wraps, in any format. */
type BodyReader = (content: Uint8Array, type: MediaType) => Promise<Narrative | Refusal>;

async function readNonXmlBody(body: XmlElement, read: BodyReader): Promise<Narrative | Refusal> {
  const [element] = childElements(body, "text");
  if (!element) return "no-content";
  const data = element.children.filter((child) => typeof child === "string").join("");
  if (data.trim() === "") return childElements(element, "reference").length > 0 ? "not-fetched" : "no-content";
  const { mediaType = "text/plain", representation, compression, charset } = element.attributes;
  const type = parseMediaType(mediaType);
  if (representation !== "B64") return read(Buffer.from(data), { ...type, charset: "utf-8" });
  const decoded = decodeBase64(data);
  if (!decoded) return "bad-base64";
  const bytes = compression ? decompress(decoded, compression) : decoded;
  return typeof bytes === "string" ? bytes : read(bytes, { ...type, charset: type.charset ?? charset });
}

/** Reads a CDA document, or a lone section of one: the narrative block of each section, or the `nonXMLBody`. */
export async function readCda(
  source: string,
  options: ReadOptions,
  readBody: BodyReader,
): Promise<Narrative | Refusal> {
  if (!/^\s*</.test(source)) return "wrong-type";
  const root = readXml(source);
  if (typeof root === "string") return root;
  if (root.name === "html" || root.name === "div") return readHtml(source, "xhtml");
  if (!CONTEXTS.has(root.name) && root.name !== "component") return "unsupported-type";
  if (!options.allowRestricted && holdsRestricted(root)) return "restricted";
  const [body] = childElements(root, "component").flatMap((component) => childElements(component, "nonXMLBody"));
  if (!body) return readSections(root);
  if (isOtherLanguage(codeOf(body, "languageCode") ?? codeOf(root, "languageCode"))) return "other-language";
  return readNonXmlBody(body, readBody);
}
