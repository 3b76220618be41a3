// Letter statistics alone take a drug list or dense shorthand for Italian. So a text counts as foreign only when
// it has the small words or the letters of another language, hardly any of English, and the statistics agree.
import { once } from "../../io/once.ts";

/** Words, and shorthand, that no other language uses. Model-written, as is the next lists. */
const ENGLISH = new RegExp(
  `\\b(?:${`the and with without of for from this that she his were have been not but after when which who today daily left
  right pain denies reports states history given takes please call your you old year years days weeks pt hx c/o h/o s/p
  f/u`
    .split(/\s+/)
    .join("|")})(?![\\w\\xc0-\\u024f])`,
  "gi",
);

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

/** A quick test that spares terse English the rest. */
const ANY_SIGN = new RegExp(`[\\xc0-\\u1fff\\u3000-\\ud7ff]|\\b(?:${[...FOREIGN].join("|")}|[ld](?=['’]))\\b`, "i");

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

/** How many different English words a text has, up to `most`. */
export function countEnglishWords(text: string, most: number): number {
  const found = new Set<string>();
  ENGLISH.lastIndex = 0;
  for (let match = ENGLISH.exec(text); match && found.add(match[0].toLowerCase()).size < most; ) {
    match = ENGLISH.exec(text);
  }
  return found.size;
}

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
export async function isForeignText(text: string): Promise<boolean> {
  const enough = ENOUGH_ENGLISH + text.length / SAMPLE_LENGTH;
  const english = countEnglishWords(text, enough);
  if (english >= enough) return false;
  // The middle, since a letter opens and ends with names and addresses.
  const from = Math.max(0, (text.length - SAMPLE_LENGTH) / 2);
  const sample = text.slice(from, from + SAMPLE_LENGTH);
  if (!ANY_SIGN.test(sample) || !looksForeign(sample.replace(NO_EVIDENCE, " "), english)) return false;
  return !/^(?:eng|und)$/.test((await statistics()).franc(sample));
}
