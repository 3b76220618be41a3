import { parse } from "csv-parse/sync";

/** The rows of one of the project's own tab-separated data files. A line that starts with `# ` is a comment. */
export function readDataTable<Column extends string>(
  text: string,
  columns: readonly Column[],
): Record<Column, string>[] {
  const rows: Record<string, string | undefined>[] = parse(text.replace(/^# .*\n/gm, ""), {
    bom: true,
    columns: true,
    delimiter: "\t",
    quote: false,
    relax_column_count_less: true,
    skip_empty_lines: true,
  });
  return rows.map(
    (row) => Object.fromEntries(columns.map((name) => [name, row[name] ?? ""])) as Record<Column, string>,
  );
}
