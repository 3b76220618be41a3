import type { ByteSource } from "../../io/byte-source.ts";
import { asBuffer, collect, tooLargeError } from "../../io/bytes.ts";
import { extensionOf } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { endOfValue, skipSpace } from "../../io/json-spans.ts";
import { LIMITS } from "../../io/limits.ts";
import { isBlank, type LineBlock, lineBlocks, splitLines } from "../../io/lines.ts";
import { declaredEncoding, decodeText, decodeUtf8 } from "../../io/text.ts";
import { isResource, parseJsonResource, parseResource, type ResourceSource } from "./source.ts";

export const FHIR_EXTENSIONS = [".json", ".ndjson", ".jsonl", ".xml"] as const;

/** A part of a file that can be worked on by itself: a whole document, or with `firstLine` some lines of NDJSON. */
export interface Piece {
  name: string;
  bytes: Uint8Array;
  firstLine?: number;
}

function holdsResource(line: Buffer): boolean {
  try {
    return isResource(JSON.parse(line.toString()));
  } catch {
    return false;
  }
}

/** Content decides, since standard input has no name and `.json` often holds lines. A bad first line is still a line. */
function isNdjson([first, second]: Buffer[], name: string): boolean {
  const isNamedSo = /^\.(ndjson|jsonl)$/.test(extensionOf(name));
  if (!second) return isNamedSo;
  const opening = first.toString().trim();
  if (/^<|^\{$|^\[$/.test(opening)) return false;
  return (
    isNamedSo ||
    holdsResource(first) ||
    (!/[[:]$/.test(opening) && holdsResource(second)) ||
    (/^\{.*\}$/s.test(opening) && endOfValue(`${opening} `, 0) === opening.length)
  );
}

/** Cuts FHIR JSON, NDJSON or XML, gzipped or not, into pieces. NDJSON is streamed. */
export async function* piecesOf(source: ByteSource, name: string): AsyncGenerator<Piece> {
  const blocks = lineBlocks(source, name);
  const held: LineBlock[] = [];
  const firstLines: Buffer[] = [];
  for (let heldBytes = 0; firstLines.length < 2; ) {
    const next = await blocks.next();
    if (next.done) break;
    held.push(next.value);
    heldBytes += next.value.bytes.length;
    if (!isBlank(next.value.bytes)) {
      for (const line of splitLines(asBuffer(next.value.bytes)))
        if (!isBlank(line) && firstLines.push(line) === 2) break;
    }
    if (firstLines.length < 2 && heldBytes > LIMITS.documentBytes) {
      await blocks.return(undefined);
      throw tooLargeError(name);
    }
  }
  const streamed = isNdjson(firstLines, name);
  const all = async function* (): AsyncGenerator<LineBlock> {
    try {
      yield* held.splice(0);
      yield* blocks;
    } finally {
      await blocks.return(undefined);
    }
  };
  if (streamed) {
    for await (const block of all()) yield { name, ...block };
    return;
  }
  const chunks = async function* (): AsyncGenerator<Uint8Array> {
    for await (const block of all()) yield block.bytes;
  };
  yield { name, bytes: await collect(chunks(), name) };
}

/** Output is UTF-8, so a declaration of any other encoding is corrected. */
async function decodeXml(bytes: Buffer, name: string): Promise<string> {
  const encoding = declaredEncoding(bytes);
  const text = encoding ? await decodeText(bytes, encoding) : decodeUtf8(bytes, name);
  if (text === undefined) throw new InputError(`${name}: the declared encoding is not known`);
  return text.replace(/^(\s*<\?xml[^>]*\sencoding\s*=\s*["'])(?!utf-8)[^"']+/i, "$1UTF-8");
}

/** The resources of a whole document: one, or several JSON resources in a row, as `jq` and `cat` write them. */
export async function parseDocument({ bytes, name }: Piece): Promise<ResourceSource[]> {
  const buffer = asBuffer(bytes);
  if (/^\s*</.test(buffer.toString("latin1", 0, 1024)))
    return [await parseResource(await decodeXml(buffer, name), name)];
  const text = decodeUtf8(buffer, name);
  try {
    return [parseJsonResource(text, name)];
  } catch (error) {
    const values: string[] = [];
    for (let start = 0, end = 0; start < text.length; start = end) {
      const open = skipSpace(text, start);
      if (text[open] !== "{") throw error;
      end = skipSpace(text, endOfValue(text, open));
      values.push(text.slice(start, end));
    }
    if (values.length < 2) throw error;
    return values.map((value, index) => parseJsonResource(value, `${name}, resource ${index + 1}`));
  }
}
