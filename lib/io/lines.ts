import { isUtf8 } from "node:buffer";
import { asBuffer, type ByteSource, openBytes, tooLargeError } from "./bytes.ts";
import { nameOf } from "./files.ts";
import { parseJson } from "./json.ts";
import { LIMITS } from "./limits.ts";
import { decodeUtf8, utf8Chunks } from "./text.ts";

const LINE_FEED = 0x0a;

/** Whole lines of UTF-8 with their line ends: the unit of work that threads pass around. */
export interface LineBlock {
  bytes: Uint8Array;
  /** Counted from 1. */
  firstLine: number;
}

interface Line {
  /** Without its line end. */
  text: string;
  number: number;
  /** For messages: "notes.jsonl, line 3". */
  place: string;
}

export function placeOfLine(name: string, number: number): string {
  return `${name}, line ${number}`;
}

/** Cuts a user's file at line ends, into blocks of about the size that it arrives in. */
export async function* lineBlocks(source: ByteSource, name: string): AsyncGenerator<LineBlock> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let firstLine = 1;
  for await (const chunk of utf8Chunks(source, name)) {
    const end = chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) {
      yield { bytes: Buffer.concat([...held, chunk.subarray(0, end)]), firstLine };
      for (let at = 0; at < end; at = chunk.indexOf(LINE_FEED, at) + 1) firstLine++;
      held = [];
      heldBytes = 0;
    }
    held.push(chunk.subarray(end));
    heldBytes += chunk.length - end;
    if (heldBytes > LIMITS.documentBytes) throw tooLargeError(placeOfLine(name, firstLine));
  }
  if (heldBytes > 0) yield { bytes: Buffer.concat(held), firstLine };
}

/** Each line of a block, with its line end. */
export function* splitLines(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    yield bytes.subarray(start, end);
    start = end;
  }
}

/** One line of a block. */
export class BlockLine {
  readonly number: number;
  /** For messages: "notes.jsonl, line 3". */
  readonly place: string;
  readonly #block: Buffer;
  readonly #start: number;
  readonly #end: number;
  readonly #isSound: boolean;

  constructor(block: Buffer, start: number, end: number, isSound: boolean, name: string, number: number) {
    this.number = number;
    this.place = placeOfLine(name, number);
    this.#block = block;
    this.#start = start;
    this.#end = end;
    this.#isSound = isSound;
  }

  /** With its line end. */
  bytes(): Buffer {
    return this.#block.subarray(this.#start, this.#end);
  }

  /** With its line end. A line that is not UTF-8 is an error. */
  text(): string {
    return this.#isSound ? this.#block.toString("utf8", this.#start, this.#end) : decodeUtf8(this.bytes(), this.place);
  }

  isBlank(): boolean {
    return this.#block[this.#start] <= 0x20 && isBlank(this.bytes());
  }
}

/** Checking the whole block for UTF-8 spares each of its lines the check. */
export function* numberedLines({ bytes, firstLine }: LineBlock, name: string): Generator<BlockLine> {
  const block = asBuffer(bytes);
  const isSound = isUtf8(block) && !block.includes(0);
  for (let start = 0, end = 0, number = firstLine; start < block.length; start = end) {
    end = block.indexOf(LINE_FEED, start) + 1 || block.length;
    yield new BlockLine(block, start, end, isSound, name, number++);
  }
}

export function isBlank(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === 0x20 || (byte >= 0x09 && byte <= 0x0d));
}

/** The lines of a stream that are not blank. */
export async function* linesOf(source: ByteSource, name: string): AsyncGenerator<Line> {
  for await (const block of lineBlocks(source, name)) {
    for (const line of numberedLines(block, name)) {
      if (line.isBlank()) continue;
      const text = line.text();
      const lineEnd = text.endsWith("\r\n") ? 2 : Number(text.endsWith("\n"));
      yield { text: text.slice(0, text.length - lineEnd), number: line.number, place: line.place };
    }
  }
}

/** The values of a JSON Lines file. A line that is not JSON is an error. */
export async function* readRecords(path: string): AsyncGenerator<{ value: unknown; place: string }> {
  for await (const { text, place } of linesOf(openBytes(path), nameOf(path)))
    yield { value: parseJson(text, place), place };
}
