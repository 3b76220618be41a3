/** The text of a Rich Text Format document, after Microsoft's specification, version 1.9.1. */
import { LIMITS } from "../../io/limits.ts";
import { decodeText } from "../../io/text.ts";
import { narrativeOfRuns, type Run } from "./markup-text.ts";
import type { Narrative } from "./narrative.ts";
import type { Refusal } from "./outcome.ts";
import { drawnIn, type SymbolFont, symbolFontNamed, symbolOfField } from "./symbol-fonts.ts";

/** Destinations that hold no body text. Newer ones announce themselves with `\*`. */
const UNREAD_DESTINATIONS = new Set(
  `* fonttbl colortbl stylesheet info pict objdata fldinst listtable listoverridetable revtbl filetbl nonshppict
  nonesttables xe tc pntxta pntxtb sp`.split(/\s+/),
);

const CHARACTERS = new Map([
  ...["par", "line", "row", "nestrow", "sect", "page", "column", "\n", "\r"].map((word) => [word, "\n"] as const),
  ...Object.entries({ tab: "\t", cell: "\t", nestcell: "\t", emspace: " ", enspace: " ", qmspace: " ", "~": "\u00a0" }),
  ...Object.entries({
    emdash: "—",
    endash: "–",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
  }),
  ...Object.entries({ _: "-", "\\": "\\", "{": "{", "}": "}" }),
]);

/** Destinations whose text stands apart from the body's. */
const ASIDES = /^(?:(?:header|footer)[lrf]?|footnote)$/;

/** A font's `\fcharset` to its code page. Other fonts use the document's. */
const CODE_PAGES: Record<number, number | undefined> = {
  ...{ 77: 10000, 254: 437, 255: 850, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258 },
  ...{ 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250 },
};

/** The code pages that `\mac`, `\pc` and `\pca` stand for. */
const CHARACTER_SETS = new Map(Object.entries({ mac: 10000, pc: 437, pca: 850 }));

/** The code pages that go by a name. */
const CHARSETS: Record<number, string | undefined> = {
  ...{ 10000: "macintosh", 10006: "macgreek", 10007: "maccyrillic", 10010: "macromania", 10029: "maccenteuro" },
  ...{ 10079: "maciceland", 10081: "macturkish", 10082: "maccroatian", 65001: "utf-8" },
};

/** Of a field's instruction or a font's name, no more than this can matter. */
const LONGEST_NAME = 200;

interface Group {
  /** The unread destination whose text is still looked at. */
  destination?: "fonttbl" | "fldinst";
  /** Shared by the groups of one field. */
  field?: { instruction: string; isShown?: boolean };
  raised: boolean;
  unread: boolean;
  aside: boolean;
  hidden: boolean;
  deleted: boolean;
  struck: boolean;
  /** Absent for the document's default font. */
  font?: number;
  /** How many characters follow `\uN` for readers that know no Unicode. */
  fallbackLength: number;
}

/** Text, or bytes (as Latin-1) that await their code page. */
interface RawRun extends Run {
  codePage?: number;
  font?: SymbolFont;
}

const PLAIN = { hidden: false, deleted: false, struck: false, raised: false, font: undefined };

class RtfReader {
  readonly runs: RawRun[] = [];
  readonly outer: Group[] = [];
  length = 0;
  #group: Group = { ...PLAIN, unread: false, aside: false, fallbackLength: 1 };
  readonly #fontCodePages = new Map<number, number | undefined>();
  readonly #fontNames = new Map<number, string>();
  readonly #symbolFonts = new Map<number, SymbolFont | undefined>();
  #defaultFont = 0;
  #codePage = 1252;
  #fallbackLeft = 0;

  open(): void {
    this.outer.push(this.#group);
    this.#group = { ...this.#group, aside: false };
    this.#fallbackLeft = 0;
  }

  close(): void {
    this.#fallbackLeft = 0;
    if (this.#group.aside) this.#write("\n");
    const { field } = this.#group;
    this.#group = this.outer.pop() ?? this.#group;
    if (field && this.#group.field === field && !this.#group.destination && !field.isShown) this.#showSymbol(field);
  }

  bytes(text: string): void {
    const { destination, field } = this.#group;
    const font = this.#font;
    if (destination === "fonttbl") {
      const name = ((this.#fontNames.get(font) ?? "") + text).slice(0, LONGEST_NAME);
      this.#fontNames.set(font, name);
      this.#symbolFonts.set(font, symbolFontNamed(name));
    } else if (destination && field) field.instruction = (field.instruction + text).slice(0, LONGEST_NAME);
    this.#write(text, this.#fontCodePages.get(font) ?? this.#codePage, this.#symbolFonts.get(font));
  }

  control(word: string, parameter: number | undefined): void {
    const group = this.#group;
    const character = CHARACTERS.get(word);
    if (character && group.destination) this.bytes(character);
    else if (character) this.#write(character);
    else if (UNREAD_DESTINATIONS.has(word)) {
      group.unread = true;
      group.destination = word === "fonttbl" || word === "fldinst" ? word : undefined;
    } else if (word === "field") group.field = { instruction: "" };
    else if (word === "u") {
      this.#fallbackLeft = 0;
      this.#write(String.fromCharCode(parameter ?? 0xfffd), undefined, this.#symbolFonts.get(this.#font));
      this.#fallbackLeft = group.fallbackLength;
    } else if (word === "uc") group.fallbackLength = Math.max(0, parameter ?? 1);
    else if (word === "f") group.font = parameter ?? 0;
    else if (word === "fcharset") this.#fontCodePages.set(this.#font, CODE_PAGES[parameter ?? 0]);
    else if (word === "deff") this.#defaultFont = parameter ?? 0;
    else if (CHARACTER_SETS.has(word)) this.#codePage = CHARACTER_SETS.get(word) ?? this.#codePage;
    else if (word === "super" || word === "up") group.raised = parameter !== 0;
    else if (word === "nosupersub" || word === "sub" || word === "dn") group.raised = false;
    else if (word === "ansicpg") this.#codePage = parameter || 1252;
    else if (word === "v") group.hidden = parameter !== 0;
    else if (word === "deleted") group.deleted = parameter !== 0;
    else if (word === "strike" || word === "striked") group.struck = parameter !== 0;
    else if (word === "plain") Object.assign(group, PLAIN);
    else if (ASIDES.test(word)) {
      group.aside = true;
      this.#write("\n");
    }
  }

  get #font(): number {
    return this.#group.font ?? this.#defaultFont;
  }

  /** A SYMBOL field has its character in the instruction. Its result is empty, or the same again. */
  #showSymbol(field: NonNullable<Group["field"]>): void {
    const symbol = symbolOfField(field.instruction, this.#symbolFonts.get(this.#font));
    // A bullet was never misread, and leaving it out keeps the digests of such documents.
    if (symbol === undefined || symbol === "·") return;
    this.#write(symbol);
    field.isShown = true;
  }

  #write(written: string, codePage?: number, font?: SymbolFont): void {
    const text = written.slice(this.#fallbackLeft);
    this.#fallbackLeft -= written.length - text.length;
    const { unread, hidden, deleted, struck, raised, field } = this.#group;
    if (unread || hidden || deleted || struck || field?.isShown) return;
    const isBreak = text === "\n" || text === "\t";
    const isRaised = raised && !isBreak;
    const last = this.runs.at(-1);
    this.length += text.length;
    // The two bytes of one character can be written apart, so neighbours are decoded together.
    const isAlike = isBreak || (last?.codePage === codePage && last?.font === font);
    if (last?.isRaised === isRaised && isAlike) last.text += text;
    else this.runs.push({ text, codePage, font, isRaised });
  }
}

async function decodeRuns(raw: RawRun[]): Promise<Narrative | Refusal> {
  const runs: Run[] = [];
  for (const { text: written, codePage, font, isRaised } of raw) {
    const needsDecoding = codePage !== undefined && font !== "Symbol" && /[\x80-\xff]/.test(written);
    const text = needsDecoding
      ? await decodeText(Buffer.from(written, "latin1"), CHARSETS[codePage] ?? `cp${codePage}`)
      : written;
    if (text === undefined) return "unsupported-charset";
    // Symbol has letters and signs, which are text. The other fonts have bullets and boxes, which are only seen.
    if (font === "Symbol") runs.push({ text: drawnIn(font, text), isRaised });
    else runs.push({ text, drawn: font && drawnIn(font, text), isRaised });
  }
  return narrativeOfRuns(runs);
}

/** Hidden, deleted and struck-out text is left out. A paragraph or row ends in a line feed, a cell in a tab. */
export async function readRtf(bytes: Buffer): Promise<Narrative | Refusal> {
  const source = bytes.toString("latin1");
  const token = /([^\\{}\r\n]+)|\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|[\r\n]+/sy;
  const reader = new RtfReader();
  token.lastIndex = source.indexOf("{");
  for (let match = token.exec(source); match; match = token.exec(source)) {
    const [, text, word, parameter, hex, symbol, brace] = match;
    if (reader.length > LIMITS.textLength) return "past textLength";
    if (text) reader.bytes(text);
    else if (hex) reader.bytes(String.fromCharCode(Number.parseInt(hex, 16)));
    else if (word === "bin") token.lastIndex += Math.max(0, Math.min(Number(parameter ?? 0), source.length));
    else if (word || symbol) reader.control(word ?? symbol, parameter === undefined ? undefined : Number(parameter));
    else if (brace === "{") {
      reader.open();
      if (reader.outer.length > LIMITS.markupDepth) return "too-deep";
    } else if (brace) {
      reader.close();
      if (reader.outer.length === 0) return decodeRuns(reader.runs);
    }
  }
  return "malformed";
}
