import type { AnnotatedPassage } from "../../documents/narrative/narrative.ts";
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import { wordsAround } from "../../language/text/words-around.ts";
import { coloursIf, formatTable, printable } from "./output.ts";

const HEADINGS = ["ABBREVIATION", "EXPANSION", "CUI", "CONFIDENCE", "STATUS", "CONTEXT"];
const STATUS_COLUMN = HEADINGS.indexOf("STATUS");
const CONTEXT_REACH = 20;

function contextOf(text: string, mention: Abbreviation): string {
  return wordsAround(text, mention, CONTEXT_REACH).join(mention.text).replace(/\s+/g, " ").trim();
}

function rowsOf(text: string, mention: Abbreviation, listsAlternatives: boolean): string[][] {
  const { status, expansion, cui = "", confidence, errorProne, alternatives = [] } = mention;
  const own = [
    mention.text,
    status === "uncertain" ? `${expansion}?` : (expansion ?? ""),
    cui,
    status === "unknown" ? "" : confidence.toFixed(3),
    errorProne ? `${status}, error-prone` : status,
    contextOf(text, mention),
  ];
  const others = listsAlternatives ? alternatives : [];
  return [own, ...others.map((other) => ["", `or ${other.expansion}`, other.cui ?? "", other.confidence.toFixed(3)])];
}

/** One note's mentions, for a person to read. */
export function mentionTable(
  heading: string,
  passages: readonly AnnotatedPassage[],
  { colour, alternatives, remarks = [] }: { colour: boolean; alternatives?: boolean; remarks?: readonly string[] },
): string {
  const { bold, dim, green, yellow, red } = coloursIf(colour);
  const rows = passages.flatMap(({ text, mentions }) =>
    mentions.flatMap((mention) => rowsOf(text, mention, alternatives === true)),
  );
  const paint = (cell: string, row: number, column: number): string => {
    if (row === 0 || column > STATUS_COLUMN) return dim(cell);
    if (column < STATUS_COLUMN) return column === 0 ? bold(cell) : cell;
    return (cell.startsWith("resolved") ? green : cell.startsWith("uncertain") ? yellow : red)(cell);
  };
  const nothing = remarks.length > 0 ? "" : "No abbreviations found.\n";
  const table = rows.length > 0 ? formatTable([HEADINGS, ...rows], paint) : nothing;
  return `${bold(printable(heading))}\n${table}${remarks.map((remark) => `${remark}\n`).join("")}\n`;
}
