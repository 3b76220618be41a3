import { deflateSync } from "node:zlib";

/** Makes "~" a glyph with no character, as some writers do with ligatures. */
const CHARACTER_MAP = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <7e> <0000> endbfchar";

/** A PDF with one page for each content stream. */
export const pdfOf = (...contents: string[]): Buffer => pdfWith("", [], ...contents);

/** `pageKeys` go into each page, and may refer to `more` objects, which are numbered from 100. */
export function pdfWith(pageKeys: string, more: string[], ...contents: string[]): Buffer {
  const pages = contents.flatMap((content, index) => {
    const data = deflateSync(content).toString("latin1");
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>/XObject<</X 100 0 R>>>>${pageKeys}/Contents ${5 + 2 * index} 0 R>>`,
      `<</Length ${data.length}/Filter/FlateDecode>>\nstream\n${data}\nendstream`,
    ];
  });
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${contents.length}/Kids[${contents.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`,
    `<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode ${4 + pages.length} 0 R>>`,
    ...pages,
    `<</Length ${CHARACTER_MAP.length}>>\nstream\n${CHARACTER_MAP}\nendstream`,
  ];
  const body = [objects, more]
    .flatMap((some, group) => some.map((object, index) => `${index + (group ? 100 : 1)} 0 obj\n${object}\nendobj\n`))
    .join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`, "latin1");
}

export const pageOf = (...lines: string[]): string =>
  `BT /F 12 Tf 50 700 Td 14 TL ${lines.map((line) => `(${line}) '`).join(" ")} ET`;
