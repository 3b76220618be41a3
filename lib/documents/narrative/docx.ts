/** The text of a Word document, after ECMA-376, part 1, §17. */
import { inflateRawSync } from "node:zlib";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { LIMITS } from "../../io/limits.ts";
import { decodeText } from "../../io/text.ts";
import { childElements, textContent, type XmlElement } from "../../io/xml-element.ts";
import { narrativeOfRuns, type Run } from "./markup-text.ts";
import type { Narrative } from "./narrative.ts";
import type { Refusal } from "./outcome.ts";
import { drawnIn, type SymbolFont, symbolFontNamed, symbolOfField } from "./symbol-fonts.ts";
import { readXml } from "./xml.ts";

/** In the order in which they are read. */
const PARTS = ["styles", "header", "document", "footnotes", "endnotes", "footer"];
const PART_NAME = new RegExp(`^word/(${PARTS.join("|")})\\d*\\.xml$`, "i");

/** Tracked deletions, the copy of a text box for older programs, and properties. */
const UNREAD = new Set(["del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"]);
const CHARACTERS = new Map(
  Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-", footnoteReference: " " }),
);
const DEEPEST_STYLE = 20;

interface Look {
  vanish?: boolean;
  strike?: boolean;
  dstrike?: boolean;
  isRaised?: boolean;
  font?: SymbolFont;
}

/** An attribute of WordprocessingML, whatever prefix the file gives it. */
const attributeOf = (element: XmlElement | undefined, name = "val"): string | undefined =>
  element?.attributes[element.prefix + name];
const childOf = (parent: XmlElement | undefined, name: string): XmlElement | undefined =>
  parent && childElements(parent, name)[0];

function ownLook(properties: XmlElement | undefined): Look {
  const look: Look = {};
  for (const property of properties ? childElements(properties) : []) {
    const { name } = property;
    const value = attributeOf(property) ?? "";
    const font = name === "rFonts" ? attributeOf(property, "ascii") : undefined;
    if (name === "vanish" || name === "strike" || name === "dstrike") look[name] = !/^(?:0|false|off)$/.test(value);
    else if (name === "vertAlign") look.isRaised = value === "superscript";
    else if (font) look.font = symbolFontNamed(font);
  }
  return look;
}

class DocxReader {
  readonly runs: Run[] = [];
  /** It holds another document, such as HTML, that Word would convert on opening. */
  hasImport = false;
  readonly #styles = new Map<string | undefined, XmlElement>();
  readonly #looks = new Map<string | undefined, Look>();
  /** The instruction of the field that is being written. */
  #instruction = "";
  #isInSymbolResult = false;

  read(root: XmlElement): void {
    if (root.name !== "styles") this.#visit(root, {});
    else for (const style of childElements(root, "style")) this.#styles.set(attributeOf(style, "styleId") ?? "", style);
  }

  #styleLook(reference: XmlElement | undefined, depth = 0): Look {
    const id = attributeOf(reference);
    const style = this.#styles.get(id);
    if (!style || depth > DEEPEST_STYLE) return {};
    return this.#looks.getOrInsertComputed(id, () => ({
      ...this.#styleLook(childOf(style, "basedOn"), depth + 1),
      ...ownLook(childOf(style, "rPr")),
    }));
  }

  #lookOf(element: XmlElement, inherited: Look): Look {
    if (element.name === "p") return this.#styleLook(childOf(childOf(element, "pPr"), "pStyle"));
    if (element.name !== "r") return inherited;
    const properties = childOf(element, "rPr");
    return { ...inherited, ...this.#styleLook(childOf(properties, "rStyle")), ...ownLook(properties) };
  }

  #visit(element: XmlElement, inherited: Look): void {
    const { name } = element;
    // A content control that nobody filled in shows its prompt.
    if (UNREAD.has(name) || (name === "sdt" && childOf(childOf(element, "sdtPr"), "showingPlcHdr"))) return;
    const look = this.#lookOf(element, inherited);
    const text = this.#textOf(element, look);
    if (text !== undefined) {
      const isUnread = look.vanish || look.strike || look.dstrike;
      if (text !== "") this.runs.push(isUnread ? { text: look.vanish ? "" : " " } : { text, isRaised: look.isRaised });
      return;
    }
    this.hasImport ||= name === "altChunk";
    if (name === "txbxContent") this.runs.push({ text: "\n" });
    for (const child of childElements(element)) this.#visit(child, look);
    // The end of a cell takes the place of that of its last paragraph, and so does a row's of its last cell.
    if ((name === "tc" || name === "tr") && /^[\n\t]$/.test(this.runs.at(-1)?.text ?? "")) this.runs.pop();
    if (name === "p" || name === "tr" || name === "tc") this.runs.push({ text: name === "tc" ? "\t" : "\n" });
  }

  /** Undefined for an element whose text, if it has any, is in its children. */
  #textOf(element: XmlElement, { font }: Look): string | undefined {
    switch (element.name) {
      case "t":
        return this.#isInSymbolResult ? "" : drawnIn(font, textContent(element));
      case "sym": {
        const written = String.fromCharCode(Number.parseInt(attributeOf(element, "char") ?? "", 16) || 0x20);
        return this.#isInSymbolResult ? "" : drawnIn(symbolFontNamed(attributeOf(element, "font") ?? ""), written);
      }
      case "fldSimple":
        return symbolOfField(attributeOf(element, "instr") ?? "", font);
      case "instrText":
        this.#instruction += textContent(element);
        return "";
      case "fldChar": {
        const symbol = symbolOfField(this.#instruction, font);
        this.#instruction = "";
        this.#isInSymbolResult = symbol !== undefined && attributeOf(element, "fldCharType") === "separate";
        return symbol ?? "";
      }
      default:
        return CHARACTERS.get(element.name);
    }
  }
}

/** Throws for a part that is larger than it says. The library's streams would take longer than reading a short note. */
async function unpack(bytes: Buffer, zip: ZipFile, entry: Entry): Promise<Buffer> {
  if (!entry.canDecodeFileData()) throw new Error("encrypted, or packed in an unknown way");
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const stored = bytes.subarray(fileDataStart, fileDataStart + entry.compressedSize);
  return entry.isCompressed() ? inflateRawSync(stored, { maxOutputLength: entry.uncompressedSize || 1 }) : stored;
}

/** The parts that hold text or styles, in order. */
async function unzipParts(bytes: Buffer): Promise<Buffer[] | Refusal> {
  const parts: { rank: number; bytes: Buffer }[] = [];
  let allowance: number = LIMITS.attachmentBytes;
  try {
    const zip = await fromBufferPromise(bytes);
    for await (const entry of zip.eachEntry()) {
      const rank = PARTS.indexOf(PART_NAME.exec(entry.fileName)?.[1].toLowerCase() ?? "");
      if (rank < 0) continue;
      allowance -= entry.uncompressedSize;
      if (allowance < 0) return "past attachmentBytes";
      if (parts.length === LIMITS.docxParts) return "past docxParts";
      parts.push({ rank, bytes: await unpack(bytes, zip, entry) });
    }
  } catch {
    return "malformed";
  }
  if (!parts.some(({ rank }) => PARTS[rank] === "document")) return "unsupported-type";
  return parts.sort((a, b) => a.rank - b.rank).map((part) => part.bytes);
}

/** Hidden, deleted and struck-out text is left out. A paragraph or row ends in a line feed, and a tab parts cells. */
export async function readDocx(bytes: Buffer): Promise<Narrative | Refusal> {
  const parts = await unzipParts(bytes);
  if (typeof parts === "string") return parts;
  const reader = new DocxReader();
  for (const part of parts) {
    const root = readXml((await decodeText(part)) ?? "");
    if (typeof root === "string") return root;
    reader.read(root);
  }
  if (reader.hasImport) return "unsupported-type";
  return reader.runs.some(({ text }) => text.trim() !== "") ? narrativeOfRuns(reader.runs) : "no-text";
}
