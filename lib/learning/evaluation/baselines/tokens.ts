// The papers' own view of a text. It is kept apart from the shipped tokenizer so that tuning one never moves the baselines.
import type { Occurrence } from "./classifier.ts";

/** CASI's and MIMIC's de-identification marks, decimals, words and single marks. */
const TOKEN = /_%#[^#\n]{1,30}#%_|\[\*\*[^\]\n]{0,80}\*\*\]|\d*\.\d+|[\p{L}\p{N}]+|\S/gu;
/** Characters read on each side: more than the widest window of words needs. */
const REACH = 400;

export const isWord = (token: string): boolean => /[\p{L}\p{N}]/u.test(token);

/** In lower case. A de-identification mark is read as one ordinary placeholder for its kind. */
export function tokenize(text: string): string[] {
  return (text.toLowerCase().match(TOKEN) ?? []).map((token) => {
    if (!token.startsWith("_%#") && !token.startsWith("[**")) return token;
    if (token.includes("name")) return "<name>";
    return /mm|dd|yy|date|\d-\d/.test(token) ? "<date>" : "<identifier>";
  });
}

/** The tokens on each side of a mention, the nearest first. */
export function tokensAround({ text, start, end }: Occurrence): { left: string[]; right: string[] } {
  return {
    left: tokenize(text.slice(Math.max(0, start - REACH), start)).reverse(),
    right: tokenize(text.slice(end, end + REACH)),
  };
}
