import { isUtf8 } from "node:buffer";
import type { Awaitable } from "./awaitable.ts";
import { asBuffer, type ByteSource, collect, gunzipped, openBytes, peek } from "./bytes.ts";
import { nameOf } from "./files.ts";
import { InputError } from "./input-error.ts";
import { once } from "./once.ts";

/** The encoding that a byte order mark declares. It outranks any label: https://encoding.spec.whatwg.org/#decode */
function markedEncoding(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf-8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : undefined;
}

/** The encoding that an XML declaration names. One that can be read as ASCII is not UTF-16, whatever it says. */
export function declaredEncoding(bytes: Buffer): string | undefined {
  const encoding = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)/.exec(bytes.toString("latin1", 0, 200))?.[1];
  return encoding && !/^utf-?(8|16)/i.test(encoding) ? encoding : undefined;
}

const utf8 = new TextDecoder();
const charsets = once(() => import("iconv-lite"));

/** Windows programs seldom name their code page. UTF-8 that is only damaged still has characters of several bytes. */
function isWindowsText(bytes: Uint8Array, asUtf8: string): boolean {
  return asUtf8.includes("\ufffd") && !isUtf8(bytes) && !/[\x80-\ufffc]/.test(asUtf8);
}

/** Decodes bytes in a declared charset, without the byte order mark. Returns undefined for an unknown charset. */
export function decodeText(bytes: Uint8Array, charset = "utf-8"): Awaitable<string | undefined> {
  const encoding = markedEncoding(bytes) ?? charset;
  if (encoding === "utf-8" || /^(?:utf-?8|(?:us-)?ascii)$/i.test(encoding)) {
    const text = utf8.decode(bytes);
    return isWindowsText(bytes, text) ? new TextDecoder("windows-1252").decode(bytes) : text;
  }
  // TextDecoder lacks code pages that notes come in, such as cp850 and cp932.
  return charsets().then(({ default: iconv }) =>
    iconv.encodingExists(encoding) ? iconv.decode(bytes, encoding) : undefined,
  );
}

/** Decodes UTF-8 that will be written out again, so a byte that would be lost is an error. */
export function decodeUtf8(bytes: Uint8Array, place: string): string {
  if (!isUtf8(bytes)) throw new InputError(`${place}: not UTF-8 text; save it as UTF-8`);
  if (bytes.includes(0)) throw new InputError(`${place}: not UTF-8 text; save it as UTF-8, without NUL bytes`);
  return asBuffer(bytes).toString();
}

/** A user's file as UTF-8 with no byte order mark, whether it was saved so, gzipped or as UTF-16. */
export async function* utf8Chunks(source: ByteSource, name: string): AsyncGenerator<Buffer> {
  const [head, chunks] = await peek(gunzipped(source, name), 3);
  const encoding = markedEncoding(head);
  if (encoding?.startsWith("utf-16")) {
    const decoder = new TextDecoder(encoding, { fatal: true });
    try {
      for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
      decoder.decode();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
      throw new InputError(`${name}: the UTF-16 text is damaged or cut off`);
    }
    return;
  }
  for await (const chunk of chunks) yield encoding && chunk === head ? chunk.subarray(3) : chunk;
}

/** A whole stream as text. Line ends are kept. */
export async function textOf(source: ByteSource, name: string): Promise<string> {
  return decodeUtf8(await collect(utf8Chunks(source, name), name), name);
}

/** A whole file, or standard input for `-`, as text. Line ends are kept. */
export function readText(path: string): Promise<string> {
  return textOf(openBytes(path), nameOf(path));
}
