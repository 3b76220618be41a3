/** What a superscript is to the text before it: a part of its word, the mark of a footnote, or words of its own. */
export type SuperscriptRole = "part" | "footnote" | "apart";

/** How much of the text before a superscript decides its role. */
export const BASE_LENGTH = 12;

/** A superscript after the first pattern that matches the second is part of the word. */
const PARTS: [base: RegExp, raised: RegExp][] = [
  // m², cm³, min⁻¹
  [/(?<![a-z])(?:[cdmkµμu]?m|in|ft|s|sec)$/, /^[23]$/],
  [/(?:\/ ?|\d ?|\bper )(?:[CM]?M)$/, /^[23]$/],
  [/\p{L}$/u, /^[-−–⁻][1-3]$/],
  // SpO² and CO², which are often typed for SpO₂ and CO₂
  [/(?<![A-Za-z])(?:(?:s[pav]|scv|fi|p[av]?|et|v|t)?c?o|h)$/i, /^2$/],
  [/(?<![A-Za-z])HCO$/i, /^3$/],
  // 10⁹, 2ⁿᵈ, 1ᵒ
  [/(?<![\p{L}\d])\d+$/u, /^(?:[-−–]?\d+|st|nd|rd|th|o)$/i],
  // Ca²⁺, CD4⁺
  [/[\p{L}\d]$/u, /^\d?[-−–+]+$/],
  // Hˣ, Dʳ
  [/(?<![\p{L}\d])[A-Z]$/u, /^[a-z]{1,2}$/],
  // ⁹⁹ᵐTc
  [/(?:^|[\s(])$/, /^(?:99m|11|13|15|18|67|68|90|111|12[35]|131|177|201)$/],
];
const FOOTNOTE = /^(?:[\s,;()[\]–-]|\d|[*†‡§¶#®™©]|\b(?:[a-z]|[ivx]{2,4}|TM)\b)+$/;
const LONGEST_FOOTNOTE = 40;

export function roleOfSuperscript(before: string, raised: string): SuperscriptRole {
  const mark = raised.trim();
  if (mark.length > LONGEST_FOOTNOTE) return "apart";
  if (mark === "" || PARTS.some(([base, part]) => part.test(mark) && base.test(before))) return "part";
  return FOOTNOTE.test(mark) ? "footnote" : "apart";
}
