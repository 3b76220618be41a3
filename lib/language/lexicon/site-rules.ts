import { type ByteSource, openBytes } from "../../io/bytes.ts";
import { nameOf } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { utf8Chunks } from "../../io/text.ts";
import { abbreviationOf, ENTRY_HEADINGS, entryOf } from "./importers/spreadsheet.ts";
import { type Row, readTable, type TableLayout } from "./importers/table.ts";
import { shortFormKey } from "./short-form.ts";
import type { SiteRule } from "./site-rule.ts";

type Column = "action" | keyof typeof ENTRY_HEADINGS;

export const RULES_LAYOUT: TableLayout<Column> = {
  headings: { action: ["action", "rule"], ...ENTRY_HEADINGS },
  required: ["action", "abbreviation"],
};

export const actionOf = (written: string): string =>
  written
    .toLowerCase()
    .replace(/^never[ _-]?/, "never-")
    .replace(/^not[ _-]?an[ _-]?/, "not-an-");

function ruleOf(row: Row<Column>): SiteRule {
  const action = actionOf(row.cells.action);
  if (action === "pin") return { action, ...entryOf(row) };
  if (action === "forbid") {
    const { abbreviation, expansion } = entryOf(row);
    return { action, abbreviation, expansion };
  }
  if (action !== "never-resolve" && action !== "not-an-abbreviation") {
    throw new InputError(`${row.place}: the action is not pin, forbid, never-resolve or not-an-abbreviation`);
  }
  if (row.cells.expansion) {
    throw new InputError(`${row.place}: ${action} takes no expansion. To rule out one sense, use forbid.`);
  }
  return { action, abbreviation: abbreviationOf(row) };
}

/** Reads a site's rules from CSV or TSV. `name` says in an error where the bytes came from. */
export async function parseSiteRules(source: ByteSource, name: string): Promise<SiteRule[]> {
  const rules: SiteRule[] = [];
  const pinned = new Map<string, string>();
  for await (const row of readTable(utf8Chunks(source, name), name, RULES_LAYOUT)) {
    const rule = ruleOf(row);
    if (rule.action === "pin") {
      const key = shortFormKey(rule.abbreviation);
      if ((pinned.get(key) ?? rule.expansion) !== rule.expansion) {
        throw new InputError(`${row.place}: an earlier row pins this abbreviation to another expansion`);
      }
      pinned.set(key, rule.expansion);
    }
    rules.push(rule);
  }
  return rules;
}

export function readSiteRules(path: string): Promise<SiteRule[]> {
  return parseSiteRules(openBytes(path), nameOf(path));
}
