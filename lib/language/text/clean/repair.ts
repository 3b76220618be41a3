/** What a repair may ask of the model. */
export interface Known {
  isWord(written: string): boolean;
  isShortForm(written: string): boolean;
}

/** One kind of damage, and how the text read before it. */
export interface Repair {
  /** Global. It takes time in proportion to the text. */
  pattern: RegExp;
  /** What takes the place of the match, or undefined to leave it. */
  mend(match: RegExpExecArray, known: Known): string | undefined;
}

/** Takes the place of what is no language. The tokenizer reads it as one token that is never a word. */
export const NO_WORD = "[** **]";

/** Up to `length` characters before a match. */
export function textBefore({ input, index }: RegExpExecArray, length: number): string {
  return input.slice(Math.max(0, index - length), index);
}

export function textAfter({ input, index, 0: match }: RegExpExecArray, length: number): string {
  return input.slice(index + match.length, index + match.length + length);
}
