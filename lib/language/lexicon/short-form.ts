import { foldText } from "../text/characters.ts";
import { remembering } from "../text/remembering.ts";

/** Stands for any whole number in a generative form such as `q#h`, and in its expansion. */
export const ANY_NUMBER = "#";

export const withoutDots = (written: string): string => written.replaceAll(".", "");

/** What all the written variants of a short form share: `P.O.`, `po` and `PO` have the key `po`. */
export const shortFormKey = (written: string): string => foldText(withoutDots(written)).replace(/\s+/g, " ").trim();

/** `PVCs` and `EKG's` without their ending. Only a capital or a digit shows that an s is no part of the form. */
export const singularOf = (written: string): string => written.replace(/(?<=.[\p{Lu}\d])['’]?s$/u, "");

const numbersIn = remembering((text) => [...(foldText(text).match(/#|\d+/g) ?? [])]);
const piecesOf = remembering((expansion) => expansion.split(ANY_NUMBER));

/** Puts the numbers of a mention into a generative form's expansion. */
export function fillNumbers(expansion: string, key: string, written: string): string {
  const slots = numbersIn(key);
  const numbers = numbersIn(written)
    .filter((number) => number !== ANY_NUMBER)
    .filter((_, n) => slots[n] === ANY_NUMBER);
  return piecesOf(expansion).reduce((filled, piece, n) => filled + (numbers[n - 1] ?? "") + piece);
}
