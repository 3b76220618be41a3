// Characters that were decoded wrongly, lost, or only meant for the typesetter.
import { BASE_LENGTH, roleOfSuperscript } from "../superscripts.ts";
import { NO_WORD, type Repair, textAfter, textBefore } from "./repair.ts";

/** What Windows-1252 shows for the bytes from 0x80 to 0x9F. */
const WINDOWS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const LATER_BYTE = `[\\x80-\\xbf${WINDOWS}]`;

function asUtf8(misread: string): string | undefined {
  const bytes = Array.from(misread, (shown) => (shown > "\xff" ? 0x80 + WINDOWS.indexOf(shown) : shown.charCodeAt(0)));
  const text = Buffer.from(bytes).toString();
  return text.includes("\ufffd") && misread !== "ï¿½" ? undefined : text;
}

/** UTF-8 that was read as Windows-1252 or Latin-1. Of â€\x9d the last byte is often dropped, and so is that of Â\xa0. */
const mojibake: Repair = {
  pattern: new RegExp(`[ÂÃÅÆËÎÏ]${LATER_BYTE}|[âï]${LATER_BYTE}{2}|ð${LATER_BYTE}{3}|(â€|Â(?= ))`, "g"),
  mend: ({ 0: misread, 1: cutOff }) => (cutOff ? " " : asUtf8(misread)),
};

/** The same, read as Mac OS Roman. */
const macMojibake: Repair = {
  pattern: /‚Ä[ôòúùìî¢]|¬[†µ]|Œº/g,
  mend: ({ 0: misread }) => (/[µº]/.test(misread) ? "µ" : /[ôò]/.test(misread) ? "’" : " "),
};

/** A soft hyphen, Word's own (U+001F), and marks of no width. A space of no width may also part two words. */
const invisibles: Repair = {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Word's optional hyphen
  pattern: /[\xad\x1f](?:[ \t]*\r?\n[ \t]*)?|[\u200c-\u200f\u2060\ufeff]|\u200b(?<=[a-z].)(?=[a-z])/g,
  mend: (match) => (match[0][0] === "\xad" && /\d/.test(textAfter(match, 1)) ? "-" : ""),
};

/** Word's non-breaking hyphen, the µ of the Symbol font, and what Calibri's ligatures become when they are copied. */
const STAND_INS: Record<string, string> = { "\x1e": "-", "\uf06d": "µ", Ɵ: "ti", Ʃ: "tt", ƫ: "tti", Ō: "ft" };

/** Also ligatures, subscripts, full-width letters, unit signs such as ㎍, and Windows-1252 that was read as Latin-1. */
const variants: Repair = {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: Word's non-breaking hyphen
  pattern: /[\x1e\x80-\x84\x86-\x9fƟƩƫ₀-₉\u3380-\u33df\uf06d\ufb00-\ufb06\uff01-\uff5e]|Ō(?<=[a-z].)/g,
  mend: ({ 0: written }) => STAND_INS[written] ?? WINDOWS[written.charCodeAt(0) - 0x80] ?? written.normalize("NFKC"),
};

/** The ² of m² is part of its word. A footnote's is left, since it is a token of its own. */
const superscripts: Repair = {
  pattern: /[²³](?<=\p{L}.)(?![¹²³⁰-⁻])/gu,
  mend(match) {
    const digit = match[0].normalize("NFKC");
    return roleOfSuperscript(textBefore(match, BASE_LENGTH), digit) === "part" ? digit : undefined;
  },
};

/** U+FFFD, and what PDF.js and pdfminer give for a glyph with no character. */
const LOST = "(?:[\\ufffd\\0]|\\(cid:\\d{1,5}\\))";
const MICRO_UNIT = "(?:[gGlLmMsU]|IU|mol|Ci|Eq|kat)(?![A-Za-z])";

/** A unit that has lost its µ must not be read as a thousand or a million times as much. */
const lostMicroSigns: Repair = {
  pattern: new RegExp(
    `${LOST}{1,2}${MICRO_UNIT}(?<![A-Za-z]${LOST}{1,2}\\w+)|(?<=[\\d/] ?)\\?{1,2}(?![sm]\\b)${MICRO_UNIT}`,
    "g",
  ),
  mend: () => NO_WORD,
};

/** The pieces of "pa�ent" are no words. Capitals and units beside a lost quotation mark, dash or space still are. */
const lostLetters: Repair = {
  pattern: new RegExp(`(?<![A-Za-z])[A-Z]?[a-z]{0,30}(?:${LOST}[a-z]{0,30}){1,8}(?<![a-z](?=[A-Z]))|${LOST}s\\b`, "g"),
  mend(match) {
    const isAfterNumber = /\d/.test(textBefore(match, 1));
    // A fixed-width export pads its lines with NUL.
    const isPadding = match[0].endsWith("\0") && /^[\0\r\n]?$/.test(textAfter(match, 1));
    return /[a-z]/.test(match[0]) && !isAfterNumber && !isPadding ? NO_WORD : undefined;
  },
};

/** Mojibake is often two layers deep. */
export const GLYPHS: readonly Repair[] = [mojibake, mojibake, macMojibake, invisibles, variants, superscripts];

export const LOST_GLYPHS: readonly Repair[] = [lostMicroSigns, lostLetters];
