// Letter statistics alone take a drug list or dense shorthand for Italian. So a text counts as foreign only when
// it has the small words or the letters of another language, hardly any of English, and the statistics agree.

import type { Awaitable } from "../../io/awaitable.ts";
import { once } from "../../io/once.ts";
import { ABSENT, extendHash, HASH_SEED, hashText, lookUp, packTable } from "../../language/text/int-table.ts";

/** Words, and shorthand, that no other language uses. Model-written, as is the next lists. */
const ENGLISH =
  `the and with without of for from this that she his were have been not but after when which who today daily
  left right pain denies reports states history given takes please call your you old year years days weeks pt hx c/o h/o
  s/p f/u`.split(/\s+/);

/** The small words of other languages that no English note uses. */
const FOREIGN = new Set(
  `une sont avec dans sur sous chez depuis qui que elle cette mais leur lors parmi entre suivi suivie avait peut tous
  quelle quelles quel aucun aucune ancien traitement
  der das ein eine einer einem einen eines und ist sind wird wurde wurden ohne bei nach seit zur zum zu auf aus nicht kein
  keine dass sich sie wir auch oder wegen unter noch bitte heute weiter bekannte bekannter
  las una por como muy desde hace tiene presenta refiere paciente cada sobre niega tratamiento antecedentes
  della dello dei delle degli nel nella alla che senza sono gli dopo anni paziente viene sul sulla terapia
  uma sem pelo pela foi ao anos
  het een voor niet zijn werd geen bij naar ook heeft sinds wordt bekend
  este sunt fost pentru sau unui unei prin pacientul
  och att inte ikke har jag eller efter etter ved
  nie jest oraz bez przez dla pacjent pacjentka jako byl oli ett
  bir ile olan yok yang dengan tidak untuk dari pasien mga`.split(/\s+/),
);

/** Those that may also be English shorthand, as "ha", "si" and "le" are. They only add to other evidence. */
const MAYBE_FOREIGN = new Set(
  `le la les des un du de et est sans pour par au aux il ses ce ces ne pas ou ans den dem mit von vom er el los del con sin
  para y es su sus se al en di ha da lo e com dos em nos tem van si cu din som og av af ja ei ve bu dan ang sa`.split(
    /\s+/,
  ),
);
const MAYBE_WEIGHT = 0.34;

/** By its hash, an English word's place in its list. A foreign word has the place after the last. */
const SMALL_WORDS = packTable(
  new Map([...ENGLISH, ...FOREIGN].map((word, place) => [hashText(word), Math.min(place, ENGLISH.length)])),
);
/** The characters of `\w`, in lower case. The others are 0. */
const FOLDED = Uint8Array.from({ length: 0x80 }, (_, code) =>
  /\w/.test(String.fromCharCode(code)) ? String.fromCharCode(code).toLowerCase().charCodeAt(0) : 0,
);
const SLASH = 0x2f;

/** Each small word, also the `l'` and `d'` of French and Italian, and each character of a script without spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\b(?:l|d|qu|dell|all)['’](?=\p{L}{3})|[\p{L}\p{M}]+/giu;
/** Not the accent in a name, a unit such as µg, a Greek symbol or UTF-8 that was read as Windows-1252. */
const FOREIGN_LETTERS =
  /^[a-z]*[ß-áã-îð-öø-ÿ\u0100-\u024f\u1e00-\u1eff]|^[a-z]+[âï][a-z]|\p{sc=Greek}{3}|[^\0-\u03ff\u1e00-\u2fff\ufb00-\u{10ffff}]|['’]$/u;
/** An English note may quote its patient, and has words that English borrowed. */
const NO_EVIDENCE =
  /"[^"\n]{0,300}"|“[^”\n]{0,300}”|caf[eé].au.lait|fiancée?|naïve|déjà.vu|d[ée]bride\w*|pur[ée]e\w*|r[ée]sumé|de novo|en bloc|de la \p{Lu}|\S*[ÃÂ][^A-Z\s]\S*/gu;

const SAMPLE_LENGTH = 1500;
/** This many different English words make a text English, whatever else it holds. */
const ENOUGH_ENGLISH = 5;
const LEAST_WORDS = 4;
/** The least weight of the foreign words, and their least share of all. */
const WITH_SMALL_WORDS = { weight: 2, share: 0.12 };
const BY_LETTERS_ALONE = { weight: 5, share: 0.3 };
/** How many foreign words it takes to outweigh an English one. */
const ENGLISH_WEIGHT = 4;

const statistics = once(() => import("franc-min"));

interface Signs {
  /** How many different English words there are. */
  english: number;
  /** Whether there is a letter, a small word or an `l'` of another language. Terse English has none. */
  isAnyForeign: boolean;
}

/** Reads until it has met `most` English words. Every note comes through here, and patterns are slower. */
function signsIn(text: string, most: number): Signs {
  const found: number[] = [];
  let isAnyForeign = false;
  for (let at = 0; at < text.length && found.length < most; at++) {
    const start = at;
    let hash = HASH_SEED;
    let code = text.charCodeAt(at);
    while (code < 0x80 && FOLDED[code] !== 0) {
      hash = extendHash(hash, FOLDED[code]);
      code = ++at < text.length ? text.charCodeAt(at) : 0;
    }
    if (code >= 0xc0) isAnyForeign ||= code <= 0x1fff || (code >= 0x3000 && code <= 0xd7ff);
    if (at === start + 1 && (code === SLASH || code === 0x27 || code === 0x2019)) {
      if (code !== SLASH) isAnyForeign ||= /[ld]/i.test(text[start]);
      else if (/^\w(?!\w)/.test(text.slice(at + 1, at + 3))) hash = hashText(text.slice(start, at + 2).toLowerCase());
    }
    const place = at > start ? lookUp(SMALL_WORDS, hash) : ABSENT;
    if (place === ENGLISH.length) isAnyForeign = true;
    else if (place !== ABSENT && (code < 0xc0 || code > 0x24f) && !found.includes(place)) found.push(place);
  }
  return { english: found.length, isAnyForeign };
}

export const hasEnglishWord = (text: string): boolean => signsIn(text, 1).english > 0;

/** Capitals are shorthand, such as LA or DES, unless the whole text is in them. */
function weightOf(word: string, isAllCapitals: boolean): number {
  const small = word.toLowerCase();
  if (!isAllCapitals && word.slice(1) !== small.slice(1)) return 0;
  if (FOREIGN_LETTERS.test(isAllCapitals ? small : word)) return /^[à-ÿ]+$/.test(small) ? MAYBE_WEIGHT : 1;
  return FOREIGN.has(small) ? 1 : MAYBE_FOREIGN.has(small) ? MAYBE_WEIGHT : 0;
}

/** Whether so many words look foreign that it cannot be a name or two, and they outweigh the English ones. */
function looksForeign(sample: string, englishWords: number): boolean {
  const isAllCapitals = !/[a-zà-ÿ]/.test(sample);
  const words = sample.match(WORD) ?? [];
  const foreign = words.filter((word) => weightOf(word, isAllCapitals) > 0);
  const weights = Array.from(new Set(foreign), (word) => weightOf(word, isAllCapitals));
  const least = foreign.some((word) => /^[a-z]+['’]?$/i.test(word)) ? WITH_SMALL_WORDS : BY_LETTERS_ALONE;
  return (
    words.length >= LEAST_WORDS &&
    weights.includes(1) &&
    foreign.length >= least.share * words.length &&
    weights.reduce((sum, weight) => sum + weight) >= least.weight + ENGLISH_WEIGHT * englishWords
  );
}

/** Whether a text is plainly in another language than English. In doubt it is not. */
export function isForeignText(text: string): Awaitable<boolean> {
  const enough = ENOUGH_ENGLISH + text.length / SAMPLE_LENGTH;
  const { english, isAnyForeign } = signsIn(text, enough);
  if (english >= enough || !isAnyForeign) return false;
  // The middle, since a letter opens and ends with names and addresses.
  const from = Math.max(0, (text.length - SAMPLE_LENGTH) / 2);
  const sample = text.slice(from, from + SAMPLE_LENGTH);
  if (!looksForeign(sample.replace(NO_EVIDENCE, " "), english)) return false;
  return statistics().then(({ franc }) => !/^(?:eng|und)$/.test(franc(sample)));
}
