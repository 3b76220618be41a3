import manifest from "../../../package.json" with { type: "json" };
import { InputError } from "../../io/input-error.ts";
import type { ObjectInfo, ObjectStore } from "../../io/stores/object-store.ts";
import { RECORD_FORMAT } from "../../io/stores/records.ts";
import { sensesOf } from "../../language/annotate/rules.ts";
import { findSense } from "../../language/lexicon/same-sense.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import { openSiteLexicon, type SiteEntry } from "../../language/lexicon/site-lexicon.ts";
import type { Model } from "../../language/model/model.ts";
import { Harvest } from "../../learning/training/site/harvest.ts";
import { harvestLexicon } from "../../learning/training/site/object-harvest.ts";
import { searchModel } from "../../learning/training/site/search-model.ts";
import type { Config } from "../stack/config.ts";
import { SITE_LEXICON } from "../stack/layout.ts";
import type { LearnedLexicon } from "../stack/site-files.ts";
import { openObjects, shortDigest, sourceOf } from "./training-objects.ts";

/** Goes up when what may be taken from an object changes, so that no shard made under looser rules is used. */
const HARVEST_RULES = 2;

/** What every harvest of a run rests on: the base model and the site's lexicons. */
export interface Groundwork {
  base: Model;
  /** The lexicons' senses. */
  lexicon: Harvest;
  /** The rows among them that hold without any retraining. */
  learned: LearnedLexicon;
  search: Model;
  allowRestricted: boolean;
  /** Equal when harvesting an object would give the same. */
  basis: string;
  /** The objects that are done with. MRCONSO is not among them: like notes, it is searched with `search`. */
  sources: string[];
  /** Why a lexicon could not be read. */
  faults: string[];
}

function learnedOf(entries: SiteEntry[], base: Model, others: readonly SiteEntry[]): LearnedLexicon {
  const listed = Map.groupBy(entries.length > 0 ? others : [], ({ abbreviation }) => shortFormKey(abbreviation));
  const isNew = ({ abbreviation, expansion, cui }: SiteEntry): boolean =>
    findSense([...sensesOf(base, abbreviation), ...(listed.get(shortFormKey(abbreviation)) ?? [])], [expansion], cui) <
    0;
  return { entries, added: entries.filter(isNew) };
}

export async function layGroundwork(
  store: ObjectStore,
  lexicons: readonly ObjectInfo[],
  base: Model,
  { allowRestricted }: Config,
): Promise<Groundwork> {
  const lexicon = new Harvest();
  let entries: SiteEntry[] = [];
  const sources: string[] = [];
  const faults: string[] = [];
  for await (const object of openObjects(store, lexicons)) {
    try {
      const opened = await openSiteLexicon(object.bytes, object.key);
      if (opened.kind === "mrconso") continue;
      if (object.key === SITE_LEXICON) entries = await Array.fromAsync(opened.entries);
      else await harvestLexicon(lexicon, opened);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
    sources.push(sourceOf(object));
  }
  const learned = learnedOf(entries, base, lexicon.senses());
  for (const entry of entries) lexicon.list({ ...entry, isBulk: false });
  const search = searchModel(base, lexicon);
  const basis = shortDigest(manifest.version, RECORD_FORMAT, HARVEST_RULES, search.version, allowRestricted);
  return { base, lexicon, learned, search, allowRestricted, basis, sources, faults };
}
