// A site's decisions are the rows of its rules and its lexicon: the text files that the command and the stack read.
import { InputError } from "../../io/input-error.ts";
import { type ObjectStore, unchangedSince, WriteConflict } from "../../io/stores/object-store.ts";
import { utf8Chunks } from "../../io/text.ts";
import { ENTRY_HEADINGS, LEXICON_HEADINGS, readSpreadsheet } from "../../language/lexicon/importers/spreadsheet.ts";
import type { TableLayout } from "../../language/lexicon/importers/table.ts";
import { acceptorOf } from "../../language/lexicon/same-sense.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import type { SiteEntry } from "../../language/lexicon/site-lexicon.ts";
import type { SiteRule } from "../../language/lexicon/site-rule.ts";
import { actionOf, parseSiteRules, RULES_LAYOUT } from "../../language/lexicon/site-rules.ts";
import { SITE_LEXICON } from "../../service/stack/layout.ts";
import type { Services } from "../../service/stack/services.ts";
import { SITE_RULES } from "../../service/stack/site-files.ts";
import { modelsOf } from "../site.ts";
import { ACTIONS, type Decision } from "./decision.ts";
import { type Cells, Sheet } from "./sheet.ts";

type Column = keyof Decision;

const RULES = { ...RULES_LAYOUT, headings: { ...RULES_LAYOUT.headings, date: ["date"] } };
const LEXICON = {
  headings: { ...LEXICON_HEADINGS, date: ["date"] },
  required: ["abbreviation", "expansion"],
};

interface SiteFile {
  store: ObjectStore;
  key: string;
  seen?: { etag: string };
  sheet: Sheet<Column>;
  isChanged: boolean;
}

async function openFile(store: ObjectStore, key: string, layout: object): Promise<SiteFile> {
  const seen = await store.get(key);
  const sheet = await Sheet.of(seen?.bytes, store.address(key), layout as TableLayout<Column>);
  return { store, key, seen, sheet, isChanged: false };
}

/** Undefined for an empty row or a repeat of the header. */
function decisionOf({ action: written = "add", abbreviation, ...cells }: Cells<Column>): Decision | undefined {
  const action = ACTIONS.find((known) => known === actionOf(written));
  const isHeading =
    ENTRY_HEADINGS.abbreviation.includes(abbreviation?.toLowerCase() ?? "") &&
    ENTRY_HEADINGS.expansion.includes(cells.expansion?.toLowerCase() ?? "");
  return action && abbreviation && !isHeading ? { action, abbreviation, ...cells } : undefined;
}

/** Whether an earlier decision repeats a new one, or would keep it from taking effect. */
function givesWay(earlier: Decision, next: Decision): boolean {
  if (shortFormKey(earlier.abbreviation) !== shortFormKey(next.abbreviation)) return false;
  const isSameSense = acceptorOf([next.expansion ?? ""])(earlier.expansion);
  switch (earlier.action) {
    case "not-an-abbreviation":
      return true;
    case "pin":
      return next.action !== "forbid" || isSameSense;
    case "add":
      return isSameSense && next.action !== "pin";
    case "forbid":
      return isSameSense;
    case "never-resolve":
      return false;
  }
}

/** Both files as they were read, with the changes that are not saved yet. */
export class SiteFiles {
  readonly #rules: SiteFile;
  readonly #lexicon: SiteFile;

  private constructor(rules: SiteFile, lexicon: SiteFile) {
    this.#rules = rules;
    this.#lexicon = lexicon;
  }

  static async open(services: Services): Promise<SiteFiles> {
    return new SiteFiles(
      await openFile(await modelsOf(services), SITE_RULES, RULES),
      await openFile(await services.notes(), SITE_LEXICON, LEXICON),
    );
  }

  get addresses(): { rules: string; lexicon: string } {
    const addressOf = ({ store, key }: SiteFile): string => store.address(key);
    return { rules: addressOf(this.#rules), lexicon: addressOf(this.#lexicon) };
  }

  decisions(): Decision[] {
    return [this.#rules, this.#lexicon].flatMap(({ sheet }) => sheet.rows().flatMap((row) => decisionOf(row) ?? []));
  }

  /** Returns the decisions that it replaces. */
  decide(decision: Decision): Decision[] {
    const replaced = this.#remove((earlier) => givesWay(earlier, decision));
    const { action, ...entry } = decision;
    const file = action === "add" ? this.#lexicon : this.#rules;
    file.sheet.add(action === "add" ? entry : decision);
    file.isChanged = true;
    return replaced;
  }

  withdraw({ action, abbreviation, expansion }: Decision): void {
    const isIt = (one: Decision): boolean =>
      one.action === action && one.abbreviation === abbreviation && one.expansion === expansion;
    if (this.#remove(isIt).length === 0) throw new InputError("That decision has been withdrawn already");
  }

  /** As the stack will read them, so a file that it would refuse is refused here. */
  async parsed(): Promise<{ rules: SiteRule[]; entries: SiteEntry[] }> {
    const { rules, lexicon } = this.addresses;
    return {
      rules: await parseSiteRules([this.#rules.sheet.bytes()], rules),
      entries: await Array.fromAsync(readSpreadsheet(utf8Chunks([this.#lexicon.sheet.bytes()], lexicon), lexicon)),
    };
  }

  async save(): Promise<void> {
    for (const { store, key, seen, sheet, isChanged } of [this.#lexicon, this.#rules]) {
      if (!isChanged) continue;
      await store.put(key, sheet.bytes(), unchangedSince(seen)).catch((error: unknown) => {
        throw error instanceof WriteConflict ? new InputError(`${error.message}. Try again`) : error;
      });
    }
  }

  #remove(isUnwanted: (decision: Decision) => boolean): Decision[] {
    return [this.#rules, this.#lexicon].flatMap((file) => {
      const gone = file.sheet.remove((row) => {
        const decision = decisionOf(row);
        return decision !== undefined && isUnwanted(decision);
      });
      file.isChanged ||= gone.length > 0;
      return gone.flatMap((row) => decisionOf(row) ?? []);
    });
  }
}
