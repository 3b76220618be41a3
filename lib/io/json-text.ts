/** A value that is already printed, as compact JSON. */
export class JsonText {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toJSON(): unknown {
    return JSON.parse(this.text);
  }
}

/** `JSON.stringify`, which takes a `JsonText`, or a list of them, as it stands. */
export function compactJson(value: unknown): string {
  if (value instanceof JsonText) return value.text;
  if (!Array.isArray(value) || !(value[0] instanceof JsonText)) return JSON.stringify(value);
  let items = compactJson(value[0]);
  for (let at = 1; at < value.length; at++) items += `,${compactJson(value[at])}`;
  return `[${items}]`;
}

/** `JSON.stringify` for a string. Most need no escape, and a short one is quicker to check than to print. */
export function quoted(text: string): string {
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < 0x20 || code === 0x22 || code === 0x5c || code >= 0xd800) return JSON.stringify(text);
  }
  return `"${text}"`;
}
