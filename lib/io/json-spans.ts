/** Finds where values stand in JSON text. It checks nothing: `JSON.parse` does that. */

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
/** Setting this bit turns `[` into `{` and `]` into `}`. */
const EITHER_BRACKET = 0x20;
const OPEN = 0x7b;
const CLOSE = 0x7d;

/** A member of an object or an item of an array. */
export interface JsonSpan {
  /** The member's name or the item's index. */
  key: string;
  /** Just after the comma or bracket before it. */
  start: number;
  valueStart: number;
  valueEnd: number;
}

export function skipSpace(text: string, start: number): number {
  let at = start;
  while (at < text.length && text.charCodeAt(at) <= SPACE) at++;
  return at;
}

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}

export function endOfValue(text: string, start: number): number {
  let depth = 0;
  let at = start;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      at = endOfString(text, at);
      if (depth === 0) return at;
      continue;
    }
    if ((code | EITHER_BRACKET) === OPEN) depth++;
    else if ((code | EITHER_BRACKET) === CLOSE) {
      if (depth <= 1) return at + depth;
      depth--;
    } else if (depth === 0 && (code === COMMA || code <= SPACE)) return at;
    at++;
  }
  return at;
}

/** How many objects and arrays the text opens. */
export function countContainers(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at);
    if ((code | EITHER_BRACKET) === OPEN) count++;
    at = code === QUOTE ? endOfString(text, at) : at + 1;
  }
  return count;
}

/** The members or items of the object or array that opens at `open`. */
export function childSpans(text: string, open: number): JsonSpan[] {
  const spans: JsonSpan[] = [];
  const isObject = text.charCodeAt(open) === OPEN;
  if ((text.charCodeAt(skipSpace(text, open + 1)) | EITHER_BRACKET) === CLOSE) return spans;
  for (let start = open + 1; ; ) {
    let valueStart = skipSpace(text, start);
    let key: string;
    if (isObject) {
      const keyEnd = endOfString(text, valueStart);
      key = text.slice(valueStart + 1, keyEnd - 1);
      if (key.includes("\\")) key = JSON.parse(`"${key}"`);
      valueStart = skipSpace(text, skipSpace(text, keyEnd) + 1);
    } else key = String(spans.length);
    const valueEnd = endOfValue(text, valueStart);
    spans.push({ key, start, valueStart, valueEnd });
    start = skipSpace(text, valueEnd) + 1;
    if (text.charCodeAt(start - 1) !== COMMA) return spans;
  }
}

/** A member or item of a JSON text, exactly as it is written there. */
export function sourceOfMember(text: string, key: string): string {
  const span = childSpans(text, skipSpace(text, 0)).findLast((child) => child.key === key);
  return text.slice(span?.valueStart, span?.valueEnd);
}
