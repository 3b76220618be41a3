// Words that a line end or a typist's spacing took apart.
import { type Known, type Repair, textAfter, textBefore } from "./repair.ts";

const REACH = 40;

/** The form may be the two pieces beside the break, or all that they are joined to: mg/kg/⏎day. */
function isWrappedForm(before: string, mark: string, after: string, known: Known): boolean {
  const lefts = [/[\p{L}\d]+$/u, /[\p{L}\d][\p{L}\d/-]*$/u, /\p{L}+$/u].map((piece) => piece.exec(before)?.[0]);
  const rights = [/^[\p{L}\d]+/u, /^[\p{L}\d/-]*[\p{L}\d]/u].map((piece) => piece.exec(after)?.[0]);
  return lefts.some((left) => rights.some((right) => left && right && known.isShortForm(left + mark + right)));
}

function isHyphenatedWord(before: string, after: string, known: Known): boolean {
  const left = /\p{L}+$/u.exec(before)?.[0] ?? "";
  const right = /^\p{L}+/u.exec(after)?.[0] ?? "";
  const isSmall = /^\p{L}\p{Ll}+$/u.test(left) && /^\p{Ll}{2,}$/u.test(right);
  if (!isSmall && !(/^\p{Lu}{2,}$/u.test(left) && /^\p{Lu}{2,}$/u.test(right))) return false;
  if (known.isWord(left + right)) return true;
  // A rare word shows in that its second half is nothing by itself. Otherwise the hyphen may mean "negative".
  return isSmall && !known.isWord(right) && !known.isShortForm(right);
}

const wrappedWords: Repair = {
  pattern: /[-‐/](?<=[\p{L}\d].)[ \t]{0,3}(?:\r\n?|\n){1,2}[ \t]{0,40}(?=[\p{L}\d])/gu,
  mend(match, known) {
    const [before, mark, after] = [textBefore(match, REACH), match[0][0], textAfter(match, REACH)];
    if (mark !== "/" && isHyphenatedWord(before, after, known)) return "";
    // A line that opens with "2." or "2)" is an item of a list.
    return !/^\d+[.)]\s+\p{L}/u.test(after) && isWrappedForm(before, mark, after, known) ? mark : undefined;
  },
};

const wrappedBeforeSlash: Repair = {
  pattern: /(?:\r\n?|\n)\/(?=\p{L})/gu,
  mend: (match, known) =>
    isWrappedForm(textBefore(match, REACH), "/", textAfter(match, REACH), known) ? "/" : undefined,
};

/** More letters than this in a row are no list of grades or sides, even when they spell nothing known. */
const MOST_LONE_LETTERS = 7;
const SPACED_BEFORE = /\b[A-Za-z](?: [A-Za-z]){3}:?[ \t]{2,6}$/;
const SPACED_AFTER = /^:?[ \t]{2,6}[A-Za-z](?: [A-Za-z]){3}\b/;

/** "D I S C H A R G E". Two or three letters count only beside a longer word that is spaced too. */
const spacedLetters: Repair = {
  pattern: /(?<![\w/'’.&-])[A-Za-z](?: [A-Za-z](?![\w/'’&])){1,60}/g,
  mend(match, known) {
    const word = match[0].replaceAll(" ", "");
    if (!/^(?:[A-Z]+|[A-Z]?[a-z]+)$/.test(word) && word.length <= MOST_LONE_LETTERS) return undefined;
    const isAmongSpaced = (): boolean =>
      SPACED_BEFORE.test(textBefore(match, 20)) || SPACED_AFTER.test(textAfter(match, 20));
    if (word.length < 4) return isAmongSpaced() ? word : undefined;
    return word.length > MOST_LONE_LETTERS || known.isWord(word) || isAmongSpaced() ? word : undefined;
  },
};

export const WRAPPED_WORDS: readonly Repair[] = [wrappedWords, wrappedBeforeSlash];

export const SPACED_LETTERS: readonly Repair[] = [spacedLetters];
