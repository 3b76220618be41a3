import { extendHash, HASH_SEED } from "../text/int-table.ts";
import { remembering } from "../text/remembering.ts";

const STOP_WORDS = new Set(["an", "and", "of", "or", "the"]);
/** "a" is an article only after one of these; elsewhere it names something, as in "vitamin A deficiency". */
const BEFORE_ARTICLE = new Set(["as", "at", "by", "for", "from", "in", "of", "on", "to", "with"]);

const CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const ROMAN_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii".split(" ");
const IRREGULAR_PLURALS = { feet: "foot", teeth: "tooth", children: "child", women: "woman", men: "man" };
const SAME_WORD = new Map<string, string>([
  ...CARDINALS.map((word, value): [string, string] => [word, String(value)]),
  ...Object.entries({ ...IRREGULAR_PLURALS, "1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth" }),
]);

/** Applied in order to each word: first the endings of plurals, then British spellings. */
const RESPELLINGS: [RegExp, string][] = [
  [/(?<=\p{L}{2})ies$/u, "y"],
  [/(?<=\p{L}{3})sis$/u, "s"],
  [/(?<=\p{L}{2})(?<!s)s$/u, ""],
  [/(?<=\p{L}{2}[bt])re$/u, "er"],
  [/(?<=gram)me$/, ""],
  [/(?<=\p{L}{2})e$/u, ""],
  [/(?<=\p{L}{2})s+$/u, ""],
  [/(?<=\p{L}{3}[iy])z(?=ation|ed|er|ing|$)/u, "s"],
  [/(?<=\p{L}{3}[iy])s$/u, ""],
  [/(?<=\p{L}{3})our/u, "or"],
  [/[ao]e(?=\p{L})/gu, "e"],
  [/sulph/, "sulf"],
  [/leuc(?=o|em)/, "leuk"],
];

/** All that a key needs to know of a word. */
interface Word {
  text: string;
  stem: string;
  isStop: boolean;
  isBeforeArticle: boolean;
  /** Its value as a Roman numeral, or 0. */
  roman: number;
}

const wordOf = remembering(
  (text): Word => ({
    text,
    stem: RESPELLINGS.reduce((stem, [from, to]) => stem.replace(from, to), SAME_WORD.get(text) ?? text),
    isStop: STOP_WORDS.has(text),
    isBeforeArticle: BEFORE_ARTICLE.has(text),
    roman: ROMAN_NUMERALS.indexOf(text) + 1,
  }),
);

/** The same string for wordings that differ only in case, punctuation, plural, British spelling, small numerals or stop words. */
export const wordingKey = (wording: string): string => keyOfStems(wordingStems(wording));

/** Spaces go, so that "x-ray" is "xray", except between numbers: "1 2" is not "12". */
export const keyOfStems = (stems: readonly string[]): string => stems.join(" ").replace(/ (?:(?!\d)|(?<!\d ))/g, "");

/** The words that a wording's key is made of. */
export function wordingStems(wording: string): string[] {
  const words = simpleWordsOf(wording.toLowerCase()) ?? wordsOf(wording);
  const meaningful = words.filter(
    ({ text, isStop }, index) => !isStop && !(text === "a" && index > 0 && words[index - 1].isBeforeArticle),
  );
  return (meaningful.length > 0 ? meaningful : words).map(stemOf);
}

function wordsOf(wording: string): Word[] {
  const plain = wording
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]s(?!\p{L})|\(s\)/gu, "");
  return (plain.match(/\d(?:st|nd|rd|th)\b|\p{L}+|\p{N}+/gu) ?? []).map((word) => wordOf(word));
}

/** What `wordsOf` gives for ASCII with no ordinal, `'s` or `(s)`, which is most text, in a third of the time. */
function simpleWordsOf(lower: string): Word[] | undefined {
  if (/[^\0-\x7f]|['(]s|\d[snrt][tdh]/.test(lower)) return undefined;
  const words: Word[] = [];
  for (let at = 0, start = 0, last = 0, hash = HASH_SEED; at <= lower.length; at++) {
    const code = at < lower.length ? lower.charCodeAt(at) : 0;
    const kind = code >= 0x61 && code <= 0x7a ? 1 : code >= 0x30 && code <= 0x39 ? 2 : 0;
    if (kind !== last) {
      if (last !== 0) words.push(wordAt(lower, start, at, hash));
      start = at;
      last = kind;
      hash = HASH_SEED;
    }
    hash = extendHash(hash, code);
  }
  return words;
}

/** The last word that had each hash. Finding one here takes no new string. */
const recentWords = new Array<Word | undefined>(1 << 14);

function wordAt(lower: string, start: number, end: number, hash: number): Word {
  const slot = hash >>> 18;
  const recent = recentWords[slot];
  if (recent?.text.length === end - start && lower.startsWith(recent.text, start)) return recent;
  recentWords[slot] = wordOf(lower.slice(start, end));
  return recentWords[slot];
}

function stemOf({ text, stem, roman }: Word, index: number, words: Word[]): string {
  if (roman === 0) return stem;
  // A numeral follows its noun ("type II"), which sets it apart from "IV fluids". "V" and "X" are as often letters.
  if (index > 0 && text !== "x" && text !== "v") return String(roman);
  return words.length > 1 && /^iii?$/.test(text) ? String(roman) : stem;
}
