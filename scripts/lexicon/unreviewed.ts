import { findDefinitions } from "../../lib/language/annotate/definitions/find.ts";
import { groupByKey, type LexiconEntry } from "../../lib/language/lexicon/lexicon.ts";
import { shortFormKey, singularOf } from "../../lib/language/lexicon/short-form.ts";
import { wordingKey } from "../../lib/language/lexicon/wording.ts";
import type { Corpus } from "../../lib/learning/training/starter/corpus.ts";
import type { InventoryRow } from "./inventories.ts";

/** Evidence that a short form has a sense. */
export interface Sighting {
  key: string;
  written: string;
  wording: string;
  source: string;
  weight: number;
}

const ACRONYM = /^(?=.*[A-Z].*[A-Z])[A-Za-z][A-Za-z\d]{1,7}$/;
/** One wording with no remark, alternative or list in it. */
const CLEAN_WORDING = /^(?!.*\b(?:or|see|eg|ie)\b)[A-Za-z\d][A-Za-z\d' -]{4,70}$/;
/** One inventory's row counts as much as this many documents that define the form. */
const INVENTORY_WEIGHT = 2;
const LEAST_WEIGHT = 2;
const LEAST_SHARE = 0.08;
const MOST_SENSES = 4;

/** Each document's definitions, once each. */
export async function mineDefinitions(corpus: Corpus): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  await corpus(({ text }) => {
    for (const [written, longForm] of new Map(
      findDefinitions(text).map((found) => [found.shortForm, found.longForm]),
    )) {
      if (singularOf(written) !== written) continue;
      sightings.push({
        key: shortFormKey(written),
        written,
        wording: ` ${longForm}`.trim(),
        source: "corpus",
        weight: 1,
      });
    }
  });
  return sightings;
}

/** The rows whose letters can be found in their wording, which drops typing errors and glosses. */
export function inventorySightings(rows: readonly InventoryRow[]): Sighting[] {
  return rows.flatMap(({ key, source, wordings }) => {
    const written = key.toUpperCase();
    const wording = wordings.find((text) => findDefinitions(`${text} (${written})`)[0]?.longForm === text);
    return wording ? [{ key, written, wording, source, weight: INVENTORY_WEIGHT }] : [];
  });
}

function commonest(values: readonly string[], bonus: (value: string) => number = () => 0): string {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? bonus(value)) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0][0];
}

/** Merges the sightings of each form across wordings. Such a form may well mean something else, so it is `open`. */
export function mergeSightings(sightings: readonly Sighting[]): LexiconEntry[] {
  const clean = sightings.filter(({ written, wording }) => ACRONYM.test(written) && CLEAN_WORDING.test(wording));
  return [...groupByKey(clean)].flatMap(([key, ofForm]) => {
    const written = commonest(ofForm.map((sighting) => sighting.written));
    const weigh = (group: readonly Sighting[]): number => group.reduce((sum, { weight }) => sum + weight, 0);
    const senses = [
      ...groupByKey(ofForm.map((sighting) => ({ ...sighting, key: wordingKey(sighting.wording) }))).values(),
    ];
    return senses
      .filter((sense) => weigh(sense) >= Math.max(LEAST_WEIGHT, LEAST_SHARE * weigh(ofForm)))
      .sort((a, b) => weigh(b) - weigh(a))
      .slice(0, MOST_SENSES)
      .map((sense): LexiconEntry => {
        const expansion = commonest(
          sense.map(({ wording }) => wording),
          (wording) => (/^[a-z]/.test(wording) ? 1.5 : 0),
        );
        const priors = new Map([[written, Math.round((100 * weigh(sense)) / weigh(ofForm))]]);
        const sources = [...new Set(sense.map(({ source }) => source))].sort();
        return { key, priors, expansion, phrases: [expansion], contexts: [], tags: ["open"], sources };
      });
  });
}
