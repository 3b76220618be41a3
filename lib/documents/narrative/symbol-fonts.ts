// In these fonts a character's code says nothing of what is drawn: the "m" of Symbol is µ.
import { codePoint } from "dingbat-to-unicode";

export type SymbolFont = "Symbol" | "Webdings" | "Wingdings" | "Wingdings 2" | "Wingdings 3";

/** Word moves the codes of such a font into the private use area. */
const PRIVATE_USE = 0xf000;

/** `name` may be a list, as in CSS, of which the first is used. */
export function symbolFontNamed(name: string): SymbolFont | undefined {
  const first = name.split(/[,;]/)[0].replace(/["'\s]|-?regular/gi, "");
  if (/^(?:symbol(?:mt|ps|psmt|std)?|standardsymbols(?:l|ps))$/i.test(first)) return "Symbol";
  if (/^webdings$/i.test(first)) return "Webdings";
  const wingdings = /^wingdings([23])?$/i.exec(first);
  return wingdings ? (`Wingdings ${wingdings[1] ?? ""}`.trim() as SymbolFont) : undefined;
}

/** What the font draws for a text, in as many UTF-16 units. A µ or a bullet that is written as such is meant so. */
export function drawnIn(font: SymbolFont | undefined, text: string): string {
  if (!font) return text;
  return text.replace(/(?![µ·\uf0b7])[!-~¡-ÿ\uf021-\uf0ff]/g, (written) => {
    const drawn = codePoint(font, written.charCodeAt(0) % PRIVATE_USE)?.string ?? written;
    return drawn.length === 1 ? drawn.replace("−", "-") : "▪";
  });
}

/** The character that Word's field `SYMBOL 109 \f "Symbol"` stands for. Without `\f` it is in the font around it. */
export function symbolOfField(instruction: string, around: SymbolFont | undefined): string | undefined {
  const code = Number(/^\s*SYMBOL\s+(0x[\da-f]{1,4}|\d{1,5})\b/i.exec(instruction)?.[1]);
  if (!(code >= 0x20 && code <= 0xffff)) return undefined;
  const name = /\\f\s*("[^"]*"|\S+)/i.exec(instruction)?.[1];
  return drawnIn(name ? symbolFontNamed(name) : around, String.fromCharCode(code));
}
