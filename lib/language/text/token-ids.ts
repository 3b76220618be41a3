// A mark's id is its ASCII code, and so is a single digit's. The other ids below FIRST_WORD take unused codes.

export const UNSEEN_WORD = 0;
/** Where a fragment was cut from its text, so that nothing is known of the neighbour. */
export const EDGE = 1;
export const TWO_DIGITS = 2;
export const THREE_DIGITS = 3;
export const MANY_DIGITS = 4;
export const DECIMAL = 5;
export const SYMBOL = 6;
/** A de-identification mark that stands for a name. */
export const NAME_MARK = 7;
/** Any other de-identification mark, a URL or an e-mail address. */
export const OPAQUE_TEXT = 8;
/** No word of the vocabulary, but the beginning of one. */
export const CLIPPING = 9;
export const LINE_BREAK = 10;
export const PERCENT = 37;
export const APOSTROPHE = 39;
export const OPEN_BRACKET = 40;
export const CLOSE_BRACKET = 41;
export const COMMA = 44;
export const HYPHEN = 45;
export const FULL_STOP = 46;
export const SLASH = 47;
export const ZERO = 48;
export const NINE = 57;
export const COLON = 58;
export const SEMICOLON = 59;
export const FIRST_WORD = 128;

// A token's kind. The four kinds of word come first.
export const LOWER = 0;
export const TITLE = 1;
export const UPPER = 2;
export const MIXED = 3;
export const NUMBER = 4;
export const OPAQUE = 5;
export const MARK = 6;
export const BREAK = 7;
