export const UNMET = 0;
export const SMALL_LETTER = 1;
export const CAPITAL_LETTER = 2;
export const DIGIT = 3;
export const SPACE = 4;
export const NEW_LINE = 5;
export const OTHER = 6;

/** Both tables are filled as characters are met. */
export const characterClass: Uint8Array = new Uint8Array(0x10000);
/** The character in lower case, with typographic apostrophes, dashes, subscript digits and the micro signs made plain. */
export const foldedCode: Uint16Array = new Uint16Array(0x10000);

function classOf(character: string): number {
  if (/[a-z]/.test(character)) return SMALL_LETTER;
  if (/[A-Z]/.test(character)) return CAPITAL_LETTER;
  if (/[\d₀-₉]/.test(character)) return DIGIT;
  if (/[\n\r\f\v\u0085\u2028\u2029]/.test(character)) return NEW_LINE;
  if (character <= " " || /[\s\u200b]/.test(character)) return SPACE;
  if (character <= "\x7f") return OTHER;
  if (/\p{Lu}/u.test(character)) return CAPITAL_LETTER;
  return /[\p{Ll}\p{M}]/u.test(character) ? SMALL_LETTER : OTHER;
}

function learnCharacter(code: number): number {
  const character = String.fromCharCode(code);
  const plain = character
    .replace(/[’‘´`]/, "'")
    .replace(/[‐‑‒–−]/, "-")
    .replace("μ", "µ")
    .replace(/[₀-₉]/, (digit) => digit.normalize("NFKC"));
  foldedCode[code] = plain.toLowerCase().charCodeAt(0);
  characterClass[code] = classOf(character);
  return characterClass[code];
}

export const classOfCode = (code: number): number => characterClass[code] || learnCharacter(code);

/** Learns the characters of the word that starts at the offset, and the one after it. */
export function learnCharactersAt(codes: Uint16Array, from: number): void {
  for (let at = from; classOfCode(codes[at]) <= CAPITAL_LETTER; ) at++;
}

// The tokenizer steps over the later digits of a number without looking them up.
for (let code = 48; code <= 57; code++) learnCharacter(code);

export function foldText(text: string): string {
  let folded = "";
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (characterClass[code] === UNMET) learnCharacter(code);
    folded += String.fromCharCode(foldedCode[code]);
  }
  return folded;
}

let units = new Uint16Array(4096);
let unitBytes = Buffer.from(units.buffer);

/** A text's code units and then a line break, until the next call. An array is much quicker to walk than a string. */
export function codeUnitsOf(text: string): Uint16Array {
  if (text.length >= units.length) {
    units = new Uint16Array(2 * text.length);
    unitBytes = Buffer.from(units.buffer);
  }
  unitBytes.write(text, "utf16le");
  units[text.length] = 10;
  return units;
}
