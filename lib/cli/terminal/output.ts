import { once } from "node:events";
import { styleText } from "node:util";
import { inFigures } from "../../io/limits.ts";

type Colours = Record<"bold" | "dim" | "green" | "yellow" | "red", (text: string) => string> & { isOn: boolean };

/** The caller says whether colour is on, since a thread's standard output is never a terminal. */
export function coloursIf(isOn: boolean): Colours {
  const style = (name: Exclude<keyof Colours, "isOn">) => (text: string) =>
    isOn ? styleText(name, text, { validateStream: false }) : text;
  return {
    isOn,
    bold: style("bold"),
    dim: style("dim"),
    green: style("green"),
    yellow: style("yellow"),
    red: style("red"),
  };
}

/** Colours for standard output. Off a terminal, or with NO_COLOR set, they leave text as it is. */
export const colours: Colours = coloursIf(process.stdout.isTTY === true && process.stdout.hasColors());

/** Writes to standard output, and waits for a slow reader so that memory stays flat. */
export async function print(data: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(data)) await once(process.stdout, "drain");
}

/** A note's control characters must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

export function counted(count: number, noun: string): string {
  return `${inFigures(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const WIDEST_PADDING = 48;

/** Lays rows out in columns. `paint` may colour a cell once it has been measured. */
export function formatTable(
  rows: readonly (readonly string[])[],
  paint: (cell: string, row: number, column: number) => string = (cell) => cell,
): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(cell.length, WIDEST_PADDING));
    });
  }
  const lines = rows.map((row, index) =>
    row.map(
      (cell, column) => paint(printable(cell), index, column) + " ".repeat(Math.max(0, widths[column] - cell.length)),
    ),
  );
  return lines.map((cells) => `${cells.join("  ").trimEnd()}\n`).join("");
}
