// Definitions that a text gives itself: "long form (SF)", "SF (long form)" and "SF = long form",
// after Schwartz and Hearst (2003).
import wordLists from "../../../../models/word-lists.json" with { type: "json" };
import { isGrammarWord } from "./alignment.ts";
import { type Definable, definableOf, NO_MISSING_LETTER, REMARKS } from "./definable.ts";
import { type LongForm, longFormEnding } from "./long-form.ts";

export interface Definition {
  shortForm: string;
  /** In the text's own words, on one line with single spaces. */
  longForm: string;
  /** Where the short form stands in the definition. */
  start: number;
  end: number;
  /** What the liberties of its alignment add up to: 0 for exact initials. */
  cost: number;
  /** The letters agree only loosely. */
  guess?: true;
}

/** Every search is bounded by this, which keeps the whole linear. */
const LONGEST_PHRASE = 160;
/** The cost of an alignment that takes at most one small liberty. */
const CLOSE_FIT = 1.2;
const BRACKETS = /[([]([^()[\]]{1,160}|(?:[^()[\]]|[([][^()[\]]{0,30}[)\]]){1,160})[)\]]/y;
/** What brackets hold before any afterthought: "(ABC; n=3)", "(ABC, or XYZ)", "(hereafter 'ABC')". */
const FIRST_ITEM =
  /^(\s*(?:(?:or|aka|hereafter|abbreviated(?: as)?|termed|called),? )?["'“‘]?)(.{0,24}?)["'”’]?\s*(;|[,:]\s| or | and |[=<>≤≥]|$)/s;
/** The last of several items: "(blood-brain barrier, BBB)", "(EC 1.15.1.1; SOD)". */
const LAST_ITEM = /[,;] (\S{2,12})$/;
/** These two are read backwards from a mark. */
const LAST_TOKEN = /(?<=(?<![\p{L}\p{N}\-/.&])([\p{L}\p{N}][\p{L}\p{N}\-/.&+]{1,11})( ?))/uy;
/** "EMLA cream (eutectic mixture of local anesthetics)" */
const TOKEN_BEFORE_NOUN = /(?<=(?<![\p{L}\p{N}\-/.&])(\p{Lu}[\p{Lu}\p{N}-]{2,11})( \p{Ll}{3,12} ))/uy;
/** What may stand before a long form in its brackets: alone, and with the first word. */
const ARTICLE = String.raw`^\W*(?:(?:an?|the|or|for|i\.e\.,?) )?\W*`;
const [ONLY_ARTICLE, OPENING] = ["$", "\\S*"].map((rest) => new RegExp(ARTICLE + rest, "i"));
/** What follows "SF =" in a legend. */
const LEGEND_ENTRY = /= ?(\p{L}{2}[\p{L}\d '’-]{3,80})(?=[;,.)\r\n]|$)/uy;
/** After the brackets of "systolic (SBP) and diastolic (DBP) blood pressure": the other items, and what they share. */
const SHARED_ENDING =
  /((?:(?:,|,? (?:and|or|versus))(?: [\p{L}\d-]{1,30}){1,3} ?[([][^()[\]]{1,30}[)\]]){0,5})((?: [\p{L}'’-]{3,30}){1,3})/uy;
/** The end of a sentence, clause, paragraph, list item or earlier definition. A lone line break may only be wrapping. */
const PHRASE_BREAK =
  /[.?!;:\n\t|)\]](?:(?<=[.?!])(?<!(?:\b\p{L}|\bSt|\bvs|\bspp?).)\s|(?<=\.)\s+(?=\p{Lu})|(?<=[;:])\s|(?<=\n)\s*(?:\n|[-*•]|\d+[.)])|(?<=[\t|])|(?<=\p{Lu}s?[)\]])(?:,| and| or) )/gu;
/** How brackets after a short form open when they give its result or its maker. */
const RESULT = new RegExp(`^(?:${wordLists.results.replaceAll(" ", "|")}) `, "i");
/** Brackets that go on to name another short form hold a list: "vaccines (DTaP, IPV, MMR)". */
const LIST = /^[^,]+(?:,| and) (?:\p{Lu}\p{Ll}?){2}[\p{L}\d-]*(?:,| and |$)/u;
/** Most brackets hold one of these, and are passed over at once: "(2.5 mg/dL)", "(Fig. 2)". */
const VALUE_OR_POINTER = /^(?!.*[a-z]{5})[\d<>≤≥~](?:[^A-Z]|(?<=[/md])L|U(?=\/))*$|^(?:Fig(?:ure)?s?|Tables?)\.? ?\d/;

/** Returns the definitions in the order of their brackets. Guesses are left out unless they are asked for. */
export function findDefinitions(text: string, { guesses = false }: { guesses?: boolean } = {}): Definition[] {
  const definitions: Definition[] = [];
  // indexOf runs at memory speed, and most of a note holds none of these marks.
  let [round, square, equals] = [find(text, "(", 0), find(text, "[", 0), find(text, "=", 0)];
  for (let at = Math.min(round, square, equals); at < text.length; at = Math.min(round, square, equals)) {
    const definition = at === equals ? definedInLegend(text, at) : definedAtBracket(text, at, definitions.at(-1));
    if (definition && (guesses || !definition.guess)) definitions.push(definition);
    if (at === round) round = find(text, "(", at + 1);
    else if (at === square) square = find(text, "[", at + 1);
    else equals = find(text, "=", at + 1);
  }
  return definitions;
}

function find(text: string, mark: string, from: number): number {
  const index = text.indexOf(mark, from);
  return index < 0 ? text.length : index;
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function definedAtBracket(text: string, open: number, previous?: Definition): Definition | undefined {
  const inside = matchAt(BRACKETS, text, open)?.[1];
  if (inside === undefined || VALUE_OR_POINTER.test(inside)) return undefined;
  const before = definedBefore(text, open, inside, previous);
  if (before && !before.guess) return before;
  const readings = [before, definedInside(text, open, inside), definedLast(text, open, inside)];
  return readings.find((found) => found && !found.guess) ?? readings.find(Boolean);
}

/** "long form (SF)" */
function definedBefore(text: string, open: number, inside: string, previous?: Definition): Definition | undefined {
  const { 1: lead = "", 2: shortForm = "", 3: separator = "" } = FIRST_ITEM.exec(inside) ?? [];
  const form = definableOf(shortForm);
  if (!form) return undefined;
  // Glued brackets hold a subscript or an ending, as in "p(a)" and "lesion(s)", unless they hold capitals.
  if (/\S/.test(text.charAt(open - 1)) && !/^.+\p{Lu}|^\p{Lu}./u.test(shortForm)) return undefined;
  const [phrase, close] = [phraseBefore(text, open), open + inside.length + 2];
  const own = longFormEnding(phrase, form);
  const found = withSharedEnding(text, { open, close, phrase, form }, own, previous) ?? own;
  // "protein kinase B (PKB/Akt)" gives a second name.
  if (!found) return /^\w{3,}\/\w+$/.test(inside) ? definedBefore(text, open, inside.split("/")[0]) : undefined;
  // "(P = 0.01)" and "(OR = 1.9)" report a value, and define their form only after its exact initials.
  if (/[=<>≤≥]/.test(separator) && (found.cost > 0.5 || shortForm.length === 1)) return undefined;
  if (found.guess && LIST.test(inside)) return undefined;
  // One letter agrees too easily, as a panel's label does, to count before it is seen in use.
  const guess = found.guess || (shortForm.length === 1 && !isUsedAfter(text, close, shortForm));
  return toDefinition(shortForm, open + 1 + lead.length, { ...found, guess });
}

/** An item of a list whose last words are written once: "complete (CR) or partial (PR) response". */
function withSharedEnding(
  text: string,
  { open, close, phrase, form }: { open: number; close: number; phrase: string; form: Definable },
  own?: LongForm,
  previous?: Definition,
): LongForm | undefined {
  const shares = own?.cost === 0 ? null : matchAt(SHARED_ENDING, text, close);
  if (!shares) return undefined;
  const { 1: others, 2: ending } = shares;
  const earlier = previous && open - previous.end < LONGEST_PHRASE ? previous.longForm : "";
  // "intravenous (IV) or oral (PO) vancomycin" shares nothing.
  const opensList = others !== "" && !(own && own.cost <= CLOSE_FIT) && !REMARKS.has(form.written.toLowerCase());
  if (!opensList && !earlier) return undefined;
  let shared = "";
  for (const word of ending.trim().split(" ")) {
    shared += ` ${word}`;
    if ((!opensList && !earlier.endsWith(shared)) || phrase.includes(shared)) continue;
    const found = longFormEnding(phrase.trimEnd() + shared, form);
    if (found && found.cost <= CLOSE_FIT && found.start < phrase.trimEnd().length && !isGrammarWord(word)) return found;
  }
  return undefined;
}

function isUsedAfter(text: string, from: number, letter: string): boolean {
  return text
    .slice(from, from + 3 * LONGEST_PHRASE)
    .split(/[\s,.;/-]/)
    .includes(letter);
}

/** "SF (long form)" */
function definedInside(text: string, open: number, inside: string): Definition | undefined {
  return definedAfter(text, open, LAST_TOKEN, inside) ?? definedAfter(text, open, TOKEN_BEFORE_NOUN, inside, CLOSE_FIT);
}

/** "SF = long form" */
function definedInLegend(text: string, equals: number): Definition | undefined {
  const phrase = matchAt(LEGEND_ENTRY, text, equals)?.[1];
  return phrase ? definedAfter(text, equals, LAST_TOKEN, phrase, CLOSE_FIT) : undefined;
}

/** A quick test: a long form's first word opens with one of the letters, and with the first if the fit must be close. */
function mayOpen(phrase: string, letters: string): boolean {
  if (/[^a-z]/.test(letters)) return true;
  const opening = OPENING.exec(phrase)?.[0].toLowerCase() ?? "";
  for (let at = 0; at < opening.length; at++)
    if ((at === 0 || opening[at - 1] < "a") && (letters.includes(opening[at]) || opening[at] > "z")) return true;
  return false;
}

/** The token that `pattern` finds before `end`, when the whole of the first item or clause of `inside` spells it. */
function definedAfter(
  text: string,
  end: number,
  pattern: RegExp,
  inside: string,
  mostCost: number = Infinity,
): Definition | undefined {
  const token = matchAt(pattern, text, end);
  if (!token) return undefined;
  const { 1: shortForm, 2: gap } = token;
  const small = shortForm.toLowerCase();
  const form = mayOpen(inside, small === shortForm ? small[0] : small) && definableOf(shortForm);
  if (!form) return undefined;
  const { isPlain } = form;
  if (isPlain && (shortForm.length < 3 || isGrammarWord(small) || !mayOpen(inside, small[0]))) return undefined;
  for (const phrase of new Set([inside.split(/;|,\s/)[0], inside.split(";")[0]])) {
    // Any word may stand before brackets, so one without capitals must be spelled by nearly a word to a letter.
    if (isPlain && (phrase.match(/[ -]/g)?.length ?? 0) < shortForm.length - 2) continue;
    if (!phrase.toLowerCase().includes(small[0])) continue;
    const found = longFormEnding(phrase, form);
    if (!found || found.cost > Math.min(mostCost, RESULT.test(phrase) ? 0 : isPlain ? CLOSE_FIT : Infinity)) continue;
    // Brackets after a short form more often hold a remark than its meaning, so a guess must find every letter.
    if (found.guess && (isPlain || (found.cost > NO_MISSING_LETTER && shortForm.length < 5))) continue;
    if (ONLY_ARTICLE.test(phrase.slice(0, found.start)))
      return toDefinition(shortForm, end - gap.length - shortForm.length, found);
  }
  return undefined;
}

/** "(long form, SF)" and "long form (remark; SF)" */
function definedLast(text: string, open: number, inside: string): Definition | undefined {
  const item = LAST_ITEM.exec(inside);
  const form = item && /\p{Lu}.*\p{Lu}/u.test(item[1]) && definableOf(item[1]);
  if (!form) return undefined;
  const [shortForm, start] = [item[1], open + 1 + inside.length - item[1].length];
  const within = longFormEnding(inside.slice(0, item.index), form);
  if (within?.start === 0 && !within.longForm.includes(", ")) return toDefinition(shortForm, start, within);
  const found = longFormEnding(phraseBefore(text, open), form);
  return found && toDefinition(shortForm, start, found);
}

function toDefinition(shortForm: string, start: number, { longForm, cost, guess }: LongForm): Definition {
  const end = start + shortForm.length;
  return guess ? { shortForm, longForm, start, end, cost, guess } : { shortForm, longForm, start, end, cost };
}

function phraseBefore(text: string, open: number): string {
  const from = Math.max(0, open - LONGEST_PHRASE);
  const window = text.slice(from, open);
  let start = from > 0 ? window.search(/\s|$/) : 0;
  while (PHRASE_BREAK.test(window)) start = PHRASE_BREAK.lastIndex;
  return window.slice(start);
}
