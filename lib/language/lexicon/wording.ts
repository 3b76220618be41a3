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

const respelled = remembering((word) =>
  RESPELLINGS.reduce((text, [from, to]) => text.replace(from, to), SAME_WORD.get(word) ?? word),
);

/** The same string for wordings that differ only in case, punctuation, plural, British spelling, small numerals or stop words. */
export const wordingKey = (wording: string): string => keyOfStems(wordingStems(wording));

/** Spaces go, so that "x-ray" is "xray", except between numbers: "1 2" is not "12". */
export const keyOfStems = (stems: readonly string[]): string => stems.join(" ").replace(/ (?:(?!\d)|(?<!\d ))/g, "");

/** The words that a wording's key is made of. */
export function wordingStems(wording: string): string[] {
  const words = /^[a-z]+(?: [a-z]+)*$/.test(wording) ? wording.split(" ") : wordsOf(wording);
  const meaningful = words.filter((word, index) => !isStopWord(word, words[index - 1]));
  return (meaningful.length > 0 ? meaningful : words).map(stem);
}

function wordsOf(wording: string): string[] {
  const plain = wording
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]s(?!\p{L})|\(s\)/gu, "");
  return plain.match(/\d(?:st|nd|rd|th)\b|\p{L}+|\p{N}+/gu) ?? [];
}

function isStopWord(word: string, previous = ""): boolean {
  return STOP_WORDS.has(word) || (word === "a" && BEFORE_ARTICLE.has(previous));
}

function stem(word: string, index: number, words: string[]): string {
  const roman = word.length > 4 ? 0 : ROMAN_NUMERALS.indexOf(word) + 1;
  // A numeral follows its noun ("type II"), which sets it apart from "IV fluids". "V" and "X" are as often letters.
  if (roman > 0 && index > 0 && word !== "x" && word !== "v") return String(roman);
  if (roman > 0 && words.length > 1 && /^iii?$/.test(word)) return String(roman);
  return respelled(word);
}
