/** The text of a Rich Text Format document, after Microsoft's specification, version 1.9.1. */
import { LIMITS } from "../../io/limits.ts";
import { decodeText } from "../../io/text.ts";
import { type Narrative, plainNarrative } from "./narrative.ts";
import type { NotRead } from "./outcome.ts";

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
  ...{ 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258 },
  ...{ 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250 },
};

interface Group {
  unread: boolean;
  aside: boolean;
  hidden: boolean;
  deleted: boolean;
  struck: boolean;
  font: number;
  /** How many characters follow `\uN` for readers that know no Unicode. */
  fallbackLength: number;
}

/** Text, or bytes (as Latin-1) that await their code page. */
interface Run {
  text: string;
  codePage?: number;
}

class RtfReader {
  readonly runs: Run[] = [];
  readonly outer: Group[] = [];
  length = 0;
  #group: Group = {
    unread: false,
    aside: false,
    hidden: false,
    deleted: false,
    struck: false,
    font: 0,
    fallbackLength: 1,
  };
  readonly #fontCodePages = new Map<number, number | undefined>();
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
    this.#group = this.outer.pop() ?? this.#group;
  }

  bytes(text: string): void {
    this.#write(text, this.#fontCodePages.get(this.#group.font) ?? this.#codePage);
  }

  control(word: string, parameter: number | undefined): void {
    const group = this.#group;
    const character = CHARACTERS.get(word);
    if (character) this.#write(character);
    else if (UNREAD_DESTINATIONS.has(word)) group.unread = true;
    else if (word === "u") {
      this.#fallbackLeft = 0;
      this.#write(String.fromCharCode(parameter ?? 0xfffd));
      this.#fallbackLeft = group.fallbackLength;
    } else if (word === "uc") group.fallbackLength = Math.max(0, parameter ?? 1);
    else if (word === "f") group.font = parameter ?? 0;
    else if (word === "fcharset") this.#fontCodePages.set(group.font, CODE_PAGES[parameter ?? 0]);
    else if (word === "ansicpg") this.#codePage = parameter || 1252;
    else if (word === "v") group.hidden = parameter !== 0;
    else if (word === "deleted") group.deleted = parameter !== 0;
    else if (word === "strike" || word === "striked") group.struck = parameter !== 0;
    else if (word === "plain") Object.assign(group, { hidden: false, deleted: false, struck: false, font: 0 });
    else if (ASIDES.test(word)) {
      group.aside = true;
      this.#write("\n");
    }
  }

  #write(written: string, codePage?: number): void {
    const text = written.slice(this.#fallbackLeft);
    this.#fallbackLeft -= written.length - text.length;
    const { unread, hidden, deleted, struck } = this.#group;
    if (unread || hidden || deleted || struck) return;
    const last = this.runs.at(-1);
    this.length += text.length;
    // The two bytes of one character can be written apart, so neighbours are decoded together.
    if (last && (last.codePage === codePage || text === "\n" || text === "\t")) last.text += text;
    else this.runs.push({ text, codePage });
  }
}

async function decodeRuns(runs: Run[]): Promise<Narrative | NotRead> {
  let text = "";
  for (const run of runs) {
    const needsDecoding = run.codePage !== undefined && /[\x80-\xff]/.test(run.text);
    const charset = run.codePage === 65001 ? "utf-8" : `cp${run.codePage}`;
    const decoded = needsDecoding ? await decodeText(Buffer.from(run.text, "latin1"), charset) : run.text;
    if (decoded === undefined) return "unsupported-charset";
    text += decoded;
  }
  return plainNarrative(text);
}

/** Hidden, deleted and struck-out text is left out. A paragraph or row ends in a line feed, a cell in a tab. */
export async function readRtf(bytes: Buffer): Promise<Narrative | NotRead> {
  const source = bytes.toString("latin1");
  const token = /([^\\{}\r\n]+)|\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|[\r\n]+/sy;
  const reader = new RtfReader();
  token.lastIndex = source.indexOf("{");
  for (let match = token.exec(source); match; match = token.exec(source)) {
    const [, text, word, parameter, hex, symbol, brace] = match;
    if (reader.length > LIMITS.textLength) return "too-large";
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
