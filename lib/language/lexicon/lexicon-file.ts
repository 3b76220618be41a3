import { readFile } from "node:fs/promises";
import { InputError } from "../../io/input-error.ts";
import { readDataTable } from "../text/data-table.ts";
import { type LexiconEntry, PLAIN_WORD, SENSE_TAGS, type SenseTag } from "./lexicon.ts";
import { shortFormKey } from "./short-form.ts";

const COLUMNS = ["written", "prior", "expansion", "cui", "phrases", "contexts", "tags", "source"] as const;
const SEPARATOR = "; ";
/** In the `cui` column: the tables were reviewed, and none has the concept. */
const NO_CONCEPT = "-";

const split = (cell: string): string[] => (cell ? cell.split(SEPARATOR) : []);
const isTag = (tag: string): tag is SenseTag => SENSE_TAGS.some((known) => known === tag);

/** Reads a lexicon in the form of models/lexicon.tsv. */
export async function readLexicon(path: string): Promise<LexiconEntry[]> {
  return readDataTable(await readFile(path, "utf8"), COLUMNS).map((row) => {
    const [written, priors, tags] = [split(row.written), split(row.prior).map(Number), split(row.tags)];
    const key = shortFormKey(written[0] ?? "");
    const isSound = key && row.expansion && priors.length === written.length && priors.every((prior) => prior >= 0);
    if (!isSound || written.some((variant) => shortFormKey(variant) !== key) || !tags.every(isTag)) {
      throw new InputError(
        `${path}: the row "${row.written}" needs variants of one short form, a prior for each, an expansion, and only the tags ${SENSE_TAGS.join(", ")}`,
      );
    }
    return {
      key,
      priors: new Map(written.map((variant, n) => [variant, priors[n]])),
      expansion: row.expansion,
      ...(row.cui === NO_CONCEPT ? { isCuiLess: true } : { cui: row.cui || undefined }),
      phrases: row.phrases || row.expansion === PLAIN_WORD ? split(row.phrases) : [row.expansion],
      contexts: split(row.contexts),
      tags,
      sources: split(row.source),
    };
  });
}

export function formatLexicon(entries: readonly LexiconEntry[]): string {
  const rows = entries.map(({ priors, expansion, cui, isCuiLess, phrases, contexts, tags, sources }) => {
    const searched = phrases.length === 1 && phrases[0] === expansion ? [] : phrases;
    const concept = isCuiLess ? NO_CONCEPT : (cui ?? "");
    const cells = [[...priors.keys()], [...priors.values()], [expansion], [concept], searched, contexts, tags, sources];
    return cells.map((cell) => cell.join(SEPARATOR));
  });
  return [COLUMNS, ...rows].map((row) => `${row.join("\t")}\n`).join("");
}
