import { constants } from "node:buffer";

const SLAB_BYTES = 256 * 1024;
/** Text is encoded once this much has gathered, so that the strings of a large result never pile up. */
const GATHERED_UNITS = 8 * 1024;
const MOST_BYTES_A_UNIT = 3;

/** The engine's own message for a string past its limit, which holds here too. */
export const TOO_LONG = "Invalid string length";

/** Takes the next stretch of a text. */
export type Emit = (text: string) => void;

let slab = Buffer.alloc(0);
let used = 0;

/** `Buffer.from` would read the text twice, first to measure it, and allocate for each. */
function encode(text: string): Buffer {
  const most = text.length * MOST_BYTES_A_UNIT;
  if (most > SLAB_BYTES) return Buffer.from(text);
  if (most > slab.length - used) [slab, used] = [Buffer.allocUnsafeSlow(SLAB_BYTES), 0];
  const start = used;
  used += slab.write(text, start);
  return slab.subarray(start, used);
}

/** All that `write` emits, as UTF-8. The parts share memory with other results, so join them before passing them on. */
export function utf8Parts(write: (emit: Emit) => void): Uint8Array[] {
  const parts: Buffer[] = [];
  let gathered = "";
  let length = 0;
  write((text) => {
    length += text.length;
    if (length > constants.MAX_STRING_LENGTH) throw new RangeError(TOO_LONG);
    gathered += text;
    if (gathered.length < GATHERED_UNITS) return;
    parts.push(encode(gathered));
    gathered = "";
  });
  parts.push(encode(gathered));
  return parts;
}
